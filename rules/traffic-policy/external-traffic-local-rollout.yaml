id: external-traffic-local-rollout
summary: Before 1.26, kube-proxy drops a Local load balancer's traffic whenever a node's last pod terminates
severity: warning
target: object
kinds: [Service]
let:
  gateIsOn: >-
    kubeProxies.exists(c, mayEnableGate(c, 'ProxyTerminatingEndpoints'))
    || proxyConfigs.exists(config, config.?featureGates.?ProxyTerminatingEndpoints.orValue(false) == true)
  dropsTraffic: kubeProxyVersion.below('1.22') || kubeProxyVersion.below('1.26') && !gateIsOn
when: pollsNodes(object) && dropsTraffic
at: object.spec.externalTrafficPolicy
message: >-
  every rollout and node drain loses connections, because kube-proxy {{ kubeProxyVersion }} drops a node's traffic as
  soon as its last pod starts to terminate (fixed in 1.26)
label: each node forwards only to its own pods
help: >-
  upgrade kube-proxy to 1.26 or later and add a preStop delay; until then use Cluster, which hides the client's
  address, or keep two ready pods on each node

note:
  title: Improvements to externalTrafficPolicy=Local in kube-proxy
  fieldNotes:
    - heading: kube-proxy の externalTrafficPolicy=Local の改善
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
  what: >-
    Clients see timeouts during rollouts, scale-in and node drains, although other pods are ready. In one report on
    AWS this lasted up to 90 seconds.
  why: >-
    Under Local, the load balancer polls each node to learn whether it has a pod, and needs several failed polls to
    give up on one. An old kube-proxy does not wait for that: once the node's last pod is terminating, it discards what
    arrives. A preStop sleep cannot bridge the gap, since the pod has already left the node's rules. From 1.26,
    kube-proxy falls back on terminating pods.
  versions: >-
    kube-proxy 1.25 and older. In 1.22 to 1.25 the alpha gate ProxyTerminatingEndpoints turns the fix on. The version
    is that of the oldest kube-proxy image in the scan, or else the server's. --upgrade-to does not silence the rule,
    because the drains of that upgrade still run on the old kube-proxy.
  fix: >-
    Upgrade kube-proxy, then give the pods a preStop delay (see load-balancer-no-drain). If you cannot upgrade yet,
    switch to `externalTrafficPolicy: Cluster` at the price of the client's source address, or make sure that no node
    ever loses its last ready pod.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
    - https://github.com/kubernetes/kubernetes/issues/85643
    - https://github.com/kubernetes/kubernetes/issues/73362

examples:
  - name: Local on 1.25
    kubeVersion: "1.25.16"
    manifest: &reported |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local  # <- warning: kube-proxy 1.25.16 drops a node's traffic
        ports: [{port: 80}]
  - name: the same Service on 1.26
    kubeVersion: "1.26.0"
    manifest: &silent |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local
        ports: [{port: 80}]
  - name: the upgrade itself drains nodes
    kubeVersion: "1.25.16"
    upgradeTo: "1.26"
    manifest: *reported
  - name: no version is known
    manifest: *silent
  - name: the oldest kube-proxy decides, and before 1.22 there is no gate
    kubeVersion: "1.27"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local  # <- warning: kube-proxy 1.21.14
        ports: [{port: 80}]
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - {name: new, image: "registry.k8s.io/kube-proxy:v1.27.3"}
          - name: old
            image: registry.k8s.io/kube-proxy:v1.21.14
            args: [--feature-gates=ProxyTerminatingEndpoints=true]
  - name: the gate is on by flag
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - name: kube-proxy
            image: registry.k8s.io/kube-proxy:v1.22.0
            command: [sh, -c, 'kube-proxy --feature-gates "TopologyAwareHints=true,ProxyTerminatingEndpoints=true"']
  - name: the gate is on in the config
    kubeVersion: "1.25"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kube-proxy}
      data:
        config.conf: |
          apiVersion: kubeproxy.config.k8s.io/v1alpha1
          kind: KubeProxyConfiguration
          featureGates: {ProxyTerminatingEndpoints: true}
  - name: Services that do not depend on node health checks
    kubeVersion: "1.25"
    manifest: |
      apiVersion: v1
      kind: ServiceList
      items:
        - metadata: {name: any-node}
          spec: {type: LoadBalancer, externalTrafficPolicy: Cluster, ports: [{port: 80}]}
        - metadata: {name: node-port}
          spec: {type: NodePort, externalTrafficPolicy: Local, ports: [{port: 443}]}
        - metadata:
            name: ip-targets
            annotations: {service.beta.kubernetes.io/aws-load-balancer-nlb-target-type: ip}
          spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 443}]}
