# The input runs an External Secrets Operator that does not serve v1 yet.
externalSecretsLacksV1: >-
  everywhere('workload').exists(w, podSpecs(w).exists(spec, containersOf(spec).exists(c,
  isExternalSecretsBefore(c.?image.orValue(''), '0.16'))))
isExternalSecretsBefore(text, release): >-
  type(text) == string && text.contains('external-secrets')
  && image(text).name == 'external-secrets' && image(text).version.below(release)
