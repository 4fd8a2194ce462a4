# Follows one of `serverVersions` in a message, to say which of the two it is.
ifTarget(v): "kubeVersion.known() && v == kubeVersion ? '' : ' (the upgrade target)'"

isBeingDeleted(o): o.?metadata.?deletionTimestamp.hasValue()
phaseOf(pod): pod.?status.?phase.orValue('')

# The entries of a container's environment that name a Secret, or a ConfigMap.
envSecretRefs(c): >-
  c.?env.orValue([]).map(e, [?e.?valueFrom.?secretKeyRef]).flatten()
  + c.?envFrom.orValue([]).map(e, [?e.?secretRef]).flatten()
envConfigMapRefs(c): >-
  c.?env.orValue([]).map(e, [?e.?valueFrom.?configMapKeyRef]).flatten()
  + c.?envFrom.orValue([]).map(e, [?e.?configMapRef]).flatten()
