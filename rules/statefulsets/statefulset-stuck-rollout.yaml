id: statefulset-stuck-rollout
summary: A StatefulSet waits for a broken pod of an old revision, and applies no fix
severity: warning
target: object
kinds: [StatefulSet, Pod]
# Pod is among the kinds so that a live scan keeps the unready pods of StatefulSets.
owned: >-
  object.kind == 'Pod' && label(object, 'statefulset.kubernetes.io/pod-name') != '' && !_conditionHolds(object, 'Ready')
once: true
each:
  pod: "rollsInOrder ? withField('Pod', 'metadata.ownerReferences[*].uid', object.metadata.uid) : []"
let:
  set: dyn(object)
  rollsInOrder: >-
    stored && object.kind == 'StatefulSet' && set.?spec.?podManagementPolicy.orValue('OrderedReady') == 'OrderedReady'
    && set.?spec.?updateStrategy.?type.orValue('RollingUpdate') == 'RollingUpdate'
    && set.?status.?updateRevision.hasValue()
    && set.status.?observedGeneration.orValue(0) >= object.metadata.?generation.orValue(0)
  unreadySince: >-
    (_conditionsOf(pod, 'Ready').map(c, [?c.?lastTransitionTime]).flatten()
    + [pod.metadata.?creationTimestamp.orValue('')])[0]
  positions: _numbersIn([last(nameOf(pod).split('-'))]).map(n, n - set.?spec.?ordinals.?start.orValue(0))
when: >-
  !(label(pod, 'controller-revision-hash') in ['', set.status.updateRevision]) && !_conditionHolds(pod, 'Ready')
  && _isOlderThan(unreadySince, '1h') && !isBeingDeleted(pod)
  && positions.exists(n, n >= set.?spec.?updateStrategy.?rollingUpdate.?partition.orValue(0) && n < _replicasOf(object))
at: set.status.updateRevision
objectsTo: "[]"
label: the revision that it should run
message: >-
  pod {{ nameOf(pod) }} has been unready on an old revision since {{ unreadySince.substring(0, 10) }}, and will not be
  replaced until you delete it
labels:
  - {at: "pod.metadata.labels['controller-revision-hash']", text: the revision that it runs}
help: >-
  run `kubectl delete pod {{ nameOf(pod) }}{{ namespaceOf(pod) == '' ? '' : ' -n ' + namespaceOf(pod) }}`

note:
  title: A StatefulSet that cannot roll back
  url: https://github.com/kubernetes/kubernetes/issues/67250
  what: >-
    A bad release leaves a pod unready. You roll back or apply a fix, the apply succeeds, and the broken pod stays as
    it is.
  why: >-
    With podManagementPolicy OrderedReady, the default, the controller waits for every pod to be ready before it
    replaces any, even the one that is broken. The rule reads stored objects, and reports a pod that has been unready
    for over an hour. It counts to now, so an old dump can overstate the time.
  versions: All.
  fix: >-
    Check that the template is good, then delete the pod. Its claims stay. With podManagementPolicy Parallel the
    controller replaces such a pod itself.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/67250

examples:
  - name: the template was put back
    server: skip
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db, uid: 8d2f6b40-5a17-4c93-b0e8-3f9c1a7d5e62, generation: 3}
      spec:
        replicas: 2
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            containers: [{name: db, image: "registry.example.com/db:1.0"}]
      status:
        observedGeneration: 3
        updateRevision: db-good  # <- warning: pod db-1 has been unready on an old revision since 2025-03-04
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {controller-revision-hash: db-broken}
        ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: 8d2f6b40-5a17-4c93-b0e8-3f9c1a7d5e62}]
      status:
        conditions: [{type: Ready, status: "False", lastTransitionTime: "2025-03-04T05:06:07Z"}]
  - name: the pod has the newest template, so deleting it would not help
    server: skip
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db, uid: 8d2f6b40-5a17-4c93-b0e8-3f9c1a7d5e62, generation: 2}
      spec:
        replicas: 2
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            containers: [{name: db, image: "registry.example.com/db:1.0"}]
      status:
        observedGeneration: 2
        updateRevision: db-broken
      ---
      apiVersion: v1
      kind: Pod
      metadata:
        name: db-1
        labels: {controller-revision-hash: db-broken}
        ownerReferences: [{apiVersion: apps/v1, kind: StatefulSet, name: db, uid: 8d2f6b40-5a17-4c93-b0e8-3f9c1a7d5e62}]
      status:
        conditions: [{type: Ready, status: "False", lastTransitionTime: "2025-03-04T05:06:07Z"}]
