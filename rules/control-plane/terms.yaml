# The entries of a container's environment that name a Secret, or a ConfigMap.
envSecretRefs(c): >-
  c.?env.orValue([]).map(e, [?e.?valueFrom.?secretKeyRef]).flatten()
  + c.?envFrom.orValue([]).map(e, [?e.?secretRef]).flatten()
envConfigMapRefs(c): >-
  c.?env.orValue([]).map(e, [?e.?valueFrom.?configMapKeyRef]).flatten()
  + c.?envFrom.orValue([]).map(e, [?e.?configMapRef]).flatten()
