id: ip-address-ambiguous
summary: An IP address or range that programs read in different ways is refused from 1.36
severity:
  info: targetVersion.below('1.36') || stored && object.kind == 'Service'
  error: otherwise
target: object
# A live scan lists the many EndpointSlices only for an upgrade that makes them matter.
kinds: [workload, NetworkPolicy, Service, Endpoints, discovery.k8s.io/*]
liveKinds: "_upgradeCrosses('1.36') ? ['EndpointSlice'] : []"
fragments: true
passed: {name: IP addresses}
preflight: breaks
data:
  rangesKey: service.beta.kubernetes.io/load-balancer-source-ranges
when: >-
  size(podSpecs(object)) == 0 || podSpecs(object).exists(spec, has(spec.hostAliases) || has(spec.dnsConfig))
arms:
  - each:
      field: >-
        object.kind == 'Service' ? ofService : object.kind == 'NetworkPolicy' ? ofPolicy
        : object.kind == 'Endpoints' ? ofEndpoints : object.kind == 'EndpointSlice' ? ofSlice : ofPods
      text: field.split(',').map(item, item.trim())
    let:
      spec: object.?spec.orValue({})
      ranges: spec.?loadBalancerSourceRanges.orValue([])
      # The server copies clusterIP into clusterIPs.
      ofService: >-
        [?spec.?clusterIP] + spec.?clusterIPs.orValue([]).filter(ip, ip != spec.?clusterIP.orValue(''))
        + spec.?externalIPs.orValue([]) + (size(ranges) > 0 ? ranges : [?object.?metadata.?annotations[?rangesKey]])
      ofPolicy: >-
        (spec.?ingress.orValue([]).map(rule, rule.?from.orValue([])) + spec.?egress.orValue([]).map(rule, rule.?to.orValue([])))
        .flatten().map(peer, [?peer.?ipBlock.?cidr] + peer.?ipBlock.?except.orValue([])).flatten()
      ofEndpoints: >-
        object.?subsets.orValue([]).map(subset, subset.?addresses.orValue([]) + subset.?notReadyAddresses.orValue([]))
        .flatten().map(address, [?address.?ip]).flatten()
      ofSlice: object.?endpoints.orValue([]).map(endpoint, endpoint.?addresses.orValue([])).flatten()
      ofPods: >-
        podSpecs(object).map(pod, pod.?hostAliases.orValue([]).map(alias, [?alias.?ip]).flatten()
        + pod.?dnsConfig.?nameservers.orValue([])).flatten()
    when: size(strictSpellings(text)) > 0
    at: field
    objectsTo: text
    message: "{{ text }} is refused from 1.36: write {{ strictSpellings(text).join(' or ') }}"
    help: write what was meant; some programs take a leading zero for octal, and a host's address for its whole network

note:
  title: Strict validation of IP addresses and ranges
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/4858-ip-cidr-validation
  what: >-
    After the upgrade the object cannot be created again. A stored NetworkPolicy or Deployment cannot even be edited,
    and no new pod with such an address is accepted. A stored Service can still be edited, and so gives an info.
  why: >-
    Programs disagree on a leading zero, on an IPv4 address that is written as IPv6, and on a range such as
    192.168.1.5/24, which may mean the host or its network. The gate StrictIPCIDRValidation makes the server refuse all
    three. The effects were observed on 1.34 with the gate turned on.
  versions: The gate is on by default from 1.36, which is assumed if no version is given. Before that this is an info.
  fix: Write the address without leading zeros, and a range with the first address of its network or with /32.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/4858-ip-cidr-validation
    - https://github.com/kubernetes/kubernetes/pull/137053

examples:
  - name: the host, or its network?
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: office}
      spec:
        podSelector: {}
        ingress:
          - from:
              - ipBlock: {cidr: 192.168.1.5/24}  # <- error: write 192.168.1.0/24 or 192.168.1.5/32
  - name: a network less one host, and untidy IPv6
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: office}
      spec:
        podSelector: {}
        egress:
          - to:
              - ipBlock: {cidr: 192.168.1.0/24, except: [192.168.1.5/32]}
              - ipBlock: {cidr: "2001:0DB8:0::/64"}
  - name: in a pod, before 1.36
    kubeVersion: "1.35"
    podSpec: |
      hostAliases: [{ip: 192.0.2.010, hostnames: [db]}]  # <- info: write 192.0.2.10
      dnsConfig:
        nameservers: ["::ffff:192.0.2.53"]  # <- info: write 192.0.2.53
  - name: a Service and its endpoints
    kubeVersion: "1.36"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata:
        name: db
        annotations:
          service.beta.kubernetes.io/load-balancer-source-ranges: 10.0.0.0/8, 203.0.113.0/024  # <- error: write 203.0.113.0/24
      spec:
        type: LoadBalancer
        loadBalancerIP: 203.0.113.007
        externalIPs: [203.0.113.007]  # <- error: write 203.0.113.7
        ports: [{port: 80}]
      ---
      apiVersion: v1
      kind: Endpoints
      metadata: {name: db}
      subsets: [{addresses: [{ip: 192.0.2.01}]}]  # <- error: write 192.0.2.1
      ---
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata: {name: db}
      addressType: IPv4
      endpoints: [{addresses: [192.0.2.01]}]  # <- error: write 192.0.2.1
