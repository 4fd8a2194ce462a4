id: hpa-request-missing
summary: An autoscaler follows the utilization of a resource that a container does not request
severity: warning
target: object
kinds: [HorizontalPodAutoscaler]
each:
  metric: "complete('LimitRange') ? utilizations : []"
let:
  # autoscaling/v2beta1 has the target in another field.
  utilizations: >-
    _scalesOnDefaultMetric ? [{'resource': 'cpu', 'container': '', 'field':
      dyn(object).?spec.?targetCPUUtilizationPercentage.or(object.?spec.?scaleTargetRef).orValue(object)}]
    : object.?spec.?metrics.orValue([]).map(m, [?m.?resource, ?m.?containerResource]).flatten()
    .filter(source, has(source.name) && !isPlaceholder(source.name) && !source.?target.?averageValue.hasValue()
      && source.?target.?averageUtilization.or(dyn(source).?targetAverageUtilization).hasValue())
    .map(source, {'resource': source.name, 'container': dyn(source).?container.orValue(''), 'field': source.name})
  # Istio replaces a container whose image is `auto`.
  lacking: >-
    serversOf(_scaleTargets).filter(c, _statedAmount(c, 'requests', metric.resource) == ''
    && metric.container in ['', c.?name.orValue('')] && c.?image.orValue('') != 'auto')
when: >-
  size(lacking) > 0 && !_rangeSupplies('requests', metric.resource) && !_conditionHolds(object, 'ScalingActive')
  && !isUnbuilt(object) && !isUnbuilt(_scaleTargets[0])
  && !_isResized(_scaleTargets[0]) && !([object] + _scaleTargets + inNamespace('LimitRange')).exists(o, _hasPatch(o))
at: metric.field
objectsTo: lacking.map(c, c.?name.orValue('') + ':' + metric.resource)
message: >-
  container {{ lacking[0].?name.orValue('') }} of {{ _scaleTargets[0].kind }} {{ nameOf(_scaleTargets[0]) }} requests no
  {{ metric.resource }}, so this autoscaler cannot compute {{ metric.resource }} utilization
labels:
  - {at: "lacking[0].name", text: "no {{ metric.resource }} request"}
help: >-
  give {{ metric.container == '' ? 'every' : 'that' }} container a {{ metric.resource }} request{{
  metric.container == '' && size(lacking) < size(serversOf(_scaleTargets))
  ? ', or follow one container with a ContainerResource metric' : '' }}

note:
  title: An autoscaler without a request to compare with
  url: https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/podautoscaler/replica_calculator.go
  what: >-
    `kubectl get hpa` shows <unknown>, and no pod is added for that metric however high the load. The events say
    FailedGetResourceMetric, "missing request for cpu".
  why: >-
    Utilization is usage divided by the requests of all the pod's containers, so one sidecar without a request is
    enough. A limit stands in for a request, and a LimitRange can supply one, which is why the rule needs --complete or
    a cluster. It assumes that no mutating webhook sets requests, and passes over a target that a VerticalPodAutoscaler
    names or that has pod-level resources.
  versions: All. Older controllers leave native sidecars out of the sum.
  fix: Set the request on every container, or use a ContainerResource metric or an AverageValue target.
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/controller/podautoscaler/replica_calculator.go

examples:
  - name: a sidecar without a request
    complete: true
    podSpec: &pod |
      containers:
        - {name: app, image: "registry.example.com/app:1.0", resources: {requests: {cpu: 200m}}}
        - {name: logs, image: "registry.example.com/logs:1.0"}
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
        metrics:
          - type: Resource
            resource:
              name: cpu  # <- warning: container logs of Deployment example requests no cpu
              target: {type: Utilization, averageUtilization: 75}
  - name: only the main container counts
    complete: true
    podSpec: *pod
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
        metrics:
          - type: ContainerResource
            containerResource:
              name: cpu
              container: app
              target: {type: Utilization, averageUtilization: 75}
  - name: with no metric it follows CPU
    complete: true
    podSpec: *pod
    manifest: |
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}  # <- warning: requests no cpu
  - name: a LimitRange supplies the request
    complete: true
    podSpec: *pod
    manifest: |
      apiVersion: v1
      kind: LimitRange
      metadata: {name: limits}
      spec:
        limits: [{type: Container, defaultRequest: {cpu: 50m}}]
      ---
      apiVersion: autoscaling/v1
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        targetCPUUtilizationPercentage: 75
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
