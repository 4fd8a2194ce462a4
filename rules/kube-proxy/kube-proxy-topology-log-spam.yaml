id: kube-proxy-topology-log-spam
summary: kube-proxy 1.33 floods its log about Services that have no endpoints
severity: warning
target: container
kinds: [DaemonSet, Pod]
fragments: true
data:
  ranges:
    - {from: "1.33.0", fixed: "1.33.6"}
let:
  hits: affected(versionIfKubeProxy, ranges)
  mountedNames: >-
    podSpec.?volumes.orValue([]).map(volume, [volume] + volume.?projected.?sources.orValue([])).flatten()
    .map(source, [?source.?configMap.?name]).flatten()
  mounted: mountedNames.map(name, named('ConfigMap', name)).flatten()
  verboseConfigs: >-
    proxyConfigs.filter(config, intOrZero(config.?logging.?verbosity) >= 2 && holder(config) in mounted)
  levelFlag: flagValue(container, ['--v', '-v'])
  verbose: "levelFlag == '' ? size(verboseConfigs) > 0 : levelFlag.matches('^[0-9]{1,9}$') && int(levelFlag) >= 2"
when: size(hits) > 0 && verbose
at: container.image
objectsTo: _imageWithoutTag(container)
message: >-
  at this verbosity kube-proxy {{ versionIfKubeProxy }} logs "Ignoring same-zone topology hints" on every sync for each
  Service with no endpoints (fixed in {{ hits[0].fixed }})
labels:
  - at: verboseConfigs[0].logging.verbosity
    text: the line is logged from level 2
    when: levelFlag == ''
help: >-
  update kube-proxy to {{ hits[0].fixed }} or later, unless your vendor has backported the fix, or lower its
  verbosity to 1

note:
  title: kube-proxy wrongly logs "Ignoring same-zone topology hints"
  fieldNotes:
    - heading: 'kube-proxy incorrectly logs "Ignoring same-zone topology hints" when there are no endpoints'
      date: 2025-07-03
  url: https://github.com/kubernetes/kubernetes/issues/132678
  what: >-
    Even a small cluster that uses no topology hints can write thousands of these lines a minute, and you pay to
    ingest them.
  why: >-
    kube-proxy prints the line for any Service without endpoints, such as one scaled to zero, and repeats it on each
    node at each sync. It appears from verbosity 2, which is what EKS sets; kubeadm stays at 0. The rule reads the --v
    flag, or else logging.verbosity in a config that the pod mounts.
  versions: >-
    kube-proxy 1.33.0 to 1.33.5. A Service whose endpoints exist but are all unready goes on causing the line until
    1.36.0; this rule does not report that.
  fix: Move kube-proxy to 1.33.6 or later, or run it with --v=1.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/132678
    - https://github.com/kubernetes/kubernetes/pull/133527
    - https://github.com/kubernetes/kubernetes/pull/136743

examples:
  - name: verbosity 2, as on EKS
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - name: kube-proxy
            image: registry.k8s.io/kube-proxy:v1.33.0  # <- warning: kube-proxy 1.33.0 logs
            command: [kube-proxy, --v=2]
  - name: verbosity 1
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - name: kube-proxy
            image: registry.k8s.io/kube-proxy:v1.33.0
            command: [kube-proxy, --v=1]
  - name: the bounds, and ways to write the flag
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: proxies}
      spec:
        containers:
          - {name: a, image: "kube-proxy:v1.32.9", args: [--v=2]}
          - {name: b, image: "kube-proxy:v1.33.5", args: [-v, "10"]}  # <- warning: fixed in 1.33.6
          - {name: c, image: "kube-proxy:v1.33.5", command: [sh, -c, "exec kube-proxy -v=2 2>&1"]}  # <- warning
          - {name: d, image: "kube-proxy:v1.33.5", args: [--v=4, --v=0]}
          - {name: e, image: "kube-proxy:v1.33.5", args: [--v=$(LEVEL)]}
          - {name: f, image: "kube-proxy:v1.33.5", args: [--vmodule=proxier=4]}
          - {name: g, image: "kube-proxy:v1.33.6", args: [--v=2]}
  - name: a mounted config counts where there is no flag
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kube-proxy}
      data:
        config.conf: |
          apiVersion: kubeproxy.config.k8s.io/v1alpha1
          kind: KubeProxyConfiguration
          logging: {verbosity: 2}
      ---
      apiVersion: v1
      kind: PodList
      items:
        - metadata: {name: mounts-it}
          spec:
            volumes: [{name: config, configMap: {name: kube-proxy}}]
            containers:
              - {name: no-flag, image: "kube-proxy:v1.33.2"}  # <- warning
              - {name: flag-wins, image: "kube-proxy:v1.33.2", args: [--v=1]}
        - metadata: {name: mounts-another}
          spec:
            volumes: [{name: config, configMap: {name: quiet}}]
            containers: [{name: no-flag, image: "kube-proxy:v1.33.2"}]
