id: load-balancer-no-drain
summary: Pods behind a load balancer exit before it has stopped sending to them
severity: warning
target: podSpec
once: true
each:
  service: "object.kind in ['Job', 'CronJob', 'PodTemplate'] ? [] : selecting('Service')"
let:
  noticesLate: isLoadBalancer(service) && (hasLocalPolicy(service) || directToPods(service))
  hasHook: longRunningContainers.exists(c, c.?lifecycle.?preStop.hasValue())
  delaysOwnExit: >-
    longRunningContainers.exists(c, (commandLine(c) + c.?env.orValue([]).map(e, e.?name.orValue('')))
    .exists(text, string(text).lowerAscii().matches('grace|drain|shutdown')))
  hook: "kubeVersion.below('1.30') ? 'hook that runs `sleep`' : '`sleep: {seconds: N}`'"
  directAnnotation: >-
    annotation(service, 'service.beta.kubernetes.io/aws-load-balancer-type') == 'nlb-ip'
    ? 'service.beta.kubernetes.io/aws-load-balancer-type'
    : 'service.beta.kubernetes.io/aws-load-balancer-nlb-target-type'
  needsNewerProxy: "!directToPods(service) && kubeProxyVersion.below('1.26')"
when: noticesLate && !hasHook && !delaysOwnExit
at: podSpec.containers[0]
objectsTo: "[]"
message: >-
  the load balancer of Service {{ nameOf(service) }} keeps sending to a pod that has already exited, so each rollout
  can drop requests
label: no preStop delay
labels:
  - at: service.spec.externalTrafficPolicy
    text: the load balancer waits for health checks to fail
    when: "!directToPods(service)"
  - at: service.metadata.annotations[directAnnotation]
    text: the load balancer sends straight to pods
    when: directToPods(service)
help: >-
  add a preStop {{ hook }} for longer than the load balancer's check interval times its failure threshold, and keep
  terminationGracePeriodSeconds above that{{ needsNewerProxy ? '; it helps once kube-proxy is 1.26 or later' : '' }}

note:
  title: Connection draining for Service type LoadBalancer
  credit: Tsubasa Nagasawa, article; the link leads upstream
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
  what: Some requests fail each time a pod is replaced, for anything from seconds to minutes.
  why: >-
    Kubernetes sends SIGTERM without waiting for anyone to stop using the pod. Under the Cluster policy that matters
    little, as kube-proxy soon picks another. A load balancer that is Local, or that targets pod addresses, must find
    out for itself, through failed health checks or a deregistration, and goes on sending until then. The rule takes
    any preStop hook as a delay, and also any argument or variable name with grace, drain or shutdown in it.
  versions: All. Under Local, a delay has an effect only from kube-proxy 1.26. The `sleep` action needs 1.30.
  fix: >-
    Keep the process serving until the load balancer has let go: sleep in a preStop hook for longer than the health
    check's interval times its failure threshold. terminationGracePeriodSeconds must cover that sleep and the
    program's own shutdown.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
    - https://github.com/kubernetes/kubernetes/issues/73362

examples:
  - name: the pod exits at once
    podSpec: &reported |
      containers:
        - name: web  # <- warning: load balancer of Service web keeps sending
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
