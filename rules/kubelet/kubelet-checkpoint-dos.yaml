id: kubelet-checkpoint-dos
summary: The kubelet's read-only port lets anyone fill the node's disk with checkpoints (CVE-2025-0426)
severity: warning
target: object
kinds: [Node]
data:
  ranges:
    - {from: "1.30.0", fixed: "1.30.10"}
    - {from: "1.31.0", fixed: "1.31.6"}
    - {from: "1.32.0", fixed: "1.32.2"}
each: {range: "affected(nodeKubelet, ranges)"}
let:
  openConfigs: >-
    kubeletConfigs.filter(config,
    intOrZero(config.?readOnlyPort) > 0 && config.?featureGates.?ContainerCheckpoint.orValue(true) != false)
  runtimeCanCheckpoint: >-
    nodeContainerd.atLeast('2.0')
    || runtimeOf(object).startsWith('cri-o://') && version(runtimeOf(object)).atLeast('1.25')
when: size(openConfigs) > 0 && runtimeCanCheckpoint
at: object.status.nodeInfo.kubeletVersion
objectsTo: "[]"
message: >-
  kubelet {{ nodeKubelet }} lets anyone who reaches port {{ openConfigs[0].readOnlyPort }} fill the disk with container
  checkpoints, if CRIU is installed (CVE-2025-0426, fixed in {{ range.fixed }})
labels:
  - {at: "openConfigs[0].readOnlyPort", text: this port asks for no credentials}
help: >-
  update the kubelet to {{ range.fixed }} or later, unless your vendor has backported the fix, or set readOnlyPort to 0
fix:
  - replace: openConfigs[0].readOnlyPort
    value: "0"
    risk: monitoring agents that still read the kubelet's read-only port lose their data

note:
  title: CVE-2025-0426
  fieldNotes:
    - heading: "CVE-2025-0426: Node Denial of Service via kubelet Checkpoint API"
      date: 2025-02-14
  url: https://github.com/kubernetes/kubernetes/issues/130016
  what: >-
    Without any credentials, a client on the network can ask the kubelet for one container checkpoint after another,
    until the archives have used up the node's disk.
  why: >-
    The /checkpoint endpoint was served on the read-only port as well as on the authenticated one. It takes a runtime
    that can checkpoint: containerd 2.0 or later, or CRI-O 1.25 or later. CRIU must also be installed, and on CRI-O
    turned on, which the API does not show. The rule needs a kubelet config in the scan that opens the port.
  versions: >-
    kubelet 1.30.0 to 1.30.9, 1.31.0 to 1.31.5 and 1.32.0 to 1.32.1. Before 1.30 the ContainerCheckpoint gate is off by
    default.
  fix: >-
    Update the kubelet, or close the port with `readOnlyPort: 0`. Check first that no old monitoring agent depends on
    port 10255.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/130016
    - https://github.com/advisories/GHSA-jgfp-53c3-624w

examples:
  - name: the read-only port is open
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      readOnlyPort: 10255
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          containerRuntimeVersion: containerd://2.0.0
          kubeletVersion: v1.32.1  # <- warning: kubelet 1.32.1 lets anyone who reaches port 10255
  - name: the port is closed
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      readOnlyPort: 0
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          containerRuntimeVersion: containerd://2.0.0
          kubeletVersion: v1.32.1
  - name: the bounds of kubelet and runtime
    server: skip
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kubelet-config}
      data:
        kubelet: |
          apiVersion: kubelet.config.k8s.io/v1beta1
          kind: KubeletConfiguration
          readOnlyPort: 10255
      ---
      apiVersion: v1
      kind: NodeList
      items:
        - metadata: {name: a}
          status: {nodeInfo: {kubeletVersion: v1.29.15, containerRuntimeVersion: "cri-o://1.29.1"}}
        - metadata: {name: b}
          status: {nodeInfo: {kubeletVersion: v1.30.9, containerRuntimeVersion: "cri-o://1.25.0"}}  # <- warning
        - metadata: {name: c}
          status: {nodeInfo: {kubeletVersion: v1.30.10, containerRuntimeVersion: "cri-o://1.30.1"}}
        - metadata: {name: d}
          status: {nodeInfo: {kubeletVersion: v1.31.5, containerRuntimeVersion: "cri-o://1.31.4"}}  # <- warning: 1.31.6
        - metadata: {name: e}
          status: {nodeInfo: {kubeletVersion: v1.32.2, containerRuntimeVersion: "containerd://2.0.4"}}
        - metadata: {name: f}
          status: {nodeInfo: {kubeletVersion: v1.32.1, containerRuntimeVersion: "containerd://1.7.27"}}
        - metadata: {name: g}
          status: {nodeInfo: {kubeletVersion: v1.32.1, containerRuntimeVersion: "docker://27.3.1"}}
  - name: checkpoints are turned off
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      readOnlyPort: 10255
      featureGates: {ContainerCheckpoint: false}
      ---
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status: {nodeInfo: {kubeletVersion: v1.32.1, containerRuntimeVersion: "containerd://2.0.4"}}
