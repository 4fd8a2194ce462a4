id: node-label-removed
summary: A pod needs a node label that nodes no longer get
target: podSpec
passed: {name: node labels, when: size(nodes) > 0}
preflight: freshNode
when: has(podSpec.nodeSelector) || podSpec.?affinity.?nodeAffinity.hasValue()
let:
  anyNodeHas(key): nodes.exists(node, node.?metadata.?labels[?key].hasValue())
  terms: podSpec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
  askingFor(term, key): >-
    term.?matchExpressions.orValue([]).filter(e, e.?key.orValue('') == key && e.?operator.orValue('') in ['In', 'Exists'])
  needs(key): >-
    podSpec.?nodeSelector[?key].hasValue() || size(terms) > 0 && terms.all(term, size(askingFor(term, key)) > 0)
  replaced: table('_node-labels').filter(row, !anyNodeHas(row.label) && anyNodeHas(row.replacement))
  dropped: table('_node-labels').filter(row, size(nodes) == 0 && _hasReached(_targetOrNewest, row.dropped))
at: ["podSpec.nodeSelector[row.label]", "askingFor(terms[0], row.label)[0].key"]
objectsTo: row.label
help: select {{ row.replacement }}
arms:
  - each: {row: replaced}
    when: needs(row.label)
    severity: warning
    message: no Node has {{ row.label }}, so a new pod cannot be scheduled
  - each: {row: dropped}
    when: needs(row.label)
    severity: info
    message: kubeadm gives no node {{ row.label }} from {{ row.dropped }}, so a new pod may not be scheduled

note:
  title: Node labels that were renamed
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-cluster-lifecycle/kubeadm/2067-rename-master-label-taint
  what: The pod keeps running after the label has gone. At the next drain its replacement stays Pending.
  why: >-
    A node selector or a required affinity counts only when a pod is scheduled. The rule warns if the Nodes have the new
    label and none has the old one. With no Node in the scan, it gives an info for the one label that is known to be gone.
  versions: kubeadm took node-role.kubernetes.io/master off its nodes in 1.24. Other installers may keep it.
  fix: Select the new label, or both in two terms of a node affinity.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-cluster-lifecycle/kubeadm/2067-rename-master-label-taint
    - https://github.com/kubernetes/kubernetes/pull/107533

examples:
  - name: the Nodes have only the new label
    podSpec: |
      nodeSelector:
        node-role.kubernetes.io/master: ""  # <- warning: no Node has node-role.kubernetes.io/master
    manifest: &node |
      apiVersion: v1
      kind: Node
      metadata:
        name: control-1
        labels: {node-role.kubernetes.io/control-plane: ""}
  - name: either label will do
    podSpec: |
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]
              - matchExpressions: [{key: node-role.kubernetes.io/control-plane, operator: Exists}]
    manifest: *node
  - name: no Node is in the scan
    podSpec: |
      nodeSelector: {beta.kubernetes.io/os: linux}
      affinity:
        nodeAffinity:
          requiredDuringSchedulingIgnoredDuringExecution:
            nodeSelectorTerms:
              - matchExpressions: [{key: node-role.kubernetes.io/master, operator: Exists}]  # <- info: from 1.24
