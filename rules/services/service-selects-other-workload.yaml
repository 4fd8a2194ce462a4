id: service-selects-other-workload
summary: A Service also selects a workload that does not serve its port
severity: warning
target: object
kinds: [Service]
once: true
each:
  port: "size(matched) > 1 ? numbered.filter(p, someWorkloadLacks(p)) : []"
let:
  selector: object.?spec.?selector.orValue({})
  matched: "size(selector) == 0 || _isHeadless(object) || _isExternalName(object) ? [] : selectedBy(selector)"
  selected: matched.filter(w, _isLongRunning(w) && _together(w) && _sharesNamespace(w))
  # A quick test first. Services with one selector share `portLists`, however many workloads they select.
  portLists(workloads): workloads.map(w, _portsOf(w).map(p, string(p.?containerPort.orValue(0))).join(' ')).distinct()
  someWorkloadLacks(p): portLists(matched).exists(ports, ports != '' && !(string(_targetOf(p)) in ports.split(' ')))
  # A pod without the name of a port gets no traffic for it.
  numbered: _servicePorts(object).filter(p, type(_targetOf(p)) == int)
  servers: >-
    selected.filter(w, _portsOf(w).exists(p, p.?containerPort.orValue(0) == _targetOf(port)
    && _protocolOf(p) == _protocolOf(port)))
  images: serversOf(servers).map(c, image(imageText(c)).name)
  # One that declares no port at all may listen on any.
  strangers: >-
    selected.filter(w, size(_portsOf(w)) > 0
    && !_portsOf(w).exists(p, _servicePorts(object).exists(own,
      _targetOf(own) in [p.?containerPort.orValue(0), p.?name.orValue('')]))
    && !podSpecs(w).exists(spec, spec.?containers.orValue([]).exists(c, image(imageText(c)).name in images))
    && !_hasPatch(w))
when: size(servers) > 0 && size(strangers) > 0 && !_hasPatch(object) && !_hasPatch(servers[0])
at: selector
objectsTo: strangers.map(w, nameOf(w))
message: >-
  this Service also selects {{ strangers[0].kind }} {{ nameOf(strangers[0]) }}, which does not declare port
  {{ _targetOf(port) }}, so some connections are refused unless it listens there
labels:
  - {at: "podLabels(strangers[0])", text: these pods become endpoints too}
help: add a label to the selector that only the pods of {{ nameOf(servers[0]) }} have

note:
  title: A Service that selects too much
  url: https://github.com/nextcloud/helm/pull/83
  what: >-
    Some requests work and others get "connection refused" or a 502. Often a chart gives its cache or its metrics
    exporter the same labels as its server.
  why: >-
    Every ready pod that the selector matches becomes an endpoint of a numeric targetPort, whether or not it listens
    there. The rule reports a workload with other images that declares ports, but none that the Service targets. A
    named targetPort leaves out the pods that lack the name.
  versions: All.
  fix: Add a label such as app.kubernetes.io/component to the server's pods and to the selector, or name the targetPort.
  sources:
    - https://github.com/nextcloud/helm/pull/83
    - https://github.com/helm/charts/pull/7079

examples:
  - name: the cache has the same label
    container: &server |
      ports: [{name: http, containerPort: 8080}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}  # <- warning: also selects Deployment cache, which does not declare port 8080
        ports: [{port: 80, targetPort: 8080}]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cache}
      spec:
        selector: {matchLabels: {app: example, part: cache}}
        template:
          metadata: {labels: {app: example, part: cache}}
          spec:
            containers: [{name: cache, image: "registry.example.com/cache:7", ports: [{containerPort: 6379}]}]
  - name: a named port leaves the cache out
    container: *server
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}
        ports: [{port: 80, targetPort: http}]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: cache}
      spec:
        selector: {matchLabels: {app: example, part: cache}}
        template:
          metadata: {labels: {app: example, part: cache}}
          spec:
            containers: [{name: cache, image: "registry.example.com/cache:7", ports: [{containerPort: 6379}]}]
