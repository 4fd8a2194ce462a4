id: route-not-accepted
summary: No listener of a route's Gateway takes the route
severity: warning
target: object
kinds:
  - gateway.networking.k8s.io/HTTPRoute
  - gateway.networking.k8s.io/GRPCRoute
  - gateway.networking.k8s.io/TLSRoute
  - gateway.networking.k8s.io/TCPRoute
  - gateway.networking.k8s.io/UDPRoute
data:
  kindsByProtocol:
    HTTP: [HTTPRoute, GRPCRoute]
    HTTPS: [HTTPRoute, GRPCRoute]
    TLS: [TLSRoute, TCPRoute]
    TCP: [TCPRoute]
    UDP: [UDPRoute]
each:
  parent: _mapsIn(_gatewaySpec.?parentRefs)
let:
  home: _homeOf(parent)
  own: namespaceOf(object)
  found: named('gateway.networking.k8s.io/Gateway', parent.name, home)
  gateway: _unpatched(found)[0]
  listeners: "size(_unpatched(found)) == 0 ? [] : _mapsIn(_mapOrEmpty(gateway.?spec).?listeners)"
  # Each step keeps the listeners that pass one more test, so that the message can name the one that fails.
  addressed: >-
    listeners.filter(l, parent.?sectionName.orValue('') in ['', l.?name.orValue('')]
    && parent.?port.orValue(0) in [0, l.?port.orValue(0)])
  takingKind: >-
    addressed.filter(l, size(_mapsIn(_allowedRoutes(l).?kinds)) > 0
    ? _mapsIn(l.allowedRoutes.?kinds).exists(k, k.?kind.orValue('') == object.kind)
    : object.kind in kindsByProtocol[?textOrEmpty(l.?protocol)].orValue([object.kind]))
  takingNamespace: >-
    takingKind.filter(l, own == '' || isPlaceholder(own)
    || (_allowedNamespaces(l).?from.orValue('Same') == 'Same' ? own == home
    : _allowedNamespaces(l).from != 'Selector' || _expressionsOf(_mapOrEmpty(_allowedNamespaces(l).?selector))
      .all(e, !_namespaceIsKnownFor(e, own) || _namespaceMeets(e, own))))
  hostnames: listOrEmpty(_gatewaySpec.?hostnames).filter(host, type(host) == string)
  takingHostname: >-
    takingNamespace.filter(l, size(hostnames) == 0 || textOrEmpty(l.?hostname) == ''
    || hostnames.exists(host, _hostnamesMeet(host, l.hostname)))
  title: "'Gateway ' + (home == '' ? '' : home + '/') + parent.name"
when: >-
  textOrEmpty(parent.?name) != '' && parent.?kind.orValue('Gateway') == 'Gateway' && !isPlaceholder(home)
  && parent.?group.orValue('gateway.networking.k8s.io') == 'gateway.networking.k8s.io'
  && size(takingHostname) == 0 && !_routeReports('Accepted') && !_hasPatch(object)
at: parent
objectsTo: home + '/' + parent.name
arms:
  - let:
      gateways: everywhere('gateway.networking.k8s.io/Gateway')
      namesakes: gateways.filter(o, nameOf(o) == parent.name && !(namespaceOf(o) in ['', home]))
    when: >-
      complete('gateway.networking.k8s.io/Gateway', home) && !isUnbuilt(object) && size(found) == 0
      && size(namesakes) > 0
      && (home == own || _covered(home)) && !_hasOtherOperator(home)
    message: >-
      Gateway {{ parent.name }} is in {{ namespaceOf(namesakes[0]) }}, not {{ home }}, so this route is not attached
    labels:
      - {at: "namesakes[0].metadata.namespace", text: the Gateway's namespace}
    help: "set `namespace: {{ namespaceOf(namesakes[0]) }}` in this parent reference"

  - when: size(listeners) > 0 && size(addressed) == 0
    message: >-
      {{ title }} has no listener{{ has(parent.sectionName) ? ' named ' + textOrEmpty(parent.?sectionName) : '' }}{{
      has(parent.port) ? ' on port ' + string(intOrZero(parent.?port)) : '' }}, so this route is not attached
    labels:
      - {at: gateway.spec.listeners, text: its listeners}
    help: >-
      use one of its listeners: {{ listeners.map(l, textOrEmpty(l.?name) + ' (' + string(intOrZero(l.?port)) +
      ')') }}

  - when: size(addressed) > 0 && size(takingKind) == 0
    message: no listener of {{ title }} that this refers to takes {{ object.kind }}s, so this route is not attached
    labels:
      - {at: "addressed[0]", text: takes other kinds}
    help: refer to a listener whose protocol and allowedRoutes.kinds fit {{ object.kind }}s

  - when: size(takingKind) > 0 && size(takingNamespace) == 0
    message: >-
      {{ title }} takes routes only from {{ _allowedNamespaces(takingKind[0]).?from.orValue('Same') == 'Same'
      ? 'its own namespace' : 'namespaces that its selector matches' }}, so this route is not attached
    labels:
      - {at: "takingKind[0]", text: "does not allow {{ own }}"}
    help: let the listener's allowedRoutes.namespaces take in {{ own }}; a ReferenceGrant does not help

  - when: size(takingNamespace) > 0
    message: >-
      {{ title }} listens for {{ takingNamespace.map(l, l.hostname).distinct() }}, not {{ hostnames }}, so this route is
      not attached
    labels:
      - {at: "takingNamespace[0].hostname", text: the listener's hostname}
    help: correct the hostname, or add a listener for it; a wildcard does not cover the bare domain

note:
  title: A route that its Gateway does not accept
  url: https://github.com/kubernetes-sigs/gateway-api/blob/main/apis/v1/shared_types.go
  what: >-
    The apply succeeds and the host answers 404. The route's status says NotAllowedByListeners, NoMatchingParent or
    NoMatchingListenerHostname, or stays empty if the Gateway is not found.
  why: >-
    One listener must fit the route's sectionName and port, its kind, its namespace and one of its hostnames. By default
    a listener takes routes only from the Gateway's own namespace, and a parent with no namespace is sought in the
    route's. A Gateway in the wrong namespace is reported only with --complete or on a cluster. A stored route that its
    controller reports as accepted is believed.
  versions: All.
  fix: Correct the parent reference or the hostname, or widen the listener's allowedRoutes.
  sources:
    - https://github.com/kubernetes-sigs/gateway-api/blob/main/apis/v1/shared_types.go

examples:
  - name: a shared Gateway that was not opened to other namespaces
    server: skip
    manifest: |
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {name: edge, namespace: infra}
      spec:
        listeners:
          - {name: web, port: 80, protocol: HTTP}
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: shop, namespace: shop}
      spec:
        parentRefs:
          - {name: edge, namespace: infra}  # <- warning: Gateway infra/edge takes routes only from its own namespace
  - name: it takes routes from all
    server: skip
    manifest: |
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {name: edge, namespace: infra}
      spec:
        listeners:
          - {name: web, port: 80, protocol: HTTP, allowedRoutes: {namespaces: {from: All}}}
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: shop, namespace: shop}
      spec:
        parentRefs:
          - {name: edge, namespace: infra}
  - name: the other tests of a listener
    complete: true
    server: skip
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop, labels: {tier: public}}
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {name: edge, namespace: infra}
      spec:
        listeners:
          - {name: wild, port: 443, protocol: HTTPS, hostname: "*.example.com", allowedRoutes: &all {namespaces: {from: All}}}
          - {name: raw, port: 5432, protocol: TCP, allowedRoutes: *all}
          - name: staff
            port: 8080
            protocol: HTTP
            allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {tier: staff}}}}
          - name: public
            port: 80
            protocol: HTTP
            allowedRoutes: {namespaces: {from: Selector, selector: {matchLabels: {tier: public}}}}
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: shop, namespace: shop}
      spec:
        hostnames: [example.com]
        parentRefs:
          - {name: edge}  # <- warning: Gateway edge is in infra, not shop
          - {name: edge, namespace: infra, sectionName: https}  # <- warning: has no listener named https
          - {name: edge, namespace: infra, port: 5432}  # <- warning: takes HTTPRoutes
          - {name: edge, namespace: infra, sectionName: staff}  # <- warning: namespaces that its selector matches
          - {name: edge, namespace: infra, sectionName: wild}  # <- warning: listens for *.example.com, not example.com
          - {name: edge, namespace: infra, sectionName: public}
