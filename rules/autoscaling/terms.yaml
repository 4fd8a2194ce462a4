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

# The workloads whose own selector matches the pods of this one, found as `_budgetsOf` finds budgets.
_workloadsSelecting(w): >-
  (_rareValues(podLabels(w), _commonInWorkloads)
  .map(value, withField('workload', 'spec.selector.matchLabels.*', value)).flatten() + _broadWorkloads)
  .filter(other, _selects(other.spec.selector, podLabels(w)))
_commonInWorkloads: _commonValues(inNamespace('workload').map(o, _labelsAskedBy(o.?spec.?selector)))
_broadWorkloads: >-
  _autoscaledWorkloads.filter(o, size(_expressionsOf(_mapOrEmpty(o.?spec.?selector))) > 0
  && size(_rareValues(_labelsAskedBy(o.?spec.?selector), _commonInWorkloads)) == 0)
_autoscaledWorkloads: inNamespace('workload').filter(o, nameOf(o).trim() in _autoscaledNames)
_autoscaledNames: inNamespace('HorizontalPodAutoscaler').map(h, h.?spec.?scaleTargetRef.?name.orValue('').trim())
