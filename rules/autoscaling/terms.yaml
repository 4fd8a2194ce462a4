# The workload that this autoscaler scales, unless it is absent, patched or at 0 replicas, which pauses the autoscaler.
_scaleTargets: >-
  _unpatched(named('workload', object.?spec.?scaleTargetRef.?name.orValue('')).filter(w,
  w.kind == object.spec.scaleTargetRef.?kind.orValue('')
  && apiGroupOf(w.apiVersion) == apiGroupOf(object.spec.scaleTargetRef.?apiVersion.orValue(''))))
  .filter(w, _replicasOf(w) != 0)

# With no metrics an autoscaler follows CPU utilization. In autoscaling/v1, other metrics are in an annotation.
_scalesOnDefaultMetric: >-
  size(object.?spec.?metrics.orValue([])) == 0 && (dyn(object).?spec.?targetCPUUtilizationPercentage.hasValue()
  || annotation(object, 'autoscaling.alpha.kubernetes.io/metrics') == '')

# The workloads whose own selector matches the pods of this one, found by the labels that they ask for.
_workloadsSelecting(w): >-
  podLabels(w).transformList(key, value, withField('workload', 'spec.selector.matchLabels.*', value)).flatten()
  .filter(other, _selects(other.spec.selector, podLabels(w)))
