id: kubelet-in-place-upgrade
summary: Upgrading a kubelet in place to 1.31 or later restarts all its containers at once
severity: info
target: object
kinds: [Node]
needs: [kubeVersion, upgradeTo]
data:
  poolLabels: [karpenter.sh/nodepool, kubernetes.azure.com/cluster]
let:
  isReplaced: >-
    kubeletText(object).matches('-eks-|-gke[.]') || poolLabels.exists(key, object.?metadata.?labels[?key].hasValue())
when: targetVersion.atLeast('1.31') && nodeKubelet.below('1.31') && !isReplaced
at: object.status.nodeInfo.kubeletVersion
objectsTo: "[]"
message: >-
  upgrading kubelet {{ nodeKubelet }} to {{ targetVersion.release() }} under running pods restarts every container on
  the node at once, whatever the disruption budgets allow
help: drain the node before you upgrade its kubelet (a cordon is not enough), or replace it

note:
  title: In-place kubelet upgrade restarts pods
  fieldNotes:
    - heading: In-Place kubelet 更新で Pod が再起動してしまう問題
      date: 2025-01-05
  url: https://github.com/kubernetes/kubernetes/issues/129385
  what: >-
    You swap the kubelet's binary and restart it, expecting the pods to carry on. Instead all their containers restart
    together. Nothing is evicted, so no PodDisruptionBudget has a say.
  why: >-
    The kubelet keeps a hash of each container's spec and restarts the container when the hash differs. 1.31 computes
    it from other fields, so every hash from an older kubelet differs. Nodes of EKS, GKE, AKS and Karpenter are replaced
    in an upgrade, and are not reported.
  versions: >-
    Any kubelet that goes from 1.30 or older to 1.31 or later. It will not be fixed: upstream does not support a minor
    upgrade under running pods.
  fix: For each node in turn, run `kubectl drain`, upgrade the kubelet, then run `kubectl uncordon`.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/129385
    - https://github.com/kubernetes/kubernetes/pull/124220

examples:
  - name: a kubelet that has yet to cross 1.31, though cordoned
    kubeVersion: "1.30"
    upgradeTo: "1.31"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      spec: {unschedulable: true}
      status:
        nodeInfo:
          kubeletVersion: v1.30.14  # <- info: upgrading kubelet 1.30.14 to 1.31
  - name: a kubelet that has crossed it
    kubeVersion: "1.31"
    upgradeTo: "1.32"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.31.0
  - name: the target is still below 1.31
    kubeVersion: "1.30"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status: {nodeInfo: {kubeletVersion: v1.29.15}}
  - name: nodes that are replaced
    kubeVersion: "1.31"
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: eks}, status: {nodeInfo: {kubeletVersion: v1.30.4-eks-a737599}}}
        - {metadata: {name: gke}, status: {nodeInfo: {kubeletVersion: v1.30.5-gke.1014001}}}
        - metadata: {name: karpenter, labels: {karpenter.sh/nodepool: default}}
          status: {nodeInfo: {kubeletVersion: v1.30.4}}
        - metadata: {name: aks, labels: {kubernetes.azure.com/cluster: shop}}
          status: {nodeInfo: {kubeletVersion: v1.30.4}}
