apiGroupOf(apiVersion): "apiVersion.contains('/') ? apiVersion.split('/')[0] : ''"
hasOwner: size(object.?metadata.?ownerReferences.orValue([])) > 0

# An operator may make pods, Services or ServiceAccounts for such a custom resource, which the input does not show.
# In a cluster they would be there, and a workload shows its pods itself.
mayMakeObjects(o): >-
  !o.?metadata.?uid.hasValue() && !o.?spec.?template.?spec.?containers.hasValue() && !makesNothing(o)
makesNothing(o): >-
  o.kind in ['ServiceMonitor', 'PodMonitor', 'PrometheusRule', 'VerticalPodAutoscaler', 'ScaledObject']
  || o.kind.endsWith('Route') || o.kind.endsWith('Policy')
  || apiGroupOf(o.apiVersion) in ['cert-manager.io', 'external-secrets.io', 'bitnami.com', 'networking.istio.io']
operatorNamespace: inNamespace('custom').exists(o, mayMakeObjects(o))

# The built-in kinds that have `replicas`, and their objects and patches of one name.
scalableKinds: "['Deployment', 'StatefulSet', 'ReplicaSet', 'ReplicationController']"
scalableNamed(kind, name): >-
  kind == 'Deployment' ? named('Deployment', name)
  : kind == 'StatefulSet' ? named('StatefulSet', name)
  : kind == 'ReplicaSet' ? named('ReplicaSet', name)
  : named('ReplicationController', name)
isScalable(w): w.kind in scalableKinds && apiGroupOf(w.apiVersion) in ['', 'apps', 'extensions']
fewestReplicasOf(w): >-
  size(autoscalersOf(w)) > 0 ? autoscalersOf(w).map(h, h.spec.?minReplicas.orValue(1)).max()
  : w.?spec.?replicas.orValue(1)

# The containers of these workloads that can serve a port.
serversOf(workloads): workloads.map(w, podSpecs(w).map(spec, longRunningOf(spec)).flatten()).flatten()
declaresPort(someContainers, name, protocol): >-
  someContainers.exists(c, c.?ports.orValue([]).exists(p,
  p.?name.orValue('') == name && p.?protocol.orValue('TCP') == protocol))

# For messages: `app=web`, `tier In (front, back)`.
labelPairs(labels): labels.transformList(key, value, key + '=' + string(value))
requirementsOf(selector): >-
  labelPairs(selector.?matchLabels.orValue({})) + selector.?matchExpressions.orValue([]).map(e,
  e.?key.orValue('') + ' ' + e.?operator.orValue('') + (has(e.values) ? ' (' + e.values.join(', ') + ')' : ''))

# As `listOrEmpty`, for a map and for a list of maps.
_mapOrEmpty(field): "type(field.orValue({})) == map ? field.orValue({}) : {}"
_mapsIn(field): listOrEmpty(field).filter(item, type(item) == map)

_isStored(o): o.?metadata.?uid.hasValue()
_conditionsOf(o, wanted): _mapsIn(o.?status.?conditions).filter(c, c.?type.orValue('') == wanted)
_conditionHolds(o, wanted): _conditionsOf(o, wanted).exists(c, c.?status.orValue('') == 'True')
_isOlderThan(timestamp, limit): age(timestamp).hasValue() && age(timestamp).value() > duration(limit)

# A patch may change any field of a namespaced object.
_hasPatch(o): named('any', nameOf(o), namespaceOf(o)).exists(other, other.kind == o.kind && isFragment(other))
# Of what `named` found: the object, unless it is absent or has a patch.
_unpatched(found): "size(found) == 0 || found.exists(o, isFragment(o)) ? [] : [found[0]]"
# Both will be in one cluster. Two files of one folder are often alternatives.
_together(o): sameSource(object, o) || complete('any')
# With --complete an omitted namespace matches every other, which is too little to blame an object on.
_sharesNamespace(o): namespaceOf(o) == namespaceOf(object) || sameSource(object, o)
# `complete` speaks only of namespaces that the input has something of. A cluster's listing covers any.
_covered(ns): live || size(named('Namespace', ns)) > 0 || inNamespace('any', ns).exists(o, namespaceOf(o) == ns)
_hasOperator(ns): inNamespace('custom', ns).exists(o, mayMakeObjects(o))

_replicasOf(w): w.?spec.?replicas.orValue(1)
# A stored Pod or Job is history: it was admitted.
_makesPods(w): >-
  _replicasOf(w) != 0 && w.?spec.?suspend.orValue(false) != true && w.kind != 'PodTemplate'
  && !(w.kind in ['Pod', 'Job'] && _isStored(w))
_isLongRunning(w): >-
  w.kind in ['Deployment', 'StatefulSet', 'DaemonSet', 'Rollout'] && !isFragment(w) && _replicasOf(w) != 0
_portsOf(w): serversOf([w]).map(c, c.?ports.orValue([])).flatten()
_protocolOf(port): port.?protocol.orValue('TCP')
_servicePorts(service): service.?spec.?ports.orValue([])
_targetOf(servicePort): >-
  servicePort.?targetPort.orValue(0) in [0, ''] ? servicePort.?port.orValue(0) : servicePort.targetPort
_isExternalName(service): service.?spec.?type.orValue('') == 'ExternalName'
_isHeadless(service): service.?spec.?clusterIP.orValue('') == 'None'

# A label selector against any map of labels. Unlike `selectedBy`, it takes no label that a controller adds as met.
_selects(selector, labels): _expressionsOf(selector).all(e, _meets(e, [?labels[?textOrEmpty(e.?key)]]))
_expressionsOf(selector): >-
  _mapOrEmpty(selector.?matchLabels).transformList(key, value, {'key': key, 'operator': 'In', 'values': [value]})
  + _mapsIn(selector.?matchExpressions)
# `found` is a list of the label's value, or empty if the label is absent. Only node affinity has Gt and Lt.
_meets(e, found): >-
  e.?operator.orValue('') == 'In' ? found.exists(value, value in listOrEmpty(e.?values))
  : e.?operator.orValue('') == 'NotIn' ? !found.exists(value, value in listOrEmpty(e.?values))
  : e.?operator.orValue('') == 'Exists' ? size(found) > 0
  : e.?operator.orValue('') == 'DoesNotExist' ? size(found) == 0
  : _numbersIn(found).exists(value, _numbersIn(listOrEmpty(e.?values)).exists(bound,
    e.?operator.orValue('') == 'Gt' && value > bound || e.?operator.orValue('') == 'Lt' && value < bound))
_numbersIn(texts): texts.filter(text, string(text).matches('^-?[0-9]{1,18}$')).map(text, int(text))

# Without the Namespace in the input, only its name is known.
_namespaceIsKnownFor(e, ns): >-
  e.?key.orValue('') == 'kubernetes.io/metadata.name' || size(_unpatched(named('Namespace', ns))) > 0
_namespaceMeets(e, ns): >-
  _meets(e, e.?key.orValue('') == 'kubernetes.io/metadata.name' ? [ns]
  : named('Namespace', ns).map(n, [?n.?metadata.?labels[?textOrEmpty(e.?key)]]).flatten())

# To find the selectors that match a workload, look up each of its label values. A value that many selectors of the
# namespace share is not looked up: a selector has a rarer value too, or else it is broad and tried on every workload.
_valuesOf(labels): >-
  labels.transformList(key, value, isPlaceholder(value) ? value.trim() : textOrEmpty(optional.of(value)))
_commonValues(labelSets): >-
  [labelSets.map(labels, _valuesOf(labels)).flatten().sort()]
  .map(sorted, sorted.transformList(i, value, i >= 8 && sorted[i - 8] == value, value))[0].distinct()
_rareValues(labels, common): _valuesOf(labels).filter(value, !(value in common)).distinct()
_labelsAskedBy(selector): _mapOrEmpty(_mapOrEmpty(selector).?matchLabels)

# In policy/v1, `{}` selects every pod.
_budgetsOf(w): >-
  (_rareValues(podLabels(w), _commonInBudgets)
  .map(value, withField('PodDisruptionBudget', 'spec.selector.matchLabels.*', value)).flatten() + _broadBudgets)
  .filter(budget, _selects(budget.spec.selector, podLabels(w)))
_commonInBudgets: _commonValues(inNamespace('PodDisruptionBudget').map(o, _labelsAskedBy(o.?spec.?selector)))
_broadBudgets: >-
  inNamespace('PodDisruptionBudget').filter(o, o.?spec.?selector.hasValue()
  && size(_rareValues(_labelsAskedBy(o.spec.?selector), _commonInBudgets)) == 0
  && (o.apiVersion == 'policy/v1' || size(_expressionsOf(o.spec.selector)) > 0))

_servicesOf(w): >-
  (_rareValues(podLabels(w), _commonInServices).map(value, withField('Service', 'spec.selector.*', value)).flatten()
  + _broadServices).filter(o, !_isExternalName(o) && _selects({'matchLabels': o.spec.selector}, podLabels(w)))
_commonInServices: _commonValues(inNamespace('Service').map(o, o.?spec.?selector.orValue({})))
_broadServices: >-
  inNamespace('Service').filter(o, size(o.?spec.?selector.orValue({})) > 0
  && size(_rareValues(o.spec.selector, _commonInServices)) == 0)

_policiesOf(w): >-
  (_rareValues(podLabels(w), _commonInPolicies)
  .map(value, withField('NetworkPolicy', 'spec.podSelector.matchLabels.*', value)).flatten() + _broadPolicies)
  .filter(policy, _selects(policy.?spec.?podSelector.orValue({}), podLabels(w)))
_commonInPolicies: _commonValues(inNamespace('NetworkPolicy').map(o, _labelsAskedBy(o.?spec.?podSelector)))
_broadPolicies: >-
  inNamespace('NetworkPolicy').filter(o, size(_rareValues(_labelsAskedBy(o.?spec.?podSelector),
  _commonInPolicies)) == 0)

# The ports of a workload that a Service's port leads to, as numbers.
_targetNumbers(servicePort, w): >-
  type(_targetOf(servicePort)) == int ? [_targetOf(servicePort)]
  : _portsOf(w).filter(p, p.?name.orValue('') == _targetOf(servicePort) && _protocolOf(p) == _protocolOf(servicePort))
  .map(p, p.?containerPort.orValue(0))
# A NetworkPolicy's rules for `Ingress` or `Egress`, unless policyTypes leaves them out.
_policyRules(policy, direction): >-
  size(policy.?spec.?policyTypes.orValue([])) > 0 && !(direction in policy.spec.policyTypes) ? []
  : direction == 'Ingress' ? policy.?spec.?ingress.orValue([]) : policy.?spec.?egress.orValue([])
# The rule lets traffic through to that port, which has these names.
_admitsPort(rule, protocol, number, names): >-
  size(rule.?ports.orValue([])) == 0 || rule.ports.exists(p, _protocolOf(p) == protocol && (!has(p.port)
  || (type(p.port) == string ? p.port in names : p.port <= number && number <= p.?endPort.orValue(p.port))))
_portNames(w, protocol, number): >-
  _portsOf(w).filter(p, has(p.name) && p.?containerPort.orValue(0) == number
  && _protocolOf(p) == protocol).map(p, p.name)
_usesHostNetwork(w): podSpecs(w).exists(spec, spec.?hostNetwork.orValue(false))
# Port 5353 is OpenShift's. A peer that is only a podSelector stays in the policy's own namespace.
_admitsDns(rule): >-
  (_admitsPort(rule, 'UDP', 53, []) || _admitsPort(rule, 'UDP', 5353, [])
  || rule.ports.exists(p, _protocolOf(p) == 'UDP' && type(p.?port.orValue(0)) == string))
  && (size(rule.?to.orValue([])) == 0 || namespaceOf(object) == 'kube-system'
  || rule.to.exists(peer, has(peer.ipBlock) || has(peer.namespaceSelector)))
# The names that a container looks up: in the cluster's domain, of another workload's Service, or public.
_namesDialledBy(c, w): >-
  (c.?env.orValue([]).map(e, string(e.?value.orValue(''))) + commandLine(c).map(word, string(word)))
  .map(text, text.find('[a-z0-9][a-z0-9.-]*[.]svc\\b([.]cluster[.]local)?')).filter(host, host != '')
  + hostsIn(c, envConfigMapRefs(c).map(ref, _configMapsNamed(ref.?name.orValue(''))).flatten()).filter(use,
    use.host.matches('[.]svc([.]cluster[.]local)?$') || hasPublicDomain(use.host) && _isDialled(use)
    || use.dots == 0 && named('Service', use.host).exists(service,
      size(service.?spec.?selector.orValue({})) == 0 || !_selects({'matchLabels': service.spec.selector},
      podLabels(w))))
  .map(use, use.host)
  .filter(host, !podSpecs(w).exists(spec, spec.?hostAliases.orValue([]).exists(alias,
  host in alias.?hostnames.orValue([]))))
