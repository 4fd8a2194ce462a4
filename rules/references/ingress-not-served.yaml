id: ingress-not-served
summary: The API server accepts this Ingress, and its controller does not serve it as written
severity: warning
target: object
kinds: [Ingress]
let:
  class: object.?spec.?ingressClassName.orValue(annotation(object, 'kubernetes.io/ingress.class'))
  rules: object.?spec.?rules.orValue([])
  paths: rules.map(r, r.?http.?paths.orValue([])).flatten()
  allContainers: everywhere('workload').map(w, podSpecs(w).map(spec, containersOf(spec)).flatten()).flatten()
when: object.apiVersion == 'networking.k8s.io/v1'
arms:
  - let:
      classes: everywhere('IngressClass')
      needsClass: >-
        size(classes) > 0 && classes.all(c, c.?spec.?controller.orValue('') == 'k8s.io/ingress-nginx'
        && annotation(c, 'ingressclass.kubernetes.io/is-default-class') != 'true')
        && !allContainers.exists(c, commandWords(c).exists(word,
          word.startsWith('--watch-ingress-without-class') && !word.endsWith('=false')))
    when: >-
      class == '' && complete('IngressClass') && !isUnbuilt(object)
      && size(object.?status.?loadBalancer.?ingress.orValue([])) == 0
      && needsClass && !_hasPatch(object)
    at: object.spec
    objectsTo: "'class'"
    label: no ingressClassName
    message: >-
      this Ingress has no class and none is the default, so ingress-nginx ignores it, assuming that it does not run with
      --watch-ingress-without-class
    help: "set `ingressClassName: {{ nameOf(classes[0]) }}`"

  - each: {path: "usesRegex ? paths : []"}
    let:
      usesRegex: >-
        ['use-regex', 'rewrite-target'].exists(name, annotation(object, 'nginx.ingress.kubernetes.io/' + name) != '')
      # The annotations often outlive a move to another controller.
      isForAnother: >-
        class.matches('traefik|alb|haproxy|kong|istio|gce|contour|cilium') || class != ''
        && named('IngressClass', class).exists(c, !c.?spec.?controller.orValue('').contains('ingress-nginx'))
      isLenient: >-
        everywhere('ConfigMap').exists(o, o.?data[?'strict-validate-path-type'].orValue('') == 'false')
        || allContainers.exists(c, imageText(c).contains('ingress-nginx/controller') && tagVersion(c).below('1.12'))
    when: >-
      !stored && path.?pathType.orValue('') in ['Prefix', 'Exact'] && path.?path.orValue('').matches('[(\\[*$|+?]')
      && !isPlaceholder(path.path) && !isForAnother && !isLenient && !_hasPatch(object)
    at: path.pathType
    objectsTo: path.path
    message: >-
      ingress-nginx refuses a regular expression with pathType {{ path.pathType }}, assuming 1.12 or later with its
      default settings
    labels:
      - {at: path.path, text: a regular expression}
    help: "set `pathType: ImplementationSpecific`"
    fix:
      - replace: path.pathType
        value: "'ImplementationSpecific'"
        risk: the controller decides how the path is matched

  - each:
      backend: >-
        class == '' || class.contains('alb')
        ? [?object.?spec.?defaultBackend.?service] + paths.map(p, [?p.?backend.?service]).flatten() : []
      service: >-
        backend.?port.?name.orValue('') == 'use-annotation' ? []
        : _unpatched(named('Service', backend.?name.orValue('')))
    let:
      key: "'alb.ingress.kubernetes.io/target-type'"
      targetType: service.?metadata.?annotations[?key].orValue(annotation(object, key))
    when: targetType == 'instance' && service.?spec.?type.orValue('ClusterIP') == 'ClusterIP' && !_hasPatch(object)
    at: backend.name
    message: >-
      target type instance needs a node port and Service {{ backend.name }} has none, so the ALB gets no target group
    labels:
      - {at: targetType, text: sends to node ports}
    help: use the target type ip, or make the Service a NodePort

  - let:
      entries: object.?spec.?tls.orValue([])
      secrets: entries.filter(e, e.?secretName.orValue('') != '' && size(e.?hosts.orValue([])) == 0)
      hosts: entries.filter(e, e.?secretName.orValue('') == '' && size(e.?hosts.orValue([])) > 0)
    when: >-
      size(entries) == 2 && size(secrets) == 1 && size(hosts) == 1 && size(rules) > 0
      && rules.all(r, r.?host.orValue('') in hosts[0].hosts) && !_hasPatch(object)
    at: secrets[0].secretName
    objectsTo: "'tls'"
    message: a stray dash parts this Secret from its hosts, which get the controller's default certificate
    labels:
      - {at: "hosts[0].hosts", text: an entry with no Secret}
    help: join the two entries of tls into one

note:
  title: An Ingress that is not served
  url: https://github.com/kubernetes/ingress-nginx/blob/main/internal/ingress/inspector/inspector.go
  what: >-
    With no class, the Ingress gets no address and its host answers 404. A regular expression under Prefix or Exact is
    refused with "path cannot be used with pathType Prefix". An ALB in instance mode gets no target group for a
    ClusterIP Service. Hosts that are parted from their Secret get a self-signed certificate.
  why: >-
    The API server checks only the form of an Ingress, and each controller has demands of its own. The missing class
    needs --complete or a cluster, and is reported only where all classes are ingress-nginx's. The path is not reported
    if the scan shows an older controller, or strict-validate-path-type turned off.
  versions: All. ingress-nginx checks paths by default from 1.12.
  fix: >-
    Name the class. Use pathType ImplementationSpecific for a regular expression. Use the target type ip, or a NodePort
    Service. Put hosts and secretName in one entry.
  sources:
    - https://github.com/kubernetes/ingress-nginx/blob/main/internal/ingress/inspector/inspector.go
    - https://github.com/kubernetes/ingress-nginx/blob/main/internal/ingress/inspector/rules.go

examples:
  - name: a regular expression as a prefix
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: api
        annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1}
      spec:
        ingressClassName: nginx
        rules:
          - http:
              paths:
                - path: /api/(.*)
                  pathType: Prefix  # <- warning: refuses a regular expression with pathType Prefix
                  backend: {service: {name: api, port: {number: 80}}}
  - name: the type for such a path
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: api
        annotations: {nginx.ingress.kubernetes.io/rewrite-target: /$1}
      spec:
        ingressClassName: nginx
        rules:
          - http:
              paths:
                - path: /api/(.*)
                  pathType: ImplementationSpecific
                  backend: {service: {name: api, port: {number: 80}}}
  - name: no class, and one dash too many
    complete: true
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: IngressClass
      metadata: {name: nginx}
      spec: {controller: k8s.io/ingress-nginx}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: shop}
      spec:  # <- warning: has no class and none is the default
        tls:
          - hosts: [shop.example.com]
          - secretName: shop-tls  # <- warning: a stray dash
        rules: [{host: shop.example.com}]
  - name: instance mode without a node port
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: shop}
      spec: {ports: [{port: 80}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: shop
        annotations: {alb.ingress.kubernetes.io/target-type: instance}
      spec:
        ingressClassName: alb
        defaultBackend:
          service: {name: shop, port: {number: 80}}  # <- warning: needs a node port and Service shop has none
