id: rollout-cannot-surge
summary: A rolling update has no node for its extra pod, and may not stop an old one first
severity: warning
target: podSpec
kinds: [Deployment]
data:
  hostname: kubernetes.io/hostname
let:
  # What keeps two of these pods off one node. With nodeName, the scheduler's rules do not apply.
  exclusive: >-
    longRunningContainers.map(c, c.?ports.orValue([]).filter(p, p.?hostPort.orValue(0) > 0 || onHostNetwork)
      .map(p, p.?hostPort.or(p.?containerPort).orValue(p))).flatten()
    + _requiredAntiAffinity.filter(term, term.?topologyKey.orValue('') == hostname && has(term.labelSelector)
      && size(term.?matchLabelKeys.orValue([]) + term.?mismatchLabelKeys.orValue([])
      + term.?namespaces.orValue([])) == 0
      && size(_expressionsOf(term.?namespaceSelector.orValue({}))) == 0
      && _selects(term.labelSelector, podLabels(object)))
      .filter(term, podSpec.?nodeName.orValue('') == '').map(term, term.topologyKey)
  replicas: "stored ? _replicasOf(object) : fewestReplicasOf(object)"
  update: object.spec.?strategy.?rollingUpdate.orValue({})
  surgesFirst: >-
    object.spec.?strategy.?type.orValue('RollingUpdate') == 'RollingUpdate' && type(replicas) == int
    && string(update.?maxSurge.orValue('25%')).matches('^0*[1-9]')
    && _roundsToZero(update.?maxUnavailable.orValue(object.apiVersion.startsWith('extensions/') ? 1 : '25%'), replicas)
  nodeTerms: >-
    podSpec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
  namesInTerms: >-
    nodeTerms.map(term, (term.?matchExpressions.orValue([]) + term.?matchFields.orValue([]))
    .filter(e, e.?key.orValue('') in [hostname, 'metadata.name'] && e.?operator.orValue('') == 'In'))
  pinnedTo: >-
    podSpec.?nodeName.orValue('') != '' ? [podSpec.nodeName]
    : podSpec.?nodeSelector[?hostname].hasValue() ? [podSpec.nodeSelector[hostname]]
    : namesInTerms.all(found, size(found) > 0) ? namesInTerms.map(found,
    found[0].?values.orValue([])).flatten().distinct()
    : []
  eligible: >-
    size(pinnedTo) > 0 ? size(pinnedTo)
    : !complete('Node') || isUnbuilt(object) || _clusterMayGrow ? 0
    : size(nodes.filter(node,
      _selects({'matchLabels': podSpec.?nodeSelector.orValue({})}, node.?metadata.?labels.orValue({}))
      && (size(nodeTerms) == 0 || nodeTerms.exists(term, _meetsNodeTerm(term, node))) && _toleratesTaintsOf(node)))
when: size(exclusive) > 0 && surgesFirst && eligible > 0 && replicas >= eligible && !_hasPatch(object)
at: exclusive[0]
objectsTo: "[]"
label: one pod on each node
message: >-
  {{ eligible == 1 ? 'the only eligible node is taken' : 'the replicas fill all ' + string(eligible) + ' eligible nodes'
  }} and no old pod may stop first, so the next rollout will
  hang{{ size(pinnedTo) > 0 ? '' : ', unless a node is added' }}
help: >-
  set `maxUnavailable: 1` in strategy.rollingUpdate{{ replicas == 1 ? ', which means a short gap in each rollout' : ''
  }}

note:
  title: A rollout with no room for its extra pod
  url: https://github.com/kubernetes/kubernetes/issues/116891
  what: >-
    The first install works. On the next update the new pod stays Pending with "didn't match pod anti-affinity rules"
    or "didn't have free ports", and the old version keeps running.
  why: >-
    The default maxUnavailable of 25% rounds down to 0 for up to three replicas, so a new pod must be ready before an
    old one stops. A host port or a required anti-affinity allows one pod on each node, and every node has one. The rule
    counts the nodes that the pod names by hostname. With --complete or on a cluster it counts the Nodes that fit,
    unless they are a cloud's, whose autoscaler may add one.
  versions: All.
  fix: >-
    Set maxUnavailable to 1, or use the strategy Recreate. For an anti-affinity, `matchLabelKeys: [pod-template-hash]`
    lets a new pod share a node with an old one.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/116891
    - https://github.com/argoproj/argo-cd/issues/16627

examples:
  - name: a host port on one named node
    podSpec: |
      nodeSelector: {kubernetes.io/hostname: edge-1}
      containers:
        - name: broker
          image: registry.example.com/broker:1.0
          ports:
            - containerPort: 1883
              hostPort: 1883  # <- warning: the only eligible node is taken
  - name: the old pod may go first
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: broker}
      spec:
        strategy: {rollingUpdate: {maxUnavailable: 1}}
        selector: {matchLabels: {app: broker}}
        template:
          metadata: {labels: {app: broker}}
          spec:
            nodeSelector: {kubernetes.io/hostname: edge-1}
            containers:
              - {name: broker, image: "registry.example.com/broker:1.0", ports: [{containerPort: 1883, hostPort: 1883}]}
  - name: two replicas that avoid each other, on the two nodes that take them
    complete: true
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: a, labels: {pool: web}}}
        - {metadata: {name: b, labels: {pool: web}}, spec: {taints: [{key: edge, effect: NoSchedule}]}}
        - {metadata: {name: c, labels: {pool: web}}, spec: {taints: [{key: control-plane, effect: NoSchedule}]}}
        - {metadata: {name: d, labels: {pool: batch}}}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        replicas: 2
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "registry.example.com/app:1.0"}]
            tolerations: [{key: edge, operator: Exists}]
            affinity:
              nodeAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  nodeSelectorTerms: [{matchExpressions: [{key: pool, operator: In, values: [web]}]}]
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - labelSelector: {matchLabels: {app: web}}
                    topologyKey: kubernetes.io/hostname  # <- warning: the replicas fill all 2 eligible nodes
  - name: the number of nodes is unknown
    container: |
      ports: [{containerPort: 1883, hostPort: 1883}]
  - name: the node's own network on a named node
    podSpec: |
      nodeName: edge-1
      hostNetwork: true
      containers:
        - {name: broker, image: broker, ports: [{containerPort: 1883}]}  # <- warning: the next rollout will hang
