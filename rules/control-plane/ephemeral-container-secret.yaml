id: ephemeral-container-secret
summary: Before 1.33, a debug container cannot use a Secret or ConfigMap that is new to its pod
severity: warning
target: podSpec
kinds: [Pod]
needs: [kubeVersion]
owned: object.?spec.?ephemeralContainers.hasValue() && serverVersions.exists(v, v.below('1.33'))
each:
  debugger: podSpec.?ephemeralContainers
  use: >-
    envSecretRefs(debugger).map(ref, {'kind': 'Secret', 'ref': ref, 'known': podSecrets})
    + envConfigMapRefs(debugger).map(ref, {'kind': 'ConfigMap', 'ref': ref, 'known': podConfigMaps})
let:
  oldServers: serverVersions.filter(v, v.below('1.33'))
  volumeSources: podSpec.?volumes.orValue([]).map(v, [v] + v.?projected.?sources.orValue([])).flatten()
  podSecrets: >-
    (containers.map(c, envSecretRefs(c)).flatten() + podSpec.?imagePullSecrets.orValue([])).map(r, r.?name.orValue(''))
    + volumeSources.map(s, [?s.?secret.?secretName, ?s.?secret.?name]).flatten()
  podConfigMaps: >-
    containers.map(c, envConfigMapRefs(c)).flatten().map(r, r.?name.orValue(''))
    + volumeSources.map(s, [?s.?configMap.?name]).flatten()
  hasStarted: >-
    object.?status.?ephemeralContainerStatuses.orValue([]).exists(s,
    s.?name.orValue('') == debugger.?name.orValue('')
    && (s.?state.?running.hasValue() || s.?state.?terminated.hasValue()))
when: size(oldServers) > 0 && has(use.ref.name) && !(use.ref.name in use.known) && !hasStarted
at: use.ref
message: >-
  Kubernetes {{ oldServers[0] }}{{ ifTarget(oldServers[0]) }} does not let the kubelet read {{ use.kind }}
  {{ use.ref.name }}, so this debug container never starts (fixed in 1.33)
label: nothing else in the pod names it
help: pass a literal value, or debug a copy of the pod with `kubectl debug --copy-to`

note:
  title: Fix ephemeral container secret references
  fieldNotes:
    - heading: Fix ephemeral container secret references
      date: 2025-01-27
  url: https://github.com/kubernetes/kubernetes/pull/129670
  what: >-
    You add an ephemeral container whose environment comes from a Secret or a ConfigMap. The object exists, yet the
    container keeps waiting.
  why: >-
    The node authorizer grants a kubelet just the objects that its pods refer to, and it did not update that list when
    a pod gained an ephemeral container. It works by luck if the pod, or another pod on the node, already uses the
    object. Marking the reference optional does not help.
  versions: API servers below 1.33.0. No backport is known.
  fix: >-
    Give the value literally, or make a copy of the pod with `kubectl debug --copy-to` and debug that. Upgrading to 1.33
    removes the problem.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/129670
    - https://github.com/kubernetes/kubernetes/issues/114984

examples:
  - name: a Secret that only the debug container names
    kubeVersion: "1.32.4"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "example.com/web:1.0"}]
        ephemeralContainers:
          - name: debug
            image: busybox:1.36
            envFrom:
              - secretRef: {name: debug-token}  # <- warning: does not let the kubelet read Secret debug-token
  - name: the same on 1.33
    kubeVersion: "1.33.0"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web}
      spec:
        containers: [{name: web, image: "example.com/web:1.0"}]
        ephemeralContainers:
          - name: debug
            image: busybox:1.36
            envFrom:
              - secretRef: {name: debug-token}
  - name: the rest of the pod must name the same kind and name
    kubeVersion: "1.32"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop}
      spec:
        imagePullSecrets: [{name: pull}]
        initContainers: [{name: setup, image: "example.com/setup:1.0", envFrom: [{secretRef: {name: setup}}]}]
        containers:
          - name: shop
            image: example.com/shop:1.0
            env: [{name: MODE, valueFrom: {configMapKeyRef: {name: settings, key: mode}}}]
        volumes:
          - {name: tls, secret: {secretName: tls}}
          - {name: all, projected: {sources: [{secret: {name: keys}}, {configMap: {name: roots}}]}}
        ephemeralContainers:
          - name: waiting
            image: busybox:1.36
            env:
              - {name: A, valueFrom: {secretKeyRef: {name: settings, key: a}}}  # <- warning: Secret settings
              - {name: B, valueFrom: {configMapKeyRef: {name: tls, key: b, optional: true}}}  # <- warning: ConfigMap
            envFrom:
              - secretRef: {name: pull}
              - secretRef: {name: setup}
              - secretRef: {name: tls}
              - secretRef: {name: keys}
              - configMapRef: {name: settings}
              - configMapRef: {name: roots}
          - {name: started, image: "busybox:1.36", envFrom: [{secretRef: {name: shared-on-the-node}}]}
      status:
        ephemeralContainerStatuses:
          - {name: waiting, state: {waiting: {reason: CreateContainerConfigError}}}
          - {name: started, state: {running: {}}}
