# A role or binding that Kubernetes makes itself.
builtInRbac: nameOf(object).startsWith('system:') || label(object, 'kubernetes.io/bootstrapping') == 'rbac-defaults'

# Of a list in an RBAC or admission rule.
holdsOrWildcard(values, wanted): values.orValue([]).exists(value, value == wanted || value == '*')
grants(rule, verb, group, resource): >-
  holdsOrWildcard(rule.?verbs, verb) && holdsOrWildcard(rule.?apiGroups, group)
  && holdsOrWildcard(rule.?resources, resource)
namesObjects(rule): size(rule.?resourceNames.orValue([])) > 0
# A create request has the empty name.
_limitsCreate(rule): namesObjects(rule) && !('' in rule.resourceNames)

roleRefKind: object.?roleRef.?kind.orValue('')
roleRefName: object.?roleRef.?name.orValue('')

# Health checks and the like: no API object is within reach.
grantsOnlyFixedUrls(role): >-
  size(role.?rules.orValue([])) > 0 && role.rules.all(rule, size(rule.?resources.orValue([])) == 0
  && has(rule.nonResourceURLs) && !rule.nonResourceURLs.exists(url, url.endsWith('*')))

# The accounts that workloads run as, where both the name and the namespace are stated.
_accountUsers: >-
  everywhere('workload').filter(w, namespaceOf(w) != '' && !isPlaceholder(namespaceOf(w))).map(w, podSpecs(w)
  .map(spec, spec.?serviceAccountName.or(spec.?serviceAccount).orValue('')).filter(name, !isPlaceholder(name))
  .map(name, {'account': name, 'home': namespaceOf(w)})).flatten()
_accountsInUse: _accountUsers.map(user, user.account).distinct()
