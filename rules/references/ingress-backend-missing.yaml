id: ingress-backend-missing
summary: An Ingress routes to a Service or port that does not exist
severity: warning
target: object
kinds: [Ingress]
each:
  backend: "object.apiVersion == 'networking.k8s.io/v1' ? backends : []"
let:
  paths: object.?spec.?rules.orValue([]).map(r, r.?http.?paths.orValue([])).flatten()
  backends: "[?object.?spec.?defaultBackend.?service] + paths.map(p, [?p.?backend.?service]).flatten()"
  portName: backend.?port.?name.orValue('')
  portNumber: backend.?port.?number.orValue(0)
  services: named('Service', backend.name)
# The AWS load balancer controller takes the action for `use-annotation` from an annotation.
when: has(backend.name) && portName != 'use-annotation'
arms:
  - when: complete('Service') && size(services) == 0 && !operatorNamespace
    at: backend.name
    message: the namespace has no Service {{ backend.name }}, so this route has no backend
    help: correct the name, or create the Service
  - let:
      external: services.exists(s, s.?spec.?type.orValue('') == 'ExternalName')
      ports: services.map(s, s.?spec.?ports.orValue([])).flatten()
      wrongNumber: portNumber != 0 && !ports.exists(p, p.?port.orValue(0) == portNumber)
      wrongName: portName != '' && !ports.exists(p, p.?name.orValue('') == portName)
    when: includesWhole(services) && !external && (wrongNumber || wrongName)
    at: [backend.port.number, backend.port.name]
    objectsTo: "backend.name + ':' + (portNumber != 0 ? string(portNumber) : portName)"
    message: >-
      Service {{ backend.name }} has no port {{ portNumber != 0 ? string(portNumber) : portName }},
      so this route may have no backend
    labels:
      - {at: "services[0].spec.ports", text: the Service's ports}
    help: use the port or the name of an entry in the Service's ports, not its targetPort

note:
  title: An Ingress backend that does not exist
  url: https://kubernetes.io/docs/concepts/services-networking/ingress/
  what: The Ingress applies cleanly, and requests for that route reach no pod.
  why: >-
    The API server does not follow the reference. A backend names a Service of the same namespace and one of that
    Service's own ports. Some controllers may accept the target port too (unconfirmed), but the API makes no such
    promise. A missing Service is reported only with --complete or on a cluster.
  versions: All.
  fix: Correct the Service's name, or use the number or name of one of its ports.
  sources:
    - https://kubernetes.io/docs/concepts/services-networking/ingress/

examples:
  - name: the pod's port in place of the Service's
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports: [{name: http, port: 80, targetPort: 8080}]
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend:
          service:
            name: web
            port: {number: 8080}  # <- warning: Service web has no port 8080
  - name: the Service's port
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports: [{name: http, port: 80, targetPort: 8080}]
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend:
          service:
            name: web
            port: {number: 80}
  - name: routes by path
    complete: true
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        ports: [{name: http, port: 80}]
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        rules:
          - http:
              paths:
                - path: /
                  pathType: Prefix
                  backend:
                    service: {name: web, port: {name: http}}
                - path: /admin
                  pathType: Prefix
                  backend:
                    service: {name: web, port: {name: admin}}  # <- warning: has no port admin
                - path: /api
                  pathType: Prefix
                  backend:
                    service: {name: api, port: {number: 80}}  # <- warning: has no Service api
                - path: /old
                  pathType: Prefix
                  backend:
                    service: {name: redirect, port: {name: use-annotation}}
  - name: the Service may be in another file
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend:
          service: {name: web, port: {number: 80}}
  - name: an ExternalName Service lists no ports
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: ExternalName, externalName: web.example.com}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend:
          service: {name: web, port: {number: 443}}
  - name: a patch of the Service need not list its ports
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {$patch: merge, type: NodePort}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend:
          service: {name: web, port: {number: 80}}
