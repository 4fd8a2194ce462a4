id: version-known-bug
summary: This patch release has a known bug that a later one fixes
target: cluster
needs: [kubeVersion]
let:
  bugs(component, v): affected(v, table('_known-bugs', 'component', component))
  reportedNodes: nodes.filter(node, isReported(node))
  kinds: everywhere('workload').map(w, w.kind).distinct()
when: targetVersion.known() || size(nodes) > 0
severity:
  warning: row.severity == 'warning' && row.unconfirmed == '-'
  info: otherwise
objectsTo: row.component + ' before ' + row.fixed
help: take {{ row.fixed }} or later
arms:
  - each:
      node: reportedNodes
      row: bugs('kubelet', kubeletOf(node))
    at: node.status.nodeInfo.kubeletVersion
    message: in {{ kubeletOf(node) }} {{ row.effect }} (fixed in {{ row.fixed }})
  - each:
      node: reportedNodes
      row: bugs('containerd', containerdOf(node))
    preflight: breaks
    at: node.status.nodeInfo.containerRuntimeVersion
    message: >-
      containerd {{ containerdOf(node) }} {{ row.effect }} (fixed in {{ row.fixed }}{{ row.unconfirmed == '-' ? ''
      : '; the first affected version is unconfirmed' }})
  - each:
      server: "[upgradeTo, kubeVersion]"
      row: bugs('server', server)
    preflight: {breaks: server == targetVersion}
    message: Kubernetes {{ server }}{{ ifTarget(server) }} has {{ row.effect }} (fixed in {{ row.fixed }})
  - each:
      row: >-
        bugs('kubelet', upgradeTo)
        + bugs('upgrade', upgradeTo).filter(it, kubeVersion.below(upgradeTo.release()) && it.needs in ['-'] + kinds)
    when: upgradeTo.known()
    preflight: breaks
    message: in {{ upgradeTo }} (the upgrade target) {{ row.effect }} (fixed in {{ row.fixed }})

note:
  title: Known bugs in patch releases
  url: https://github.com/kubernetes/kubernetes/issues/139823
  what: The server, a kubelet or containerd runs a patch release with a known bug, or the upgrade would take it to one.
  why: >-
    The first patches of a minor version carry its regressions. A bug that hits everyone gives a warning. A
    vulnerability that needs a foothold, or that vendors backport, gives an info. The table is a selection, and no full
    list of CVEs; bugs with a rule of their own are not in it.
  versions: >-
    1.34 and later, and containerd 1.7 and later. A version with no patch number stands for its newest patch, and is
    never reported.
  fix: Take the patch release that the finding names, or a later one.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/139823
    - https://github.com/kubernetes/kubernetes/issues/134773
    - https://github.com/kubernetes/kubernetes/issues/142097

examples:
  - name: a kubelet that leaks memory
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.36.1  # <- warning: in 1.36.1 the kubelet leaks memory at every pod sync (fixed in 1.36.3)
  - name: the first fixed patch
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.36.3-eks-4096722
  - name: each node has its own finding
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: a}
      status: {nodeInfo: {containerRuntimeVersion: "containerd://2.2.4"}}  # <- info: containerd 2.2.4 lacks the fixes
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: b}
      status: {nodeInfo: {containerRuntimeVersion: "containerd://2.2.4"}}  # <- info: containerd 2.2.4 lacks the fixes
  - name: two bugs of the target
    kubeVersion: "1.35.9"
    upgradeTo: "1.36.1"
    expect: ["info: 1.36.1 (the upgrade target) has CVE-2026-2270", "warning: the kubelet leaks memory"]
  - name: an upgrade that rolls StatefulSets
    kubeVersion: "1.33"
    upgradeTo: "1.34.1"
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        template:
          spec:
            containers: [{name: db, image: "example.com/db:1.0"}]
    expect: ["info: CVE-2026-2270", "warning: rolls the pods of existing StatefulSets"]
  - name: a minor version stands for its newest patch
    kubeVersion: "1.35"
    upgradeTo: "1.36"
