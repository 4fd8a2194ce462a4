id: dns-host-network-policy
summary: A pod on the host network names a Service, but gets the node's resolver
severity: warning
target: podSpec
let:
  usesNodeResolver: onHostNetwork && hasDefaultDnsPolicy && size(podSpec.?dnsConfig.?nameservers.orValue([])) == 0
  clusterNames: hostUses.filter(use, use.host.contains('.svc.') || isShortClusterName(use.host))
when: usesNodeResolver && size(clusterNames) > 0
at: podSpec.hostNetwork
objectsTo: clusterNames.map(use, use.host)
message: >-
  on the host network the pod gets the node's resolver, which as a rule does not know
  {{ clusterNames.map(use, use.host).distinct() }}
label: turns cluster DNS off
labels:
  - {at: "clusterNames[0].place", text: needs cluster DNS}
  - {at: "clusterNames[0].configMapValue", text: a name in the cluster}
help: "set `dnsPolicy: ClusterFirstWithHostNet`"
fix:
  - set: podSpec.dnsPolicy
    value: "'ClusterFirstWithHostNet'"
    risk: all of the pod's lookups then depend on cluster DNS

note:
  title: Host networking turns cluster DNS off
  url: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/network/dns/dns.go
  what: A pod with hostNetwork cannot resolve the Service that it is set up to reach, though its dnsPolicy reads ClusterFirst.
  why: >-
    For a pod on the host network, the kubelet treats ClusterFirst, which is also the default, as Default and reports
    nothing. The pod then asks the node's name servers. Most such pods want just that, so the rule fires only when a
    container's environment, with what ConfigMaps give it, or its arguments name a cluster host.
  versions: >-
    All. Observed on a 1.34 node: the lookup failed, and with ClusterFirstWithHostNet it resolved.
  fix: Set dnsPolicy to ClusterFirstWithHostNet. From then on the pod needs cluster DNS to be up.
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/network/dns/dns.go

examples:
  - name: an agent that sends to a Service
    podSpec: |
      hostNetwork: true  # <- warning: does not know loki.logs.svc.cluster.local
    container: &sink |
      args: [--sink=http://loki.logs.svc.cluster.local:3100]
  - name: the policy for that
    podSpec: |
      hostNetwork: true
      dnsPolicy: ClusterFirstWithHostNet
    container: *sink
  - name: the bare name of a Service in the input
    podSpec: |
      hostNetwork: true  # <- warning: does not know collector
      dnsPolicy: ClusterFirst
    container: |
      args: [--endpoint, "collector:4317"]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: collector}
      spec:
        ports: [{port: 4317}]
  - name: the name comes from a ConfigMap
    podSpec: |
      hostNetwork: true  # <- warning: does not know loki.logs.svc
    container: |
      envFrom:
        - configMapRef: {name: settings}
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {SINK_URL: "http://loki.logs.svc:3100"}
  - name: name servers of its own
    podSpec: |
      hostNetwork: true
      dnsConfig: {nameservers: [10.96.0.10]}
    container: *sink
  - name: no cluster name is needed
    podSpec: |
      hostNetwork: true
    container: |
      args: ["--listen=localhost:9100"]
