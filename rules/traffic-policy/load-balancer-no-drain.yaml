id: load-balancer-no-drain
summary: Pods behind a load balancer exit before it has stopped sending to them
severity:
  info: runsOnePod
  warning: otherwise
target: podSpec
once: true
data:
  albTargetType: alb.ingress.kubernetes.io/target-type
  neg: cloud.google.com/neg
  # Ingress controllers that run in the cluster and follow its endpoints at once, whatever is annotated for a cloud's.
  proxyClasses: nginx|traefik|haproxy|kong|istio|contour|cilium|tailscale
  shellPrefix: '^(\S*/)?(ba|da|a)?sh( -\w+)+ '
  stopCommands:
    - '^(\S*/)?(p?kill|killall)\s'
    - '^(\S*/)?(nginx|openresty) .*-s (quit|stop)\b'
    - '^(\S*/)?(apache2?ctl|httpd) (-k )?(graceful-)?stop$'
    - '^(true|exit( \d+)?)?$'
each:
  service: "!isRolledOut ? [] : hasIngress ? services : services.filter(s, mayBeExposedAlone(s))"
let:
  services: selecting('Service')
  hasIngress: size(inNamespace('Ingress')) > 0
  # A quick test that rules out most Services. `+ ''` keeps a placeholder in one from hiding the others.
  mayBeExposedAlone(s): >-
    s.?spec.?type.orValue('') + '' == 'LoadBalancer' || s.?metadata.?annotations[?neg].hasValue()
    || isPlaceholder(s.?metadata.?annotations.orValue(''))
  # Recreate leaves a gap that no hook closes.
  isRolledOut: >-
    !(object.kind in ['Job', 'CronJob', 'PodTemplate']) && !textOrEmpty(object.?spec.?strategy.?type).startsWith('Recreate')
  runsOnePod: >-
    object.kind == 'Pod' ? size(object.?metadata.?ownerReferences.orValue([])) == 0
    : object.kind != 'DaemonSet' && object.?spec.?replicas.orValue(1) in [0, 1] && size(autoscalersOf(object)) == 0

  # The Service's ports on which a load balancer sends to a pod until it notices that the pod is gone.
  ports: service.?spec.?ports.orValue([])
  isExposedWhole: isLoadBalancer(service) && (hasLocalPolicy(service) || directToPods(service))
  exposedPorts: ports.filter(port, isExposedWhole || string(port.?port.orValue(0)) in negPorts || isBackend(port))
  isBackend(port): string(port.?port.orValue(0)) in backendPorts || port.?name.orValue('?') in backendPorts
  negSettings: parseJson(annotation(service, neg)).orValue({})
  negPorts: "type(negSettings.?exposed_ports.orValue({})) == map ? negSettings.?exposed_ports.orValue({}) : {}"
  # The Service's annotation beats the Ingress's. GKE may put {"ingress": true} on a Service that no Ingress uses.
  targetsPods(ingress): >-
    service.?metadata.?annotations[?albTargetType].orValue(annotation(ingress, albTargetType)) == 'ip'
    || negSettings.?ingress.orValue(false) == true
  classOf(ingress): ingress.?spec.?ingressClassName.orValue(annotation(ingress, 'kubernetes.io/ingress.class'))
  ingresses: >-
    (withField('Ingress', 'spec.rules[*].http.paths[*].backend.service.name', nameOf(service))
     + withField('Ingress', 'spec.defaultBackend.service.name', nameOf(service))
     + withField('Ingress', 'spec.rules[*].http.paths[*].backend.service.port.name', 'use-annotation')
     + withField('Ingress', 'spec.defaultBackend.service.port.name', 'use-annotation'))
    .filter(ingress, targetsPods(ingress) && !classOf(ingress).matches(proxyClasses) && size(portsUsedBy(ingress)) > 0)
  backendPorts: ingresses.map(ingress, portsUsedBy(ingress)).flatten()
  backendsOf(ingress): >-
    [?ingress.spec.?defaultBackend.?service] + ingress.spec.?rules.orValue([]).map(rule,
      rule.?http.?paths.orValue([]).map(path, [?path.?backend.?service]).flatten()).flatten()
  # An ALB's backend with the port use-annotation names no Service but an action, which may forward to Services.
  portsUsedBy(ingress): >-
    backendsOf(ingress).map(backend, backend.?port.?name.orValue('') == 'use-annotation'
      ? targetGroupsOf(ingress, backend.?name.orValue(''))
        .filter(group, group.?serviceName.orValue('') == nameOf(service)).map(group, string(group.?servicePort.orValue('')))
      : backend.?name.orValue('') == nameOf(service) ? [string(backend.?port.?number.or(backend.?port.?name).orValue(''))] : [])
    .flatten()
  targetGroupsOf(ingress, action): >-
    listOrEmpty(parseJson(annotation(ingress, 'alb.ingress.kubernetes.io/actions.' + action)).?forwardConfig.?targetGroups)

  # A placeholder matches only its own text here, so that it cannot hide the finding.
  serves(c, port): >-
    c.?ports.orValue([]).exists(own, own.?protocol.orValue('TCP').upperAscii() == port.?protocol.orValue('TCP').upperAscii()
      && string(port.?targetPort.or(port.?port).orValue(0)).lowerAscii()
        in [string(own.?containerPort.orValue(-1)).lowerAscii(), own.?name.orValue('?').lowerAscii()])
  servers: longRunningContainers.filter(c, exposedPorts.exists(port, serves(c, port)))
  onlyStops(script): >-
    !script.contains('sleep') && script.substring(size(script.find(shellPrefix))).findAll('[^;&|\\n]+')
    .all(command, stopCommands.exists(pattern, command.replace('exec ', '').trim().matches(pattern)))
  delays(c): >-
    c.?lifecycle.?preStop.?httpGet.hasValue() || c.?lifecycle.?preStop.?sleep.?seconds.orValue(0) != 0
    || !onlyStops(c.?lifecycle.?preStop.?exec.?command.orValue([]).join(' '))
    || (commandLine(c) + c.?env.orValue([]).map(e, e.?name.orValue('')))
      .exists(text, string(text).lowerAscii().matches('grace|drain|shutdown'))
  # A sidecar is stopped only after the regular containers, so their delay is its delay too.
  exitAtOnce: >-
    size(servers) > 0 ? servers.filter(c, !delays(c) && !(isSidecar(c) && podSpec.containers.exists(main, delays(main))))
    : longRunningContainers.exists(c, delays(c)) ? [] : longRunningContainers

  owner: "!isExposedWhole && size(ingresses) > 0 ? 'Ingress ' + nameOf(ingresses[0]) : 'Service ' + nameOf(service)"
  hook: "kubeVersion.below('1.30') ? 'hook that runs `sleep`' : '`sleep: {seconds: N}`'"
  directAnnotation: >-
    !isExposedWhole ? (annotation(service, albTargetType) == 'ip' ? albTargetType : neg)
    : annotation(service, 'service.beta.kubernetes.io/aws-load-balancer-type') == 'nlb-ip'
    ? 'service.beta.kubernetes.io/aws-load-balancer-type'
    : 'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type'
when: (isExposedWhole || size(negPorts) > 0 || size(ingresses) > 0) && size(exitAtOnce) > 0
at: exitAtOnce[0]
message: >-
  the load balancer of {{ owner }} keeps sending to a pod that has already exited, so each rollout can drop requests
label: "{{ exitAtOnce[0].?lifecycle.?preStop.hasValue() ? 'its preStop hook does not wait' : 'no preStop delay' }}"
labels:
  - at: service.spec.externalTrafficPolicy
    text: the load balancer waits for health checks to fail
    when: pollsNodes(service)
  - at: ["service.metadata.annotations[directAnnotation]", "ingresses[0].metadata.annotations[albTargetType]"]
    text: the load balancer sends straight to pods
    when: "!pollsNodes(service)"
objectsTo: "[]"
help: >-
  add a preStop {{ hook }} for longer than {{ pollsNodes(service)
  ? "the load balancer's check interval times its failure threshold" : 'the load balancer takes to deregister a pod' }},
  and keep terminationGracePeriodSeconds above that{{
  pollsNodes(service) && kubeProxyVersion.below('1.26') ? '; it helps once kube-proxy is 1.26 or later' : '' }}

note:
  title: Connection draining for Service type LoadBalancer
  fieldNotes:
    - heading: Connection draining for Service type LoadBalancer
    - heading: Pod Termination Gate
      date: 2025-03-27
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
  what: Some requests fail each time a pod is replaced, for anything from seconds to minutes.
  why: >-
    Kubernetes sends SIGTERM without waiting for anyone to stop using the pod. Under the Cluster policy that matters
    little, as kube-proxy soon picks another. A load balancer that is Local, or that targets pod addresses, must find
    out for itself, through failed health checks or a deregistration, and goes on sending until then. Pod addresses are
    the targets of an AWS load balancer with the target type ip, for a Service or an Ingress, and of a GKE network
    endpoint group. The delay must be in the container that declares the Service's target port, or in any if none does.
    The rule takes a preStop hook as a delay unless it only stops the server, and also any argument or variable name
    with grace, drain or shutdown in it. A single pod gives an info, and the strategy Recreate, which has a gap anyway,
    gives nothing.
  versions: >-
    All. Under Local, a delay has an effect only from kube-proxy 1.26. The `sleep` action needs 1.30. Observed on a 1.34
    node under Local: requests failed within a second of the pod's deletion. With a sleep, the node's health check
    failed at once while the pod served on. Cloud load balancers were not tried.
  fix: >-
    Keep the process serving until the load balancer has let go: sleep in a preStop hook for longer than the health
    check's interval times its failure threshold, or than a deregistration takes. terminationGracePeriodSeconds must
    cover that sleep and the program's own shutdown.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
    - https://github.com/kubernetes/kubernetes/issues/73362

examples:
  - name: the pod exits at once
    podSpec: &reported |
      containers:
        - name: web  # <- info: load balancer of Service web keeps sending
          image: example.com/web:1.0
    manifest: &local |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local
        selector: {app: example}
        ports: [{port: 80}]
  - name: the pod outlasts the health checks
    podSpec: |
      terminationGracePeriodSeconds: 60
      containers:
        - name: web
          image: example.com/web:1.0
          lifecycle:
            preStop:
              sleep: {seconds: 40}
    manifest: *local
  - name: two load balancers that target pods give one finding
    podSpec: *reported
    manifest: |
      apiVersion: v1
      kind: ServiceList
      items:
        - metadata:
            name: web
            annotations: {service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip}
          spec: {type: LoadBalancer, selector: {app: example}, ports: [{port: 80}]}
        - metadata:
            name: web-internal
            annotations: {service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip}
          spec: {type: LoadBalancer, selector: {app: example}, ports: [{port: 80}]}
  - name: a sidecar has the hook
    podSpec: |
      initContainers:
        - name: proxy
          image: example.com/proxy:1.0
          restartPolicy: Always
          lifecycle: {preStop: {exec: {command: [sleep, "20"]}}}
    manifest: *local
  - name: the program waits, by flag
    container: |
      args: [--shutdown-delay=20s]
    manifest: *local
  - name: the program waits, by variable
    container: |
      env: [{name: DRAIN_SECONDS, value: "20"}]
    manifest: *local
  - name: the Cluster policy, and a Service that selects nothing
    container: |
      ports: [{containerPort: 80}]
    manifest: |
      apiVersion: v1
      kind: ServiceList
      items:
        - metadata: {name: any-node}
          spec: {type: LoadBalancer, selector: {app: example}, ports: [{port: 80}]}
        - metadata: {name: no-selector}
          spec: {type: LoadBalancer, externalTrafficPolicy: Local, selector: {}, ports: [{port: 80}]}
  - name: a Job is not rolled out
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: report}
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, selector: {app: report}, ports: [{port: 80}]}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: report}
      spec:
        template:
          metadata: {labels: {app: report}}
          spec:
            restartPolicy: Never
            containers: [{name: report, image: "example.com/report:1.0"}]
  - name: several replicas behind an ALB, on one of the Service's ports
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 3
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers:
              - {name: exporter, image: "example.com/exporter:1.0", ports: [{containerPort: 9100}]}
              - {name: logs, image: "example.com/logs:1.0", lifecycle: {preStop: {sleep: {seconds: 20}}}}
              - name: web  # <- warning: load balancer of Ingress shop keeps sending
                image: example.com/web:1.0
                ports: [{name: http, containerPort: 8080}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{name: web, port: 80, targetPort: http}, {name: metrics, port: 9100}]
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: shop
        annotations: {alb.ingress.kubernetes.io/target-type: ip}
      spec:
        rules:
          - http:
              paths:
                - {path: /, pathType: Prefix, backend: {service: {name: web, port: {name: web}}}}
  - name: an ALB action that forwards to the Service
    podSpec: |
      containers:
        - name: web  # <- info: load balancer of Ingress shop keeps sending
          image: example.com/web:1.0
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: example}, ports: [{port: 80}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: shop
        annotations:
          alb.ingress.kubernetes.io/target-type: ip
          alb.ingress.kubernetes.io/actions.split: >
            {"type": "forward", "forwardConfig": {"targetGroups": [{"serviceName": "web", "servicePort": 80}]}}
      spec: {defaultBackend: {service: {name: split, port: {name: use-annotation}}}}
  - name: an ALB action that has the Service's name, but only redirects
    podSpec: |
      containers: [{name: web, image: "example.com/web:1.0"}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: example}, ports: [{port: 80}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata:
        name: shop
        annotations:
          alb.ingress.kubernetes.io/target-type: ip
          alb.ingress.kubernetes.io/actions.web: '{"type": "redirect", "redirectConfig": {"port": "443"}}'
      spec: {defaultBackend: {service: {name: web, port: {name: use-annotation}}}}
  - name: a network endpoint group that needs no Ingress
    podSpec: *reported
    manifest: |
      apiVersion: v1
      kind: Service
      metadata:
        name: web
        annotations: {cloud.google.com/neg: '{"exposed_ports": {"80": {}}}'}
      spec: {selector: {app: example}, ports: [{port: 80}]}
  - name: annotations that send nothing straight to pods
    container: |
      ports: [{containerPort: 80}]
    manifest: |
      apiVersion: v1
      kind: ServiceList
      items:
        - metadata:
            name: behind-a-proxy
            annotations: {cloud.google.com/neg: '{"ingress": true}'}
          spec: {selector: {app: example}, ports: [{port: 80}]}
        - metadata:
            name: through-nodes
            annotations: {alb.ingress.kubernetes.io/target-type: instance}
          spec: {type: NodePort, selector: {app: example}, ports: [{port: 80}]}
        - metadata:
            name: no-ingress
            annotations: {alb.ingress.kubernetes.io/target-type: ip, cloud.google.com/neg: '{"ingress": true}'}
          spec: {selector: {app: example}, ports: [{port: 80}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: IngressList
      items:
        - metadata: {name: proxy}
          spec:
            ingressClassName: nginx
            defaultBackend: {service: {name: behind-a-proxy, port: {number: 80}}}
        - metadata:
            name: alb
            annotations: {alb.ingress.kubernetes.io/target-type: ip}
          spec:
            defaultBackend: {service: {name: through-nodes, port: {number: 80}}}
  - name: a hook that only stops the server
    podSpec: |
      containers:
        - name: web  # <- info
          image: example.com/web:1.0
          lifecycle:
            preStop:
              exec: {command: [/bin/sh, -c, "/usr/sbin/nginx -s quit; kill -TERM $(cat /run/php.pid) || true"]}
    manifest: *local
  - name: a hook that does more
    container: |
      lifecycle:
        preStop:
          exec: {command: [/bin/sh, -c, "/wait-for-idle && nginx -s quit"]}
    manifest: *local
  - name: a sidecar serves the port, and outlives the container that sleeps
    podSpec: |
      initContainers:
        - {name: proxy, image: "example.com/proxy:1.0", restartPolicy: Always, ports: [{containerPort: 80}]}
    container: |
      lifecycle: {preStop: {sleep: {seconds: 20}}}
    manifest: *local
  - name: Recreate has a gap anyway
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, selector: {app: web}, ports: [{port: 80}]}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        strategy: {type: Recreate}
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: web, image: "example.com/web:1.0"}]
