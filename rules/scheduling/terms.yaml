_requiredAntiAffinity: podSpec.?affinity.?podAntiAffinity.?requiredDuringSchedulingIgnoredDuringExecution.orValue([])
# The term of a pod affinity looks only in the pod's own namespace.
_staysInNamespace(term): size(term.?namespaces.orValue([])) == 0 && !has(term.namespaceSelector)

# Of `maxSurge` or `maxUnavailable`, which is a number or a percentage that rounds down.
_roundsToZero(amount, replicas): >-
  string(amount).matches('^[0-9]{1,9}%?$')
  && int(string(amount).replace('%', '')) * (string(amount).endsWith('%') ? replicas : 100) < 100

# The scheduler ignores PreferNoSchedule, and taints under node.kubernetes.io/ come and go.
_toleratesTaintsOf(node): >-
  node.?spec.?taints.orValue([]).all(taint,
  taint.?effect.orValue('') == 'PreferNoSchedule' || taint.?key.orValue('').startsWith('node.kubernetes.io/')
  || podSpec.?tolerations.orValue([]).exists(t, t.?effect.orValue('') in ['', taint.?effect.orValue('')]
    && t.?key.orValue('') in ['', taint.?key.orValue('')]
    && (t.?operator.orValue('') == 'Exists' || t.?value.orValue('') == taint.?value.orValue(''))))
_meetsNodeTerm(term, node): >-
  term.?matchExpressions.orValue([]).all(e, _meets(e, [?node.?metadata.?labels[?e.?key.orValue('')]]))
  && term.?matchFields.orValue([]).all(e, _meets(e, [nameOf(node)]))
# A cloud's autoscaler may add a node for a Pending pod.
_clusterMayGrow: >-
  nodes.exists(node, node.?spec.?providerID.orValue('') != '' && !node.spec.providerID.matches('^(k3s|kind)://'))
