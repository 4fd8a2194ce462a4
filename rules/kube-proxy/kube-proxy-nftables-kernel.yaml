id: kube-proxy-nftables-kernel
summary: kube-proxy's nftables mode needs kernel 5.13 or later
severity:
  info: targetVersion.below('1.33')
  error: otherwise
target: object
kinds: [Node]
preflight: breaks
let:
  checkIsSkipped: >-
    kubeProxies.exists(c, c.?env.orValue([]).exists(e,
    e.?name.orValue('') == 'KUBE_PROXY_NFTABLES_SKIP_KERNEL_VERSION_CHECK' && e.?value.orValue('') != ''))
  settingsAreVisible: listable('ConfigMap') && listable('DaemonSet') && listable('Pod')
  isWindows: object.?status.?nodeInfo.?operatingSystem.orValue('') == 'windows'
when: size(nftablesSettings) > 0 && nodeKernel.below('5.13') && !isWindows && !checkIsSkipped && settingsAreVisible
at: object.status.nodeInfo.kernelVersion
objectsTo: "[]"
message: >-
  from 1.33, kube-proxy in nftables mode refuses to start on kernel {{ nodeKernel.release() }}, which leaves the node
  with no Service routing (it needs 5.13)
labels:
  - {at: "nftablesSettings[0]", text: nftables mode is chosen here}
help: move to a node image with kernel 5.13 or later, or set the mode to iptables

note:
  title: The kernel that kube-proxy's nftables mode needs
  fieldNotes:
    - heading: "KEP-5343: Updates to kube-proxy backend"
      date: 2025-05-27
      otherSubject: true
    - heading: "[Kubernetes 1.30] kube-proxy の nftables モード"
  url: https://github.com/kubernetes/kubernetes/pull/130401
  what: >-
    kube-proxy exits at start, and pods on the node reach no Service. A cluster on 1.32 or older may work today and
    fail only when it is upgraded, so there the finding is an info.
  why: >-
    The rules that kube-proxy writes can crash an `nft` older than 1.0.1 on the host. It uses the kernel's version as a
    stand-in for that of `nft`, and demands 5.13. Until 1.33 a mistake turned this check around, so old kernels passed.
    The rule is silent if the scan shows another mode as well, or if kube-proxy is given
    KUBE_PROXY_NFTABLES_SKIP_KERNEL_VERSION_CHECK.
  versions: Kernels below 5.13, such as Amazon Linux 2's 5.4 and 5.10 and RHEL 8's 4.18. RHEL 9 has 5.14.
  fix: Replace the nodes with ones that have a newer kernel, or go back to iptables mode.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/130401
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5343-nftables-to-default

examples:
  - name: nftables on kernel 5.10
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kube-proxy}
      data:
        config.conf: |
          apiVersion: kubeproxy.config.k8s.io/v1alpha1
          kind: KubeProxyConfiguration
          mode: nftables
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kernelVersion: 5.10.234-225.921.amzn2.x86_64  # <- error: refuses to start on kernel 5.10
  - name: nftables on kernel 6.1
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kube-proxy}
      data:
        config.conf: |
          apiVersion: kubeproxy.config.k8s.io/v1alpha1
          kind: KubeProxyConfiguration
          mode: nftables
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kernelVersion: 6.1.132-147.221.amzn2023.x86_64
  - name: the mode by flag, and the bound
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers: [{name: kube-proxy, image: kube-proxy, args: [--proxy-mode=nftables]}]
      ---
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: a}, status: {nodeInfo: {kernelVersion: 5.12.19}}}  # <- error: kernel 5.12
        - {metadata: {name: b}, status: {nodeInfo: {kernelVersion: 5.13.0-52-generic}}}
        - {metadata: {name: c}, status: {nodeInfo: {kernelVersion: 5.4.0, operatingSystem: windows}}}
  - name: a config with no mode means iptables, so the modes are mixed
    server: skip
    manifest: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      ---
      apiVersion: v1
      kind: List
      items:
        - {apiVersion: v1, kind: Node, metadata: {name: old}, status: {nodeInfo: {kernelVersion: 5.4.0-1103-aws}}}
        - apiVersion: v1
          kind: Pod
          metadata: {name: kube-proxy}
          spec:
            containers: [{name: kube-proxy, image: kube-proxy, args: [--proxy-mode=nftables]}]
  - name: the check is turned off
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - name: kube-proxy
            image: kube-proxy
            args: [--proxy-mode=nftables]
            env: [{name: KUBE_PROXY_NFTABLES_SKIP_KERNEL_VERSION_CHECK, value: "1"}]
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: old}
      status: {nodeInfo: {kernelVersion: 4.18.0-553.el8_10.x86_64}}
  - name: the mode is not visible
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: old}
      status: {nodeInfo: {kernelVersion: 4.18.0-553.el8_10.x86_64}}
  - name: before 1.33 it still starts
    kubeVersion: "1.32"
    server: skip
    manifest: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      mode: nftables
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: old}
      status: {nodeInfo: {kernelVersion: 5.4.0-1103-aws}}  # <- info: from 1.33
