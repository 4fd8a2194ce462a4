id: service-monitor-port-unmatched
summary: A ServiceMonitor names a port that its Services do not have
severity: warning
target: object
kinds: [monitoring.coreos.com/ServiceMonitor]
let:
  spec: _mapOrEmpty(object.?spec)
  selector: _mapOrEmpty(spec.?selector)
  endpoints: _mapsIn(spec.?endpoints)
  namespaces: listOrEmpty(_mapOrEmpty(spec.?namespaceSelector).?matchNames)
  home: "size(namespaces) == 0 ? namespaceOf(object) : textOrEmpty(namespaces[?0])"
  byLabel: >-
    _mapOrEmpty(selector.?matchLabels).transformList(key, value, withField('Service', 'metadata.labels.*',
    textOrEmpty(optional.of(value)), home))
  fewest: byLabel.map(found, size(found)).min()
  services: >-
    (size(byLabel) == 0 ? inNamespace('Service', home) : byLabel.filter(found, size(found) == fewest)[0])
    .filter(service, _selects(selector, service.?metadata.?labels.orValue({})))
  names: services.map(service, _servicePorts(service).map(p, [?p.?name]).flatten()).flatten().distinct()
when: >-
  size(endpoints) > 0 && endpoints.all(e, e.?port.orValue('') != '') && size(_expressionsOf(selector)) > 0
  && size(namespaces) <= 1 && _mapOrEmpty(spec.?namespaceSelector).?any.orValue(false) == false && !isPlaceholder(home)
  && !endpoints.exists(e, e.port in names) && services.exists(service, _together(service))
  && services.all(service, size(service.?spec.?selector.orValue({})) > 0 && !_hasPatch(service))
  && !_hasOperator(home) && !_hasPatch(object)
at: endpoints[0].port
message: >-
  Service {{ nameOf(services[0]) }} has no port named {{ endpoints[0].port }}
  ({{ size(names) == 0 ? 'its ports have no names' : 'it has ' + names.join(', ') }}), so Prometheus scrapes nothing
labels:
  - {at: "services[0].spec.ports", text: the Service's ports}
help: >-
  {{ size(names) == 0 ? 'name the port in the Service, and use that name' : 'use the name of a port of the Service' }}

note:
  title: A ServiceMonitor that scrapes nothing
  url: https://github.com/prometheus-operator/prometheus-operator/blob/main/Documentation/platform/troubleshooting.md
  what: >-
    The metrics never arrive. The target is missing and not down, so an alert on `up == 0` does not fire, and nor do
    the alerts on those metrics.
  why: >-
    `port` is the name of a port of the Service. It is neither a number nor the name of the container's port. The rule
    reports a monitor only if none of its endpoints finds a port, since one of several may be optional.
  versions: All.
  fix: Give the Service's port a name, and write that name in the endpoint.
  sources:
    - https://github.com/prometheus-operator/prometheus-operator/blob/main/Documentation/platform/troubleshooting.md

examples:
  - name: the container's name for the port
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: cart, labels: {app: cart}}
      spec: {selector: {app: cart}, ports: [{name: http, port: 80, targetPort: web}]}
      ---
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: cart}
      spec:
        selector: {matchLabels: {app: cart}}
        endpoints:
          - port: web  # <- warning: Service cart has no port named web (it has http)
  - name: the Service's name for it
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: cart, labels: {app: cart}}
      spec: {selector: {app: cart}, ports: [{name: http, port: 80, targetPort: web}]}
      ---
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: cart}
      spec:
        selector: {matchLabels: {app: cart}}
        endpoints:
          - port: http
  - name: a number, for a Service in another namespace
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: cart, namespace: shop, labels: {app: cart}}
      spec: {selector: {app: cart}, ports: [{port: 80}]}
      ---
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: cart, namespace: monitoring}
      spec:
        namespaceSelector: {matchNames: [shop]}
        selector: {matchExpressions: [{key: app, operator: Exists}]}
        endpoints: [{port: "80"}]  # <- warning: its ports have no names
