id: gateway-reference-unresolved
summary: A route or Gateway refers to a Service or Secret that it cannot use
severity: warning
target: object
kinds:
  - gateway.networking.k8s.io/Gateway
  - gateway.networking.k8s.io/HTTPRoute
  - gateway.networking.k8s.io/GRPCRoute
  - gateway.networking.k8s.io/TLSRoute
  - gateway.networking.k8s.io/TCPRoute
  - gateway.networking.k8s.io/UDPRoute
let:
  backends: >-
    _routeReports('ResolvedRefs') ? []
    : _mapsIn(_gatewaySpec.?rules).map(rule, _mapsIn(rule.?backendRefs)).flatten().filter(ref,
    textOrEmpty(ref.?name) != '' && ref.?group.orValue('') == '' && ref.?kind.orValue('Service') == 'Service'
    && ref.?weight.orValue(1) != 0)
  outcome: "object.kind == 'HTTPRoute' ? 'these requests get a 500' : 'this traffic is refused'"
arms:
  - each: {ref: backends}
    let:
      home: _homeOf(ref)
    when: >-
      complete('Service', home) && !isUnbuilt(object) && !isPlaceholder(home)
      && size(named('Service', ref.name, home)) == 0
      && (home == namespaceOf(object) || _covered(home)) && !_hasOtherOperator(home) && !_hasPatch(object)
    at: ref.name
    objectsTo: home + '/' + ref.name
    message: >-
      there is no Service {{ home == '' ? '' : home + '/' }}{{ ref.name }}, so {{ outcome }}
    help: correct the name or the namespace, or create the Service

  - each: {ref: backends, service: "_unpatched(named('Service', ref.name, _homeOf(ref)))"}
    when: >-
      type(ref.?port.orValue('')) == int && !_servicePorts(service).exists(p, p.?port.orValue(0) == ref.port)
      && !_isExternalName(service) && !_hasPatch(object)
    at: ref.port
    objectsTo: ref.name + ':' + string(ref.port)
    message: Service {{ ref.name }} has no port {{ ref.port }}, so {{ outcome }}
    labels:
      - {at: service.spec.ports, text: the Service's ports}
    help: use the port of an entry in the Service's ports, not its targetPort

  # A mesh, whose routes have Services as parents, asks for no grant.
  - each: {ref: backends}
    when: >-
      _lacksGrant('Service', ref) && !_hasPatch(object)
      && _mapsIn(_gatewaySpec.?parentRefs).exists(parent, parent.?kind.orValue('') != 'Service')
    at: ref.namespace
    objectsTo: ref.namespace + '/' + ref.name
    message: >-
      no ReferenceGrant in {{ ref.namespace }} lets the {{ object.kind }}s of {{ namespaceOf(object) }} use Service
      {{ ref.name }}, so {{ outcome }}
    help: add a ReferenceGrant to {{ ref.namespace }}, the namespace of the Service

  - each:
      tls: _mapsIn(_gatewaySpec.?listeners).map(listener, _mapOrEmpty(listener.?tls))
      ref: _mapsIn(tls.?certificateRefs)
    when: >-
      tls.?mode.orValue('') != 'Passthrough' && textOrEmpty(ref.?name) != '' && ref.?group.orValue('') == ''
      && ref.?kind.orValue('Secret') == 'Secret' && _lacksGrant('Secret', ref) && !_hasPatch(object)
    at: ref.namespace
    objectsTo: ref.namespace + '/' + ref.name
    message: >-
      no ReferenceGrant in {{ ref.namespace }} lets the Gateways of {{ namespaceOf(object) }} use Secret {{ ref.name }},
      so this listener cannot serve that certificate
    help: add a ReferenceGrant to {{ ref.namespace }}, the namespace of the Secret

note:
  title: A Gateway API reference that does not resolve
  url: https://github.com/kubernetes-sigs/gateway-api/blob/main/apis/v1/shared_types.go
  what: >-
    The route is accepted and its requests fail. Only its status says why: ResolvedRefs is False, with BackendNotFound
    or RefNotPermitted.
  why: >-
    The API server does not follow references. A backend is a Service and one of that Service's own ports. A reference
    into another namespace needs a ReferenceGrant there, for the referrer's exact kind and namespace. A missing Service
    or grant is reported only with --complete or on a cluster, and a stored route whose controller reports its
    references as resolved is believed.
  versions: All.
  fix: Correct the name, use the Service's port, or add the ReferenceGrant to the target's namespace.
  sources:
    - https://github.com/kubernetes-sigs/gateway-api/blob/main/apis/v1/shared_types.go

examples:
  - name: the pod's port in place of the Service's
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, targetPort: 8080}]}
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: web}
      spec:
        parentRefs: [{name: edge}]
        rules:
          - backendRefs: [{name: web, port: 8080}]  # <- warning: Service web has no port 8080
  - name: the Service's port
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {ports: [{port: 80, targetPort: 8080}]}
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: HTTPRoute
      metadata: {name: web}
      spec:
        parentRefs: [{name: edge}]
        rules:
          - backendRefs: [{name: web, port: 80}]
  - name: a missing Service, and a grant that covers one Service only
    complete: true
    server: skip
    manifest: |
      apiVersion: v1
      kind: ServiceList
      items:
        - {metadata: {name: ledger, namespace: bank}, spec: {ports: [{port: 80}]}}
        - {metadata: {name: vault, namespace: bank}, spec: {ports: [{port: 80}]}}
      ---
      apiVersion: gateway.networking.k8s.io/v1beta1
      kind: ReferenceGrant
      metadata: {name: shop, namespace: bank}
      spec:
        from: [{group: gateway.networking.k8s.io, kind: GRPCRoute, namespace: shop}]
        to: [{group: "", kind: Service, name: ledger}]
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: GRPCRoute
      metadata: {name: pay, namespace: shop}
      spec:
        parentRefs: [{name: edge}]
        rules:
          - backendRefs:
              - {name: ledger, namespace: bank, port: 80}
              - {name: vault, namespace: bank, port: 80}  # <- warning: lets the GRPCRoutes of shop use Service vault
              - {name: ledger, port: 80}  # <- warning: there is no Service shop/ledger
              - {name: next, port: 80, weight: 0}
              - {name: mail, namespace: post, port: 80}
      ---
      apiVersion: gateway.networking.k8s.io/v1
      kind: Gateway
      metadata: {name: edge, namespace: shop}
      spec:
        listeners:
          - name: https
            tls:
              certificateRefs: [{name: wildcard, namespace: bank}]  # <- warning: use Secret wildcard
