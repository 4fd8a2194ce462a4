id: dns-ndots-default
summary: With the default ndots of 5, every outside name is first tried in the cluster's search domains
severity: info
target: podSpec
let:
  shortNames: namesBrokenByNdots(2)
when: usesClusterDns && size(ndotsOptions) == 0
at: podSpec.dnsConfig
message: with the default ndots of 5, looking up an outside name takes at least four times as many DNS queries
label: ndots is not set
objectsTo: "[]"
help: >-
  add `{name: ndots, value: "2"}` to dnsConfig.options{{
  size(shortNames) > 0 ? ', after you write in full the names that it could break: ' + shortNames.join(', ') : '' }}
fix:
  - when: size(shortNames) > 0
    refuse: with ndots 2, musl (Alpine) may no longer resolve {{ shortNames }}
  - append: podSpec.dnsConfig.options
    value: "{'name': 'ndots', 'value': '2'}"
    risk: on musl (Alpine), a short cluster name with two dots, such as kubernetes.default.svc, stops resolving

note:
  title: Kubernetes and name resolution
  fieldNotes:
    - heading: Kubernetes と名前解決
      url: https://zenn.dev/toversus/articles/d9faba80f68ea2
    - heading: クラスタ全体に Pod の DNS 設定を強制する方法
      date: 2025-01-21
  url: https://github.com/kubernetes/kubernetes/issues/127137
  what: >-
    A pod that looks up api.example.com asks under three or more search domains first, and those queries can only fail.
    On a busy cluster the waste shows as slow requests, a loaded CoreDNS and, at worst, a full conntrack table on the
    node.
  why: >-
    A pod's resolv.conf lists three cluster search domains, then those of the node, and sets ndots to 5. The resolver
    treats any name with fewer dots than that as relative, and asks for its A and AAAA records under each domain before
    it tries the name as written. Kubernetes has no cluster-wide setting for this and does not plan one, so each pod
    must choose. Any ndots entry, even "5", counts as a choice.
  versions: >-
    All. Windows pods and pods that use the node's resolver are not affected. Observed on a 1.34 node: 8 queries for
    the A and AAAA records of api.example.com, and 2 with ndots 2.
  fix: >-
    The article's first advice is a trailing dot on each outside host, as in "api.example.com.". The catch is that many
    clients and servers then fail to match the certificate or the Host header, and a host inside an SDK is out of reach.
    Otherwise set the ndots option to "2", in quotes: the API server refuses a number. The field notes go down to "1",
    which also helps names such as github.com. Check your short cluster names first. On musl (Alpine), "1" breaks
    service.namespace, and both values break kubernetes.default.svc; see dns-ndots-short-name.
    For a whole cluster, the field notes advise one Mutating Admission Policy on Pods in place of an edit to each
    workload. This project ships one as deploy/examples/pod-defaults.yaml. It adds ndots "2" to each new Pod that chose
    no ndots itself. Tell a scan of files about it in .pitfalls.yaml, with
    `podDefaults: {dnsConfig: {options: [{name: ndots, value: "2"}]}}`.
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/network/dns/dns.go

examples:
  - name: nothing is said about DNS
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop}
      spec:  # <- info: at least four times as many DNS queries
        containers:
          - {name: app, image: example.com/app:1.0}
  - name: ndots is lowered
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop}
      spec:
        dnsConfig:
          options:
            - {name: ndots, value: "2"}
        containers:
          - {name: app, image: example.com/app:1.0}
  - name: other options do not help
    podSpec: |
      dnsConfig:  # <- info: ndots of 5
        options:
          - name: single-request-reopen
  - name: cluster DNS on the host network, with a name that a lower ndots would break
    podSpec: |
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
      dnsConfig: {}  # <- info
    container: |
      command: [sh, -c, curl https://kubernetes.default.svc/version]
  - name: an explicit 5 is a choice
    podSpec: |
      dnsConfig:
        options:
          - {name: ndots, value: "5"}
  - name: the host network brings the node's resolver
    podSpec: |
      hostNetwork: true
  - name: the node's resolver by choice
    podSpec: |
      dnsPolicy: Default
  - name: Windows has no ndots
    podSpec: |
      nodeSelector: {kubernetes.io/os: windows}
