id: containerd-cni-deadlock
summary: containerd 2.0.1 and 2.0.2 can hang at start, and no pod starts on the node
severity: warning
target: object
kinds: [Node]
data:
  ranges:
    - {from: "2.0.1", fixed: "2.0.3"}
each: {range: "affected(nodeContainerd, ranges)"}
let:
  # k3s and RKE2 took the fix early, from their second build of 2.0.2.
  fixedByK3s: runtimeOf(object).matches('://v?2[.]0[.]2-k3s([2-9]|[1-9][0-9])')
when: "!fixedByK3s"
at: object.status.nodeInfo.containerRuntimeVersion
objectsTo: "[]"
message: >-
  containerd {{ nodeContainerd }} can deadlock when the CNI config is reloaded, and then starts no pod until it is
  restarted (fixed in {{ range.fixed }})
help: update containerd to {{ range.fixed }} or later, unless your vendor has backported the fix

note:
  title: containerd 2.0.1+ freezes when first deployed
  fieldNotes:
    - heading: Version 2.0.1+ freezes when initially deploying
      date: 2025-01-29
  url: https://github.com/containerd/containerd/issues/11275
  what: >-
    Pods on a node never start, most often when the node is new or containerd was just restarted. Restarting containerd
    gets it going again.
  why: >-
    These two releases include go-cni 1.1.11, which acquires the same read lock twice. A reload of the CNI config that
    falls between the two leaves both sides waiting for ever.
  versions: containerd 2.0.1 and 2.0.2. The builds of k3s and RKE2 have the fix from 2.0.2-k3s2.
  fix: Move to a node image with containerd 2.0.3 or later.
  sources:
    - https://github.com/containerd/containerd/issues/11275
    - https://github.com/containerd/go-cni/pull/126
    - https://github.com/k3s-io/k3s/pull/11832

examples:
  - name: an affected runtime
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          containerRuntimeVersion: containerd://2.0.1  # <- warning: containerd 2.0.1 can deadlock
  - name: the fixed patch
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          containerRuntimeVersion: containerd://2.0.3
  - name: the lower bound, and the builds of k3s
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: a}, status: {nodeInfo: {containerRuntimeVersion: "containerd://2.0.0"}}}
        - {metadata: {name: b}, status: {nodeInfo: {containerRuntimeVersion: "containerd://2.0.1-k3s2"}}}  # <- warning
        - {metadata: {name: c}, status: {nodeInfo: {containerRuntimeVersion: "containerd://2.0.2-k3s1"}}}  # <- warning
        - {metadata: {name: d}, status: {nodeInfo: {containerRuntimeVersion: "containerd://2.0.2-k3s2"}}}
        - {metadata: {name: e}, status: {nodeInfo: {containerRuntimeVersion: "containerd://2.0.2-k3s10"}}}
