id: load-balancer-replaced
summary: The change replaces a cloud load balancer, and with it the address that clients use
severity: warning
target: change
kinds: [Service, Ingress]
operations: [UPDATE, DELETE]
once: true
data:
  typeKey: service.beta.kubernetes.io/aws-load-balancer-type
  schemeKeys:
    Service: service.beta.kubernetes.io/aws-load-balancer-scheme
    Ingress: alb.ingress.kubernetes.io/scheme
let:
  isBalanced(o): o.kind == 'Ingress' || o.?spec.?type.orValue('') == 'LoadBalancer'
  valuesOf(key): "[oldObject, object].map(o, annotation(o, key))"
  isAltered(key): >-
    valuesOf(key)[1] != '' && valuesOf(key)[0] != valuesOf(key)[1] && !valuesOf(key).exists(value, isPlaceholder(value))
when: isBalanced(oldObject) && isBalanced(object)
help: add a second {{ object.kind }}, move the DNS name to it, and then remove the first
arms:
  - when: isAltered(schemeKeys[object.kind]) && valuesOf(schemeKeys[object.kind])[0] != ''
    at: object.metadata.annotations[schemeKeys[object.kind]]
    message: AWS cannot change a scheme in place, so the load balancer will be replaced, and its address changes
  - when: object.kind == 'Service' && isAltered(typeKey) && !sets.equivalent(valuesOf(typeKey), ['nlb-ip', 'external'])
    at: object.metadata.annotations[typeKey]
    message: the type of an existing Service's load balancer must not change; the old load balancer may be left behind
  - each:
      successor: "object.kind == 'Service' ? changeOf(oldObject).successors : []"
    when: >-
      isBalanced(successor) && successor.spec.?selector.orValue({}) == oldObject.spec.?selector.orValue({})
      && !has(successor.spec.loadBalancerIP) && size(successor.metadata.?annotations.orValue({})) == 0 && !_isKept(oldObject)
    at: oldObject.metadata.name
    objectsTo: "[]"
    message: Service {{ nameOf(successor) }} gets a load balancer of its own, so the address changes
    label: removed
    labels:
      - {at: successor.metadata.name, text: this one gets a new address}

note:
  title: Changes that replace a load balancer
  url: https://kubernetes-sigs.github.io/aws-load-balancer-controller/latest/guide/service/annotations/
  what: The apply succeeds. Clients keep calling the old address until DNS has followed, or for good if it was fixed.
  why: >-
    A load balancer belongs to one Service, so a Service with a new name gets a new one. AWS cannot change a scheme in
    place, and its controller's documents warn that a change of the type annotation leaks resources or exposes the new
    load balancer. This rests on those documents; no load balancer was run.
  versions: All.
  fix: Run the new Service beside the old one, move the DNS name, and remove the old one when its traffic has ended.
  sources:
    - https://kubernetes-sigs.github.io/aws-load-balancer-controller/latest/guide/service/annotations/
    - https://github.com/kubernetes-sigs/aws-load-balancer-controller/blob/main/docs/guide/ingress/annotations.md

examples:
  - name: another scheme
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata:
          name: web
          annotations:
            service.beta.kubernetes.io/aws-load-balancer-scheme: internal
        spec:
          type: LoadBalancer
          selector: {app: web}
          ports:
            - {name: http, port: 80, targetPort: 8080}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata:
        name: web
        annotations:
          service.beta.kubernetes.io/aws-load-balancer-scheme: internet-facing  # <- warning: its address changes
      spec:
        type: LoadBalancer
        selector: {app: web}
        ports:
          - {name: http, port: 80, targetPort: 8080}
  - name: other tuning
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          type: LoadBalancer
          selector: {app: web}
          ports:
            - {name: http, port: 80, targetPort: 8080}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata:
        name: web
        annotations:
          service.beta.kubernetes.io/aws-load-balancer-healthcheck-path: /ready
      spec:
        type: LoadBalancer
        selector: {app: web}
        ports:
          - {name: http, port: 80, targetPort: 8080}
  - name: the type is set later
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          type: LoadBalancer
          selector: {app: web}
          ports:
            - {name: http, port: 80, targetPort: 8080}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata:
        name: web
        annotations:
          service.beta.kubernetes.io/aws-load-balancer-type: external  # <- warning: may be left behind
      spec:
        type: LoadBalancer
        selector: {app: web}
        ports:
          - {name: http, port: 80, targetPort: 8080}
  - name: a new name
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata:
          name: web  # <- warning: Service shop gets a load balancer
        spec:
          type: LoadBalancer
          selector: {app: web}
          ports:
            - {name: http, port: 80, targetPort: 8080}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: shop}
      spec:
        type: LoadBalancer
        selector: {app: web}
        ports:
          - {name: http, port: 80, targetPort: 8080}
