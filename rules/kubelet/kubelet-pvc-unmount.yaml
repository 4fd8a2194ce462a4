id: kubelet-pvc-unmount
summary: A kubelet restart unmounts a running pod's volume if its claim is being deleted
severity: warning
target: object
kinds: [PersistentVolumeClaim, Pod]
# Pods serve only as evidence, and most have an owner.
owned: claimNamesOf(object).exists(name, named('PersistentVolumeClaim', name).exists(claim, isBeingDeleted(claim)))
once: true
data:
  ranges:
    - {fixed: "1.30.12"}
    - {from: "1.31.0", fixed: "1.31.8"}
    - {from: "1.32.0", fixed: "1.32.4"}
each:
  pod: >-
    object.kind == 'PersistentVolumeClaim' && isBeingDeleted(object)
    ? withField('Pod', 'spec.volumes[*].persistentVolumeClaim.claimName', nameOf(object)) : []
  node: "pod.?spec.?nodeName.hasValue() ? named('Node', pod.spec.nodeName) : []"
  range: affected(kubeletOf(node), ranges)
when: phaseOf(pod) == 'Running' && !isBeingDeleted(pod)
at: object.metadata.deletionTimestamp
message: >-
  if kubelet {{ kubeletOf(node) }} restarts, it unmounts this volume under the running pod {{ nameOf(pod) }} (fixed in
  {{ range.fixed }})
label: the claim is being deleted
labels:
  - at: pod.spec.volumes.filter(v, v.?persistentVolumeClaim.?claimName.orValue('') == nameOf(object))[0]
    text: this pod still uses it
help: >-
  save the data and stop the pod before the kubelet restarts, as the deletion cannot be undone; then update the kubelet
  to {{ range.fixed }} or later, unless your vendor has backported the fix

note:
  title: Kubelet restart unmounts volumes of running pods if the PVC is being deleted
  fieldNotes:
    - heading: Fix kubelet restart unmounts volumes of running pods if the referenced PVC is being deleted by the user
      date: 2025-03-10
  url: https://github.com/kubernetes/kubernetes/pull/130335
  what: >-
    Someone deleted a claim that is in use, and the pod has been running on unharmed. At the kubelet's next restart it
    loses the volume. The field note adds that its service account token is then no longer renewed.
  why: >-
    A finalizer holds a claim back for as long as a pod uses it. When the kubelet starts, it works out anew which
    volumes should be mounted, and these versions leave out every claim that is marked for deletion.
  versions: >-
    kubelet below 1.30.12, 1.31.0 to 1.31.7 and 1.32.0 to 1.32.3. It is unconfirmed when the bug came in, so all older
    versions are reported.
  fix: >-
    Copy the data out now, and stop the pod at a time of your choosing. Only then update the kubelet, since the update
    restarts it.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/130335
    - https://github.com/kubernetes/kubernetes/issues/130442

examples:
  - name: a deleted claim in use on an affected node
    server: skip
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
        deletionTimestamp: "2026-01-10T09:00:00Z"  # <- warning: kubelet 1.32.3 restarts, it unmounts this volume
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: db}
      spec:
        nodeName: worker
        containers: [{name: db, image: "example.com/db:1.0"}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      status: {phase: Running}
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status: {nodeInfo: {kubeletVersion: v1.32.3}}
  - name: the same on a fixed kubelet
    server: skip
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata:
        name: data
        deletionTimestamp: "2026-01-10T09:00:00Z"
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: db}
      spec:
        nodeName: worker
        containers: [{name: db, image: "example.com/db:1.0"}]
        volumes: [{name: data, persistentVolumeClaim: {claimName: data}}]
      status: {phase: Running}
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status: {nodeInfo: {kubeletVersion: v1.32.4}}
  - name: only a claim that is going and a pod that is staying count, with or without an owner
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: old}, status: {nodeInfo: {kubeletVersion: v1.28.15}}}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaimList
      items:
        - metadata: {name: used, deletionTimestamp: "2026-01-10T09:00:00Z"}  # <- warning: pod db-0 (fixed in 1.30.12)
        - metadata: {name: released, deletionTimestamp: "2026-01-10T09:00:00Z"}
        - metadata: {name: kept}
      ---
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db, uid: db-uid}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: db, image: "example.com/db:1.0"}]}
      ---
      apiVersion: v1
      kind: PodList
      items:
        - metadata:
            name: db-0
            ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db-uid, controller: true}]
          spec:
            nodeName: old
            containers: [{name: db, image: "example.com/db:1.0"}]
            volumes:
              - {name: a, persistentVolumeClaim: {claimName: used}}
              - {name: b, persistentVolumeClaim: {claimName: kept}}
          status: {phase: Running}
        - metadata: {name: finished}
          spec: {nodeName: old, volumes: [{name: a, persistentVolumeClaim: {claimName: released}}]}
          status: {phase: Succeeded}
        - metadata: {name: terminating, deletionTimestamp: "2026-01-10T09:00:00Z"}
          spec: {nodeName: old, volumes: [{name: a, persistentVolumeClaim: {claimName: released}}]}
          status: {phase: Running}
        - metadata: {name: elsewhere}
          spec: {nodeName: unseen, volumes: [{name: a, persistentVolumeClaim: {claimName: released}}]}
          status: {phase: Running}
