id: kube-proxy-ipvs-deprecated
summary: kube-proxy's IPVS mode is deprecated since 1.35
severity: warning
target: object
kinds: [KubeProxyConfiguration, DaemonSet, Pod]
preflight: advice
let:
  deprecatedOn: serverVersions.filter(v, v.atLeast('1.35'))
  applies: size(deprecatedOn) > 0 || size(serverVersions) == 0
arms:
  - when: applies && object.kind == 'KubeProxyConfiguration' && object.?mode.orValue('') == 'ipvs'
    at: object.mode
  - each: {proxy: kubeProxiesOf(object)}
    when: applies && setsModeByFlag(proxy) && modeFlagValue(proxy) == 'ipvs'
    at: modeFlagItem(proxy)
message: >-
  IPVS mode is deprecated since 1.35, and kube-proxy will exit at start once the mode is off by default, which is
  planned for 1.40
help: move to nftables mode (kernel 5.13 or later) or to iptables mode

note:
  title: The deprecation of kube-proxy's IPVS mode
  fieldNotes:
    - heading: "KEP-5343: Updates to kube-proxy backend"
      date: 2025-05-27
      otherSubject: true
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5495-deprecate-ipvs-mode-in-kube-proxy
  what: >-
    IPVS mode still runs, but upstream has stopped looking after it. A later upgrade will leave you with a kube-proxy
    that does not start.
  why: >-
    The mode is being put behind the feature gate KubeProxyIPVS, and kube-proxy exits if it is asked for IPVS while
    the gate is off. Only the mode counts: kubeadm prints an `ipvs:` section into every config, and --proxy-mode has
    no effect beside --config.
  versions: >-
    Deprecated in 1.35. The gate exists from 1.37. Upstream plans to turn it off by default in 1.40 and to remove the
    mode in 1.43. The rule also reports when no version is given.
  fix: >-
    Set the mode to nftables if every node has kernel 5.13 or later, and to iptables otherwise. This changes how all
    Service traffic is routed, so try it on a few nodes first.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/134539
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/5495-deprecate-ipvs-mode-in-kube-proxy

examples:
  - name: IPVS in kubeadm's ConfigMap
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kube-proxy}
      data:
        config.conf: |
          apiVersion: kubeproxy.config.k8s.io/v1alpha1
          kind: KubeProxyConfiguration
          mode: ipvs  # <- warning: deprecated since 1.35
  - name: nftables, with the section that kubeadm always prints
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kube-proxy}
      data:
        config.conf: |
          apiVersion: kubeproxy.config.k8s.io/v1alpha1
          kind: KubeProxyConfiguration
          mode: nftables
          ipvs: {strictARP: false}
  - name: the flag counts unless there is a config file
    kubeVersion: "1.34"
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: proxies}
      spec:
        containers:
          - name: by-flag
            image: registry.k8s.io/kube-proxy:v1.34.1
            args:
              - --config-sync-period=5m
              - --proxy-mode=ipvs  # <- warning: deprecated since 1.35
          - name: by-config
            image: registry.k8s.io/kube-proxy:v1.34.1
            args: [--proxy-mode=ipvs, --config, /etc/kube-proxy.yaml]
  - name: not deprecated yet
    kubeVersion: "1.34"
    server: skip
    manifest: |
      apiVersion: kubeproxy.config.k8s.io/v1alpha1
      kind: KubeProxyConfiguration
      mode: ipvs
