id: replicas-removed
summary: Taking replicas out of a manifest scales the workload down to one pod
severity: warning
target: change
kinds: [Deployment, StatefulSet]
let:
  isScaled: size(autoscalersOf(object)) + size(withField('keda.sh/ScaledObject', 'spec.scaleTargetRef.name', nameOf(object))) > 0
  owners: _managers.filter(entry, dyn(entry).?fieldsV1[?'f:spec'][?'f:replicas'].hasValue())
  hasOtherOwner: "_oldIsLive ? size(owners) > 1 || owners.exists(it, it.?operation.orValue('') != 'Apply') : before(isScaled)"
  isSetByOverlay: >-
    _unbuiltKustomizations.exists(k, _mapsIn(k.?replicas).exists(entry, entry.?name.orValue('') == nameOf(object)))
when: >-
  !object.?spec.?replicas.hasValue() && _oldWrote('spec.replicas') && _replicasOf(oldObject) >= 2 && !isSetByOverlay
  && !(_applySide == 'server' && hasOtherOwner)
at: object.spec
objectsTo: "[]"
message: the apply will scale this from {{ _replicasOf(oldObject) }} replicas to 1
label: replicas is gone from here
labels:
  - {at: oldObject.spec.replicas, text: before the change}
help: >-
  {{ _applySide == 'server' ? 'keep replicas until an autoscaler has changed the count once'
  : 'first take replicas out of the record with `kubectl apply edit-last-applied`; with Helm or a server-side apply, '
  + 'expect the drop unless an autoscaler owns the count' }}

note:
  title: Removing replicas resets the count
  url: https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#replicas
  what: All pods but one are stopped. An autoscaler brings them back only afterwards.
  why: >-
    A field that leaves the manifest is not left alone: it goes back to its default, which is 1. Client-side that happens
    even after something else has scaled the workload. Server-side it happens unless another manager has taken the
    field over (both observed, also with Helm).
  versions: All.
  fix: >-
    Client-side, remove replicas with `kubectl apply edit-last-applied` before you apply. Server-side, add the autoscaler
    first, and remove replicas once it has changed the count.
  sources:
    - https://kubernetes.io/docs/concepts/workloads/controllers/deployment/#replicas

examples:
  - name: the count is handed to an autoscaler
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 6
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:  # <- warning: from 6 replicas to 1
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        maxReplicas: 9
  - name: server-side, where the autoscaler was there before
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
        spec:
          replicas: 6
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
        ---
        apiVersion: autoscaling/v2
        kind: HorizontalPodAutoscaler
        metadata: {name: web}
        spec:
          scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
          maxReplicas: 9
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        maxReplicas: 9
  - name: it was the default
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          replicas: 1
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
