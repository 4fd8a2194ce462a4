# An admission rule that sees the creation of a namespaced resource.
matchesCreation(rule, group, resource): >-
  holdsOrWildcard(rule.?operations, 'CREATE') && holdsOrWildcard(rule.?apiGroups, group)
  && (holdsOrWildcard(rule.?resources, resource) || '*/*' in rule.?resources.orValue([]))
  && rule.?scope.orValue('*') != 'Cluster'

# The keys by which a ResourceQuota limits CPU, memory and the like for every pod of its namespace.
computeLimitsOf(quota): >-
  size(quota.?spec.?scopes.orValue([])) > 0 || quota.?spec.?scopeSelector.hasValue() ? []
  : quota.?spec.?hard.orValue({}).filter(key, key.matches('^(cpu$|memory$|requests[.]|limits[.])')
  && key != 'requests.storage')
computeQuotas: inNamespace('ResourceQuota').filter(quota, size(computeLimitsOf(quota)) > 0)
