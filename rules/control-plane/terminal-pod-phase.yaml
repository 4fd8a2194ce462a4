id: terminal-pod-phase
summary: Early 1.27 and 1.28 never replace a StatefulSet's pod that has ended as Succeeded
severity: error
target: object
kinds: [Pod]
owned: phaseOf(object) == 'Succeeded' && size(affected(kubeVersion, ranges)) > 0
data:
  ranges:
    - {from: "1.27.0", fixed: "1.27.9"}
    - {from: "1.28.0", fixed: "1.28.5"}
each: {range: "affected(kubeVersion, ranges)"}
let:
  ofStatefulSet: >-
    object.?metadata.?ownerReferences.orValue([]).exists(owner, owner.?controller.orValue(false)
    && owner.?kind.orValue('') == 'StatefulSet' && owner.?apiVersion.orValue('') == 'apps/v1')
when: phaseOf(object) == 'Succeeded' && ofStatefulSet && !isBeingDeleted(object)
at: object.status.phase
message: >-
  this replica stays down, because the StatefulSet controller of Kubernetes {{ kubeVersion }} does not replace a
  Succeeded pod (fixed in {{ range.fixed }})
help: >-
  delete the pod to get a new one, then take the control plane to {{ range.fixed }} or later, unless your vendor has
  backported the fix

note:
  title: "[Kubernetes 1.27] Change of pod phase on termination"
  fieldNotes:
    - heading: "[Kubernetes 1.27] Pod 停止時のフェーズ遷移の変更"
  url: https://github.com/kubernetes/kubernetes/issues/118310
  what: After an eviction or a node shutdown, a StatefulSet is one replica short, and it does not recover by itself.
  why: >-
    From 1.27, the exit codes decide the phase of a pod that the kubelet stops: if every container exits with 0, it is
    Succeeded. The StatefulSet controller still looked for Failed pods only. DaemonSets and ReplicaSets replace both.
  versions: >-
    1.27.0 to 1.27.8, and 1.28.0 to 1.28.4. The changelog names 1.27.9 as the fix; 1.28.5 is inferred from the date of
    its backport.
  fix: Delete the pod, and the controller makes it again. Upgrade the control plane so that it does not recur.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/118310
    - https://github.com/kubernetes/kubernetes/pull/121389
    - https://github.com/kubernetes/kubernetes/pull/117073

examples:
  - name: a replica that exited cleanly
    kubeVersion: "1.27.8"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-0
        ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db-uid, controller: true}]
      spec:
        containers: [{name: db, image: "example.com/db:1.0"}]
      status:
        phase: Succeeded  # <- error: Kubernetes 1.27.8 does not replace a Succeeded pod (fixed in 1.27.9)
  - name: the fixed controller is about to replace it
    kubeVersion: "1.27.9"
    server: skip
    manifest: &silent |
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-0
        ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db-uid, controller: true}]
      spec:
        containers: [{name: db, image: "example.com/db:1.0"}]
      status:
        phase: Succeeded
  - name: the pod's state is of today, so the target does not count
    kubeVersion: "1.26.15"
    upgradeTo: "1.27.0"
    server: skip
    manifest: *silent
  - name: pods beside their owner, and those that are replaced
    kubeVersion: "1.28.4"
    server: skip
    manifest: |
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
            ownerReferences: &db [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: db-uid, controller: true}]
          spec: &spec {containers: [{name: db, image: "example.com/db:1.0"}]}
          status: {phase: Succeeded}  # <- error: fixed in 1.28.5
        - metadata: {name: db-1, ownerReferences: *db}
          spec: *spec
          status: {phase: Failed}
        - metadata: {name: db-2, ownerReferences: *db, deletionTimestamp: "2026-01-10T09:00:00Z"}
          spec: *spec
          status: {phase: Succeeded}
        - metadata:
            name: report
            ownerReferences: [{apiVersion: batch/v1, kind: Job, name: report, uid: job-uid, controller: true}]
          spec: *spec
          status: {phase: Succeeded}
