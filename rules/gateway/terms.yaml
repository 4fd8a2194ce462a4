_gatewaySpec: _mapOrEmpty(object.?spec)
# A reference without a namespace means the referrer's.
_homeOf(ref): "textOrEmpty(ref.?namespace) == '' ? namespaceOf(object) : ref.namespace"
# The controllers of a stored route all report this condition as true.
_routeReports(wanted): >-
  stored && [_mapsIn(object.?status.?parents).map(parent, _mapsIn(parent.?conditions)).flatten()
  .filter(c, c.?type.orValue('') == wanted)].all(found, size(found) > 0
  && found.all(c, c.?status.orValue('') == 'True'))
# As `_hasOperator`, but nobody routes to the Service that a Gateway's controller makes.
_hasOtherOperator(ns): >-
  inNamespace('custom', ns).exists(o, apiGroupOf(o.apiVersion) != 'gateway.networking.k8s.io' && mayMakeObjects(o))

_isGranted(kind, ref): >-
  inNamespace('gateway.networking.k8s.io/ReferenceGrant', _homeOf(ref)).exists(grant, _hasPatch(grant)
  || _mapsIn(_mapOrEmpty(grant.?spec).?from).exists(from, from.?group.orValue('') == 'gateway.networking.k8s.io'
    && from.?kind.orValue('') == object.kind && from.?namespace.orValue('') == namespaceOf(object))
  && _mapsIn(_mapOrEmpty(grant.?spec).?to).exists(to, to.?group.orValue('') == '' && to.?kind.orValue('') == kind
    && to.?name.orValue('') in ['', ref.name]))
_lacksGrant(kind, ref): >-
  !(namespaceOf(object) in ['', _homeOf(ref)]) && !isPlaceholder(_homeOf(ref)) && !isUnbuilt(object)
  && complete('gateway.networking.k8s.io/ReferenceGrant', _homeOf(ref)) && _covered(_homeOf(ref))
  && !_isGranted(kind, ref) && !_hasOtherOperator(_homeOf(ref))

_allowedRoutes(listener): _mapOrEmpty(listener.?allowedRoutes)
_allowedNamespaces(listener): _mapOrEmpty(_allowedRoutes(listener).?namespaces)
# `*.example.com` covers any depth, but not example.com.
_hostnamesMeet(a, b): >-
  a == b || a.startsWith('*.') && b.endsWith(a.substring(1)) || b.startsWith('*.') && a.endsWith(b.substring(1))
