# Fields that take text and often get a boolean or a number by mistake. There the reader keeps the text as written and
# leaves a `retyped-value` remark, or `retyped-key` for a key under `*`. Any other wrong type refuses the object.
# `[*]` runs over a list and `*` over a map's values.

# From the root of any object.
object: [metadata.name, metadata.namespace]

# From the `metadata` of any object, and of its pod and job templates.
metadata: [labels.*, annotations.*]

# From the root of these built-in kinds.
kinds:
  ConfigMap: [data.*]
  Secret: [data.*, stringData.*]
  Service: [spec.selector.*]

# From anywhere in a built-in kind or in a pod spec, but not in a CRD's schema.
selector: [matchLabels.*, "matchExpressions[*].values[*]"]

# From any pod spec.
podSpec: [nodeSelector.*, "tolerations[*].value"]

# From any of its containers.
container:
  - env[*].name
  - env[*].value
  - command[*]
  - args[*]
  - livenessProbe.exec.command[*]
  - livenessProbe.httpGet.httpHeaders[*].value
  - readinessProbe.exec.command[*]
  - readinessProbe.httpGet.httpHeaders[*].value
  - startupProbe.exec.command[*]
  - startupProbe.httpGet.httpHeaders[*].value
  - lifecycle.*.exec.command[*]
  - lifecycle.*.httpGet.httpHeaders[*].value
