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

# The webhook sees some request, and refuses it if it cannot be called.
_failsClosed(webhook): >-
  size(webhook.?rules.orValue([])) > 0
  && webhook.?failurePolicy.orValue(object.apiVersion.endsWith('/v1beta1') ? 'Ignore' : 'Fail') == 'Fail'
_seesNewPods(webhook): webhook.?rules.orValue([]).exists(rule, matchesCreation(rule, '', 'pods'))
_refusal: "object.kind == 'Pod' ? 'this pod is refused' : 'its new pods are refused'"

# A container's request defaults to its limit. `side` is `requests` or `limits`; the result is `''` if it is not set.
_statedAmount(c, side, resource): >-
  (side == 'limits' ? c.?resources.?limits[?resource]
  : c.?resources.?requests[?resource].or(c.?resources.?limits[?resource])).orValue('')
_containerRanges: >-
  inNamespace('LimitRange').map(range, range.?spec.?limits.orValue([])).flatten()
  .filter(item, item.?type.orValue('') == 'Container')
# The server fills a LimitRange's default from max, and its defaultRequest from default or else min.
_rangeSupplies(side, resource): >-
  _containerRanges.exists(item, item.?default[?resource].hasValue() || item.?max[?resource].hasValue()
  || side == 'requests' && (item.?defaultRequest[?resource].hasValue() || item.?min[?resource].hasValue()))
# Its containers' resources are not the last word.
_isResized(w): >-
  podSpecs(w).exists(spec, size(spec.?resources.orValue({})) > 0)
  || withField('autoscaling.k8s.io/VerticalPodAutoscaler', 'spec.targetRef.name', nameOf(w))
  .exists(vpa, vpa.spec.targetRef.?kind.orValue('') == w.kind)
_isMoreThan(a, b): >-
  isQuantity(string(a)) && isQuantity(string(b)) && quantity(string(a)).isGreaterThan(quantity(string(b)))

# A webhook configuration with its patches.
_configurationsOfThisName: >-
  object.kind == 'MutatingWebhookConfiguration' ? named('MutatingWebhookConfiguration', nameOf(object))
  : named('ValidatingWebhookConfiguration', nameOf(object))
