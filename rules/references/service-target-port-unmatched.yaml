id: service-target-port-unmatched
summary: A Service's targetPort names a port that its pods do not declare
severity:
  # Charts list the ports of optional features beside those that work.
  info: anotherPortWorks
  warning: otherwise
target: object
kinds: [Service]
each:
  port: object.?spec.?ports
let:
  name: string(port.?targetPort.orValue(0))
  protocol: port.?protocol.orValue('TCP')
  isName: name.matches('[A-Za-z]') && !isPlaceholder(name)
  selector: object.spec.?selector.orValue({})
  selectsPods: size(selector) > 0 && object.spec.?type.orValue('') != 'ExternalName'
  backends: selectedBy(selector)
  servers: serversOf(backends)
  declared: declaresPort(servers, name, protocol)
  # A patch seldom repeats the pod labels, so the selector does not find it.
  patches: backends.map(w, named('workload', nameOf(w)).filter(o, o.kind == w.kind && isFragment(o))).flatten()
  patchedIn: declaresPort(serversOf(patches), name, protocol)
  anotherPortWorks: >-
    object.spec.ports.exists(other, !string(other.?targetPort.orValue(0)).matches('[A-Za-z]')
    || isPlaceholder(other.targetPort) || declaresPort(servers, other.targetPort, other.?protocol.orValue('TCP')))
  injected: >-
    name.startsWith('linkerd-') || name == 'http-envoy-prom' || servers.exists(c, c.?image.orValue('') == 'auto')
when: >-
  isName && selectsPods && size(backends) > 0 && !backends.exists(w, isFragment(w))
  && !declared && !injected && !patchedIn && listable('workload')
at: port.targetPort
message: >-
  {{ backends[0].kind }} {{ nameOf(backends[0]) }} declares no {{ protocol }} port named {{ name }},
  so this port of the Service gets no endpoints
help: give the container's port the name {{ name }}, or write its number here

note:
  title: A named targetPort that no pod declares
  url: https://kubernetes.io/docs/concepts/services-networking/service/
  what: The pods are ready and the Service selects them, yet one of its ports leads nowhere.
  why: >-
    A name is looked up, with its protocol, among the ports of each pod's containers and native sidecars. Ordinary init
    containers do not count. Without a match the port is left out of the EndpointSlice. A numeric targetPort needs no
    declaration, and ports of the proxies that Linkerd and Istio inject are not reported. If another port of the Service
    works, this one may belong to a feature that is off, and the finding is an info.
  versions: All.
  fix: Name the container port, or use its number as the targetPort.
  sources:
    - https://kubernetes.io/docs/concepts/services-networking/service/

examples:
  - name: the names differ
    container: &http |
      ports: [{name: http, containerPort: 8080}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}
        ports:
          - port: 80
            targetPort: web  # <- warning: Deployment example declares no TCP port named web
  - name: the names agree
    container: *http
    manifest: &toHttp |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}
        ports:
          - port: 80
            targetPort: http
  - name: the protocols differ
    container: *http
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}
        ports:
          - {port: 443, protocol: UDP, targetPort: http}  # <- warning: no UDP port named http
  - name: a native sidecar's port counts
    podSpec: |
      initContainers:
        - name: proxy
          image: registry.example.com/proxy:1.0
          restartPolicy: Always
          ports: [{name: http, containerPort: 8080}]
    manifest: *toHttp
  - name: a number, and the port of an injected proxy
    container: *http
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}
        ports:
          - {name: metrics, port: 9090, targetPort: 9090}
          - {name: admin, port: 4191, targetPort: linkerd-admin}
  - name: beside a port that works
    container: *http
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}
        ports:
          - {name: http, port: 80, targetPort: http}
          - {name: metrics, port: 9090, targetPort: metrics}  # <- info: no TCP port named metrics
  - name: the pods are elsewhere
    manifest: *toHttp
  - name: a patch adds the port
    server: skip
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        template:
          spec:
            containers: [{name: app, ports: [{name: metrics, containerPort: 9090}]}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 9090, targetPort: metrics}]
