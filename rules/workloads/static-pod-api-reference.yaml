id: static-pod-api-reference
summary: A static pod refers to an API object, which the kubelet refuses from 1.34
severity:
  warning: targetVersion.below('1.34')
  error: otherwise
target: podSpec
kinds: [Pod]
preflight: {advice: targetVersion.below('1.34'), breaks: otherwise}
data:
  apiVolumes: [configMap, secret, persistentVolumeClaim, ephemeral, csi, azureFile, glusterfs]
let:
  isStatic: >-
    filePath.contains('/etc/kubernetes/manifests/')
    || annotation(object, 'kubernetes.io/config.source') in ['file', 'http']
  # The maps that may hold a reference, each with the keys that are one.
  holders: >-
    [{'fields': podSpec, 'keys': [accountKey, 'imagePullSecrets', 'resourceClaims']}]
    + containers.map(c, {'fields': c, 'keys': ['envFrom']})
    + valueSources.map(source, {'fields': source, 'keys': ['configMapKeyRef', 'secretKeyRef']})
    + podVolumes.map(volume, {'fields': volume, 'keys': apiVolumes})
    + projections.map(source, {'fields': source, 'keys': source.filter(name, name != 'downwardAPI')})
  # The second is the old name of the first, and a stored Pod has both.
  accountKey: "podSpec.?serviceAccountName.orValue('') != '' ? 'serviceAccountName' : 'serviceAccount'"
  valueSources: containers.map(c, c.?env.orValue([])).flatten().filter(e, has(e.valueFrom)).map(e, e.valueFrom)
  projections: podVolumes.map(volume, volume.?projected.?sources.orValue([])).flatten()
  reference: place.fields[key]
each:
  place: "isStatic ? holders : []"
  key: place.keys
when: key in place.fields && (type(reference) == map || size(reference) > 0)
at: reference
objectsTo: key
message: >-
  {{ key }} refers to an API object, so {{ targetVersion.below('1.34')
  ? 'this static pod may run unseen by the API, and from Kubernetes 1.34 does not start'
  : 'a kubelet of 1.34 or later does not start this static pod' }}
label: not available to a static pod
help: remove the reference and use files on the node, or run the pod as a DaemonSet

note:
  title: Deny static pods that reference API objects
  fieldNotes:
    - heading: Deny pod admission for static pods referencing API objects
      date: 2025-06-27
    - heading: "CVE-2025-4563: Nodes can bypass dynamic resource allocation authorization checks"
      date: 2025-06-19
  url: https://github.com/kubernetes/kubernetes/issues/131837
  what: >-
    Up to 1.33 the pod may be running on its node while `kubectl get pods` shows no trace of it. Once the node is on
    1.34, it no longer starts.
  why: >-
    A static pod comes from a file or URL that the kubelet reads, and appears in the API only as a mirror Pod. The
    server refuses a mirror Pod that refers to a Secret, ConfigMap, ServiceAccount or the like, and newer kubelets refuse
    the pod itself. A cluster scan cannot see a pod that has no mirror, so scan the node's /etc/kubernetes/manifests, or
    a copy whose path still ends that way.
  versions: >-
    Kubelet 1.34 and later refuse the pod, through the gate PreventStaticPodAPIReferences. 1.37 removes the gate, so the
    refusal can no longer be turned off.
  fix: Put what the pod needs on the node and mount it with hostPath. If it needs API objects, make it a DaemonSet.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/131837
    - https://github.com/kubernetes/kubernetes/issues/103587
    - https://github.com/kubernetes/kubernetes/issues/131844

examples:
  - name: a static pod mounts a Secret
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: agent
        annotations: {kubernetes.io/config.source: file}
      spec:
        containers:
          - {name: agent, image: example.com/agent:1.0}
        volumes:
          - name: tls
            secret: {secretName: tls}  # <- error: secret refers to an API object, so a kubelet of 1.34
  - name: files on the node
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: agent
        annotations: {kubernetes.io/config.source: file}
      spec:
        containers:
          - {name: agent, image: example.com/agent:1.0}
        volumes:
          - name: tls
            hostPath: {path: /etc/agent/tls}
  - name: other references, before 1.34
    kubeVersion: "1.33"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: agent
        annotations: {kubernetes.io/config.source: http}
      spec:
        serviceAccountName: agent  # <- warning: may run unseen
        serviceAccount: agent
        imagePullSecrets: []
        containers:
          - name: agent
            image: example.com/agent:1.0
            envFrom:  # <- warning: envFrom
              - configMapRef: {name: agent}
            env:
              - name: TOKEN
                valueFrom:
                  secretKeyRef: {name: agent, key: token}  # <- warning: secretKeyRef
              - name: NODE
                valueFrom:
                  fieldRef: {fieldPath: spec.nodeName}
        volumes:
          - name: identity
            projected:
              sources:
                - serviceAccountToken: {path: token}  # <- warning: serviceAccountToken
                - downwardAPI: {items: []}
  - name: an ordinary Pod
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: agent}
      spec:
        containers:
          - {name: agent, image: example.com/agent:1.0}
        volumes:
          - {name: tls, secret: {secretName: tls}}
