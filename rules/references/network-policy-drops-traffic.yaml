id: network-policy-drops-traffic
summary: A NetworkPolicy allows a Service's port in place of the pod's, or forgets DNS
severity: warning
target: object
kinds: [NetworkPolicy]
let:
  selected: selectedBy(object.?spec.?podSelector.orValue({})).filter(w, !ownerInInput(w))
arms:
  - each:
      direction: "['Ingress', 'Egress']"
      rule: _policyRules(object, direction)
      port: rule.?ports.orValue([]).filter(p, type(p.?port.orValue('')) == int && !has(p.endPort))
    let:
      protocol: _protocolOf(port)
      # Where egress leads is known only for peers in the policy's own namespace.
      receivers: >-
        direction == 'Ingress' ? selected
        : rule.?to.orValue([]).all(peer, has(peer.podSelector) && !has(peer.namespaceSelector))
        ? rule.?to.orValue([]).map(peer, selectedBy(peer.podSelector)).flatten().filter(w, !ownerInInput(w)) : []
      isDeclared: >-
        receivers.exists(w, _portsOf(w).exists(p, p.?containerPort.orValue(0) == port.port
        && _protocolOf(p) == protocol))
      routes: >-
        receivers.map(w, _servicesOf(w).map(service, _servicePorts(service).filter(p, _protocolOf(p) == protocol)
        .map(p, _targetNumbers(p, w).map(number, {'workload': w, 'service': service, 'port': p, 'target': number}))
        .flatten()).flatten()).flatten()
      senderPolicies: "[object] + selected.map(w, _policiesOf(w)).flatten()"
      dropped: >-
        routes.filter(route, route.port.?port.orValue(0) == port.port && !_isHeadless(route.service)
        && !_usesHostNetwork(route.workload)
        && !([object] + (direction == 'Ingress' ? _policiesOf(route.workload) : senderPolicies)).exists(policy,
          _hasPatch(policy) || _policyRules(policy, direction).exists(other,
          _admitsPort(other, protocol, route.target, _portNames(route.workload, protocol, route.target))))
        && !_hasPatch(route.workload) && !_hasPatch(route.service))
    when: >-
      !isDeclared && !routes.exists(route, route.target == port.port) && size(dropped) > 0
      && !receivers.exists(w, isFragment(w)) && !selected.exists(w, direction == 'Egress' && _usesHostNetwork(w))
    at: port.port
    objectsTo: direction + ':' + string(port.port)
    message: >-
      {{ port.port }} is the port of Service {{ nameOf(dropped[0].service) }}, but policies see the pod's port
      {{ dropped[0].target }}, so this traffic is dropped{{ complete('NetworkPolicy') ? ''
      : ' unless a policy outside the scan allows it' }}
    labels:
      - {at: "dropped[0].port.targetPort", text: the Service sends it here}
    help: allow port {{ dropped[0].target }}

  - let:
      rules: _policyRules(object, 'Egress')
      callers: >-
        selected.filter(w, _makesPods(w) && !isFragment(w) && !_usesHostNetwork(w)
        && podSpecs(w).all(spec, !(spec.?dnsPolicy.orValue('') in ['None', 'Default'])
          && !spec.?dnsConfig.?options.orValue([]).exists(option, option.?name.orValue('') == 'use-vc'))
        && !_policiesOf(w).exists(policy, _policyRules(policy, 'Egress').exists(rule, _admitsDns(rule))
        || _hasPatch(policy))
        && !_hasPatch(w))
        .map(w, {'workload': w, 'hosts': podSpecs(w).map(spec, containersOf(spec)).flatten().map(c, _namesDialledBy(c,
        w)).flatten()})
        .filter(caller, size(caller.hosts) > 0)
      mayBeServedOtherwise: >-
        everywhere('custom').exists(o, o.kind.endsWith('NetworkPolicy'))
        || everywhere('DaemonSet').exists(o, nameOf(o) == 'node-local-dns')
      # A live scan does not list a network plugin's own policies, but sees whether there can be any.
      hasOtherPolicyKinds: >-
        everywhere('CustomResourceDefinition').exists(o, o.?spec.?names.?kind.orValue('').endsWith('NetworkPolicy'))
      seesAllPolicies: stored && listable('CustomResourceDefinition') && !hasOtherPolicyKinds
    when: >-
      complete('NetworkPolicy') && !isUnbuilt(object) && size(rules) > 0 && !rules.exists(rule, _admitsDns(rule))
      && size(callers) > 0
      && !mayBeServedOtherwise
    severity:
      warning: seesAllPolicies
      info: otherwise
    at: object.spec.egress
    objectsTo: "[]"
    message: >-
      {{ callers[0].workload.kind }} {{ nameOf(callers[0].workload) }} dials {{ callers[0].hosts[0] }}, but no policy
      allows it DNS, so lookups time out{{ seesAllPolicies ? '' : ', assuming that no cluster-wide policy allows them'
      }}
    help: add an egress rule for UDP and TCP port 53 to the cluster's DNS pods

note:
  title: A NetworkPolicy that drops what it was meant to allow
  url: https://github.com/projectcalico/calico/issues/8049
  what: Connections or name lookups time out once the policy is enforced, and nothing says why.
  why: >-
    A policy applies after a Service has translated the address, so it sees the targetPort. An egress policy also
    blocks DNS unless a rule allows it, and a port with no protocol is TCP only. The DNS finding needs --complete or a
    cluster and a pod that names a host. It is an info where a network plugin's cluster-wide policy could allow DNS
    unseen.
  versions: All, with a network plugin that enforces policies.
  fix: Allow the container's port, by number or name. Allow UDP and TCP port 53 to the cluster's DNS.
  sources:
    - https://github.com/projectcalico/calico/issues/8049
    - https://github.com/apache/apisix-ingress-controller/pull/2812

examples:
  - name: the Service's port
    container: &app |
      ports: [{name: http, containerPort: 3000}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: example}, ports: [{port: 80, targetPort: http}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec:
        podSelector: {matchLabels: {app: example}}
        ingress:
          - ports: [{port: 80}]  # <- warning: 80 is the port of Service web, but policies see the pod's port 3000
  - name: the pod's port
    container: *app
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: example}, ports: [{port: 80, targetPort: http}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: web}
      spec:
        podSelector: {matchLabels: {app: example}}
        ingress:
          - ports: [{port: 3000}]
  - name: the same slip in egress, and a range that makes up for it in ingress
    container: *app
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {selector: {app: example}, ports: [{port: 80, targetPort: 3000}]}
      ---
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: all}
      spec:
        podSelector: {}
        ingress:
          - ports: [{port: 80}, {port: 1024, endPort: 9999}]
        egress:
          - to: [{podSelector: {matchLabels: {app: example}}}]
            ports: [{port: 80}]  # <- warning: this traffic is dropped
  - name: port 53 is TCP unless it says otherwise
    complete: true
    server: skip
    container: &client |
      env: [{name: LEDGER_URL, value: "http://ledger.bank.svc:8080"}]
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: egress}
      spec:
        podSelector: {}
        egress:  # <- info: Deployment example dials ledger.bank.svc, but no policy allows it DNS
          - ports: [{port: 8080}, {port: 53}]
  - name: another policy allows DNS
    complete: true
    container: *client
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: egress}
      spec:
        podSelector: {matchLabels: {app: example}}
        egress: [{ports: [{port: 8080}]}]
      ---
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: dns}
      spec:
        podSelector: {}
        egress: [{to: [{namespaceSelector: {}}], ports: [{port: 53, protocol: UDP}]}]
