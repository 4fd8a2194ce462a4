id: hpa-selector-overlap
summary: An autoscaler's pods are also those of another autoscaler or workload
severity: warning
target: object
kinds: [HorizontalPodAutoscaler]
each:
  target: _scaleTargets.filter(w, size(_mapOrEmpty(w.?spec.?selector)) > 0)
let:
  selected: selectedBy(target.spec.selector).filter(w, !ownerInInput(w) && _replicasOf(w) != 0)
at: object.spec.scaleTargetRef
arms:
  - let:
      rivals: >-
        ([target] + selected + _workloadsSelecting(target)).map(w, autoscalersOf(w).filter(h,
        nameOf(h) != nameOf(object) && apiGroupOf(h.spec.scaleTargetRef.?apiVersion.orValue('')) ==
        apiGroupOf(w.apiVersion)
        && _replicasOf(w) != 0 && _together(h) && _together(w) && _sharesNamespace(h) && !_hasPatch(h)
        && !_hasPatch(w)))
        .flatten()
    when: size(rivals) > 0 && _together(target) && !_hasPatch(object)
    objectsTo: rivals.map(h, nameOf(h))
    message: >-
      autoscaler {{ nameOf(rivals[0]) }} covers some of the same pods, so {{ kubeVersion.below('1.26')
      ? 'the two work against each other' : 'Kubernetes runs neither' }}
    labels:
      - {at: "rivals[0].spec.scaleTargetRef", text: the other autoscaler}
    help: >-
      {{ rivals[0].spec.scaleTargetRef.name == nameOf(target) ? 'merge the two into one autoscaler with several metrics'
      : 'give each workload a selector that matches only its own pods, which means recreating it' }}

  - let:
      readsPods: >-
        _scalesOnDefaultMetric
        || object.?spec.?metrics.orValue([]).exists(m, m.?type.orValue('') in ['Resource', 'ContainerResource', 'Pods'])
      # A canary does the same work, and is counted on purpose.
      strangers: >-
        selected.filter(w, (nameOf(w) != nameOf(target) || w.kind != target.kind) && _isLongRunning(w)
        && !([nameOf(w)] + podLabels(w).transformList(key, value, string(value)))
        .exists(text, text.matches('canary|preview|baseline|blue|green'))
        && _together(w) && _sharesNamespace(w) && !_hasPatch(w))
    when: size(strangers) > 0 && readsPods && _together(target) && !_hasPatch(target) && !_hasPatch(object)
    objectsTo: strangers.map(w, nameOf(w))
    message: >-
      the selector of {{ target.kind }} {{ nameOf(target) }} also matches {{ strangers[0].kind }}
      {{ nameOf(strangers[0]) }}, whose pods count towards this autoscaler's average
    labels:
      - {at: "podLabels(strangers[0])", text: these pods are counted too}
    help: give {{ nameOf(target) }} a selector that matches only its own pods, which means recreating it

note:
  title: Autoscalers whose selectors overlap
  url: https://github.com/kubernetes/kubernetes/pull/112011
  what: >-
    Two autoscalers on the same pods both stop, with the condition AmbiguousSelector, "controlled by multiple HPAs".
    One autoscaler that also sees another workload's pods scales on a skewed average, and nothing reports that.
  why: >-
    An autoscaler finds pods by its target's selector, not by their owner. Deployments with overlapping selectors work
    well until one gets an autoscaler. A workload that looks like a canary or the other half of a blue-green pair is
    taken to be counted on purpose.
  versions: All. Before 1.26 two autoscalers did not stop, and overwrote each other's count.
  fix: >-
    Use one autoscaler with several metrics. Give each workload a label of its own in its selector, which is immutable,
    so the workload must be recreated.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/112011
    - https://github.com/kubernetes/kubernetes/issues/116898

examples:
  - name: one for CPU and one for memory
    container: &app |
      resources: {requests: {cpu: 100m, memory: 128Mi}}
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: by-cpu}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}  # <- warning: by-memory covers some
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: by-memory}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}  # <- warning: Kubernetes runs neither
        metrics:
          - {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 80}}}
  - name: one with both metrics
    container: *app
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
        metrics:
          - {type: Resource, resource: {name: cpu, target: {type: Utilization, averageUtilization: 80}}}
          - {type: Resource, resource: {name: memory, target: {type: Utilization, averageUtilization: 80}}}
  - name: a worker shares the label
    container: *app
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}  # <- warning: also matches Deployment worker
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: worker}
      spec:
        selector: {matchLabels: {app: example, role: worker}}
        template:
          metadata: {labels: {app: example, role: worker}}
          spec:
            containers: [{name: worker, image: "registry.example.com/worker:1.0"}]
  - name: the narrower of two autoscalers stops as well
    container: *app
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}  # <- warning: autoscaler worker covers
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: worker}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: StatefulSet, name: worker}  # <- warning: autoscaler example covers
      ---
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: worker}
      spec:
        selector: {matchLabels: {app: example, role: worker}}
        template:
          metadata: {labels: {app: example, role: worker}}
          spec:
            containers: [{name: worker, image: "registry.example.com/worker:1.0"}]
