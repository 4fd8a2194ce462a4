id: containerd-1x-end-of-support
summary: containerd 1.x is not supported from Kubernetes 1.36
severity: warning
target: object
kinds: [Node]
preflight: breaks
let:
  nodeTarget: "[nodeKubelet, targetVersion].filter(v, v.known())"
when: nodeContainerd.below('2.0') && nodeTarget.exists(v, v.atLeast('1.36'))
at: object.status.nodeInfo.containerRuntimeVersion
objectsTo: "[]"
message: >-
  containerd {{ nodeContainerd }} is not supported with Kubernetes {{ nodeTarget.max().release() }}, and upstream plans
  for the kubelet to refuse it from 1.38
help: move the node to containerd 2.3 or later before you upgrade its kubelet

note:
  title: The end of support for containerd 1.x
  fieldNotes:
    - heading: "Kubernetes v1.34: Of Wind & Will (O' WaW)"
      date: 2025-08-28
      otherSubject: true
    - heading: GKE の containerd 2.0 移行のタイミング
      date: 2025-01-21
  url: https://github.com/containerd/containerd/blob/main/RELEASES.md
  what: >-
    On 1.36 and 1.37 a node with containerd 1.x still runs, without support. A later kubelet is meant to reject the
    runtime altogether.
  why: >-
    The kubelet now asks the runtime which cgroup driver it uses, a question that containerd 1.x cannot answer, and the
    fallback for such runtimes is being removed. containerd has also stopped maintaining 1.6 (on 2025-08-23) and 1.7 (in
    September 2026).
  versions: >-
    containerd below 2.0 on a node whose kubelet, or whose cluster's target version, is 1.36 or later. The refusal was
    postponed twice and is now set for 1.38; it is unconfirmed that 1.38 shipped with it.
  fix: >-
    Change to a node image with containerd 2.3 or later, and upgrade Kubernetes after that. 2.3 is supported until
    2028-04-30, while 2.2 was due to end on 2026-11-06.
  sources:
    - https://github.com/containerd/containerd/blob/main/RELEASES.md
    - https://github.com/kubernetes/kubernetes/pull/136846
    - https://github.com/kubernetes/kubernetes/pull/139121

examples:
  - name: an upgrade to 1.36 on containerd 1.7
    kubeVersion: "1.35"
    upgradeTo: "1.36"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.35.3
          containerRuntimeVersion: containerd://1.7.27  # <- warning: 1.7.27 is not supported with Kubernetes 1.36
  - name: the same on containerd 2.2
    kubeVersion: "1.35"
    upgradeTo: "1.36"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.35.3
          containerRuntimeVersion: containerd://2.2.1
  - name: with no target, the kubelet decides
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - metadata: {name: a}
          status: {nodeInfo: {kubeletVersion: v1.35.9, containerRuntimeVersion: "containerd://1.7.27"}}
        - metadata: {name: b}
          status: {nodeInfo: {kubeletVersion: v1.36.0, containerRuntimeVersion: "containerd://1.6.20"}}  # <- warning
        - metadata: {name: c}
          status: {nodeInfo: {kubeletVersion: v1.36.0, containerRuntimeVersion: "containerd://2.0.0"}}
        - metadata: {name: d}
          status: {nodeInfo: {kubeletVersion: v1.36.0, containerRuntimeVersion: "cri-o://1.36.0"}}
