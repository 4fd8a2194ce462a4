id: hpa-target-missing
summary: An autoscaler's target does not exist
severity: warning
target: object
kinds: [HorizontalPodAutoscaler]
let:
  ref: object.?spec.?scaleTargetRef.orValue({})
  kind: ref.?kind.orValue('')
  apiVersion: ref.?apiVersion.orValue('')
  # Other groups reuse these kinds' names, as apps.kruise.io does.
  builtIn: kind in scalableKinds && apiGroupOf(apiVersion) in ['', 'apps', 'extensions'] && !isPlaceholder(apiVersion)
  allSeen: >-
    kind == 'Deployment' ? complete('Deployment')
    : kind == 'StatefulSet' ? complete('StatefulSet')
    : kind == 'ReplicaSet' ? complete('ReplicaSet')
    : complete('ReplicationController')
  # A live scan does not keep a Deployment's own ReplicaSets, whose names end in a hash.
  mayBeDropped: live && kind == 'ReplicaSet' && ref.name.matches('-[b-z2-9]{6,10}$')
  group: apiGroupOf(apiVersion)
arms:
  - when: >-
      builtIn && allSeen && has(ref.name) && !hasOwner && !mayBeDropped
      && size(scalableNamed(kind, ref.name)) == 0 && !operatorNamespace
    at: ref.name
    message: the namespace has no {{ kind }} {{ ref.name }}, so this autoscaler scales nothing
    help: correct the kind or the name in scaleTargetRef

  # Only the group is looked up, so an old version of apps works.
  - when: >-
      group != 'apps' && !group.contains('.') && kind in ['Deployment', 'StatefulSet', 'ReplicaSet']
      && !isPlaceholder(apiVersion) && !kubeVersion.below('1.16') && !_conditionHolds(object, 'AbleToScale')
      && !_hasPatch(object)
    severity: error
    at: [ref.apiVersion, ref]
    objectsTo: "[group, kind]"
    message: >-
      {{ group == '' ? 'without a group, scaleTargetRef finds' : 'the API group ' + group + ' has' }} no {{ kind }}, so
      this autoscaler scales nothing
    help: "set `apiVersion: apps/v1` in scaleTargetRef"
    fix:
      - set: ref.apiVersion
        value: "'apps/v1'"
        risk: the autoscaler starts to change the number of replicas

note:
  title: An autoscaler without a target
  url: https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/
  what: All looks well until the load rises and no pod is added.
  why: >-
    The API server does not check that scaleTargetRef names anything. A wrong name or kind needs --complete or a
    cluster. A wrong API group, such as a leftover extensions/v1beta1, is an error in any scan; its only trace is the
    event FailedGetScale, "no matches for kind". The rule judges only Kubernetes' own workload kinds.
  versions: All. The group extensions stopped serving workloads in 1.16.
  fix: >-
    Give scaleTargetRef the apiVersion, kind and name of the workload, which must be in the autoscaler's namespace.
  sources:
    - https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/

examples:
  - name: the wrong kind
    complete: true
    container: &app |
      resources: {requests: {cpu: 100m}}
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef:
          apiVersion: apps/v1
          kind: StatefulSet
          name: example  # <- warning: has no StatefulSet example
  - name: the right kind
    complete: true
    container: *app
    manifest: &autoscaler |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef:
          apiVersion: apps/v1
          kind: Deployment
          name: example
  - name: the target may be in another file
    manifest: *autoscaler
  - name: another group's StatefulSet
    complete: true
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: db}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps.kruise.io/v1beta1, kind: StatefulSet, name: db}
  - name: a group that no longer has Deployments
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        maxReplicas: 10
        scaleTargetRef:
          apiVersion: extensions/v1beta1  # <- error: the API group extensions has no Deployment
          kind: Deployment
          name: web
  - name: no group, and an old version of the right one
    server: skip
    manifest: |
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscalerList
      items:
        - metadata: {name: db}
          spec: {maxReplicas: 3, scaleTargetRef: {kind: StatefulSet, name: db}}  # <- error: without a group
        - metadata: {name: web}
          spec: {maxReplicas: 3, scaleTargetRef: {apiVersion: apps/v1beta2, kind: Deployment, name: web}}
