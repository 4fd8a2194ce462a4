id: external-traffic-local-upgrade
summary: A jump from kube-proxy 1.23 to 1.28 or later leaves iptables chains that later block a node's updates
severity: warning
target: object
kinds: [Service]
once: true
each: {server: serverVersions}
let:
  hasNodePorts: object.?spec.?type.orValue('') in ['LoadBalancer', 'NodePort']
  usesIpvs: >-
    kubeProxies.exists(c, modeFlagValue(c) == 'ipvs' || isPlaceholder(modeFlagValue(c)))
    || proxyConfigs.exists(config, config.?mode.orValue('') == 'ipvs')
when: hasLocalPolicy(object) && hasNodePorts && server.atLeast('1.28') && kubeProxyVersion.below('1.24') && !usesIpvs
at: object.spec.externalTrafficPolicy
message: >-
  taking kube-proxy from {{ kubeProxyVersion }} straight to {{ server }} leaves a chain behind that later stops the
  node's Service rules from updating; a step-by-step upgrade or new nodes avoid it
label: gets a KUBE-XLB chain on every node
help: >-
  run a kube-proxy of 1.24 to 1.27 on every node on the way, or replace or reboot the nodes after the jump; check a
  node with `iptables-save -t nat | grep KUBE-XLB`

note:
  title: kube-proxy 1.23 to 1.28+ direct upgrade may introduce latent failures
  fieldNotes:
    - heading: kube-proxy 1.23 → 1.28+ directly upgrade may introduce Latent failures
      date: 2025-06-25
  url: https://github.com/kubernetes/kubernetes/issues/132516
  what: >-
    The upgrade seems to succeed. Then, when a pod behind a Local Service is replaced (a month later in the report),
    `iptables-restore` starts to fail on every sync, and the node keeps routing all Services by outdated rules.
  why: >-
    Up to 1.23, kube-proxy writes a KUBE-XLB chain for each Local Service, NodePort included. 1.24 to 1.27 use another
    name and delete the old chains; 1.28 dropped that clean-up. A leftover chain still refers to the chains of single
    pods. From our reading of the source, that is why the new kube-proxy cannot delete them.
  versions: >-
    kube-proxy in iptables mode that goes from 1.23 or older directly to 1.28 or later, on a node that stays up. This
    includes a cluster already on 1.28 or later whose kube-proxy add-on was left behind: its next update is the jump.
    Upstream does not support such a jump, and no fix is known.
  fix: >-
    Move kube-proxy one minor version at a time, along with the control plane. After a jump, reboot or replace each
    node on which `iptables-save -t nat | grep KUBE-XLB` prints anything.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/132516
    - https://github.com/kubernetes/kubernetes/pull/118088

examples:
  - name: from 1.23 to 1.28 in one step
    kubeVersion: "1.23.17"
    upgradeTo: "1.28"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local  # <- warning: from 1.23.17 straight to 1.28
        ports: [{port: 80}]
  - name: 1.27 still cleans up
    kubeVersion: "1.23.17"
    upgradeTo: "1.27"
    manifest: &silent |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local
        ports: [{port: 80}]
  - name: 1.24 writes no such chain
    kubeVersion: "1.24.0"
    upgradeTo: "1.30"
    manifest: *silent
  - name: the add-on was left behind
    kubeVersion: "1.30"
    manifest: |
      apiVersion: v1
      kind: ServiceList
      items:
        - metadata: {name: node-port}
          spec: {type: NodePort, externalTrafficPolicy: Local, ports: [{port: 80}]}  # <- warning: straight to 1.30
        - metadata:
            name: direct-to-pods
            annotations: {service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip}
          spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}  # <- warning
        - metadata: {name: default-policy}
          spec: {type: LoadBalancer, ports: [{port: 80}]}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers: [{name: kube-proxy, image: "example.com/eks/kube-proxy:v1.23.17-minimal-eksbuild.2"}]
  - name: IPVS mode by flag
    kubeVersion: "1.30"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, externalTrafficPolicy: Local, ports: [{port: 80}]}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers: [{name: kube-proxy, image: "registry.k8s.io/kube-proxy:v1.23.17", args: [--proxy-mode, ipvs]}]
  - name: a mode that is filled in later could be IPVS
    kubeVersion: "1.28"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: api}
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 443}]}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: proxy}
      spec:
        containers: [{name: proxy, image: "kube-proxy:v1.22.17", args: ["--proxy-mode=${MODE}"]}]
  - name: IPVS mode in the config
    kubeVersion: "1.23"
    upgradeTo: "1.28"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: NodePort, externalTrafficPolicy: Local, ports: [{port: 80}]}
      ---
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      mode: ipvs
