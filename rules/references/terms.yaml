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
