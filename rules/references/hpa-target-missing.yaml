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
when: >-
  builtIn && allSeen && has(ref.name) && !hasOwner && !mayBeDropped
  && size(scalableNamed(kind, ref.name)) == 0 && !operatorNamespace
at: ref.name
message: the namespace has no {{ kind }} {{ ref.name }}, so this autoscaler scales nothing
help: correct the kind or the name in scaleTargetRef

note:
  title: An autoscaler without a target
  url: https://kubernetes.io/docs/tasks/run-application/horizontal-pod-autoscale/
  what: All looks well until the load rises and no pod is added.
  why: >-
    The API server does not check that scaleTargetRef names anything. The rule needs --complete or a cluster, and
    judges only Kubernetes' own workload kinds.
  versions: All.
  fix: Give scaleTargetRef the kind and name of the workload, which must be in the autoscaler's namespace.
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
