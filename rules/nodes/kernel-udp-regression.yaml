id: kernel-udp-regression
summary: This kernel can drop lookups through GKE's NodeLocal DNSCache
severity: info
target: object
kinds: [Node]
data:
  # No range holds a patch 0, which distributions that backport fixes never raise.
  ranges:
    - {from: "6.6.57", fixed: "6.6.94"}
    - {from: "6.12.1", fixed: "6.12.34"}
each: {range: "affected(nodeKernel, ranges)"}
when: label(object, 'addon.gke.io/node-local-dns-ds-ready') == 'true'
at: object.status.nodeInfo.kernelVersion
objectsTo: "[]"
message: >-
  with intranode visibility on, kernel {{ nodeKernel }} can drop UDP between pods of one node, so lookups through
  NodeLocal DNSCache time out (fixed in {{ range.fixed }})
help: >-
  upgrade the node pool to kernel {{ range.fixed }} or later, unless the fix was backported or the cluster runs netd
  0.9.8 or later, which works around it

note:
  title: Exempt UDP traffic on an affected kernel
  fieldNotes:
    - heading: Exempt UDP traffic if an impacted kernel version is detected.
      date: 2025-04-23
  url: https://github.com/GoogleCloudPlatform/netd/pull/427
  what: DNS lookups time out on GKE nodes that use both NodeLocal DNSCache and intranode visibility.
  why: >-
    Intranode visibility, which Autopilot always has, sends traffic between two pods of a node out to the network and
    back. After a change in netfilter, the kernel overlooks that a new UDP flow collides with the replies of a
    translated one, and discards the packet. A Node shows neither that setting nor Google's workaround, so this is an
    info. No symptom is confirmed in other clusters.
  versions: >-
    Linux 6.6.57 to 6.6.93 and 6.12.1 to 6.12.33. The short-lived lines from 6.11 to 6.15 had the bug too, within
    unconfirmed bounds, and are not reported. Nor is a kernel with patch number 0, which hides its real patch.
  fix: Upgrade the node pool. From 0.9.8, GKE's netd avoids the bug by keeping UDP traffic on the node.
  sources:
    - https://github.com/GoogleCloudPlatform/netd/pull/427
    - https://github.com/GoogleCloudPlatform/netd/pull/462
    - https://git.kernel.org/pub/scm/linux/kernel/git/torvalds/linux.git/commit/?id=50d9ce9679dd50df2dc51ada717fa875bc248fad

examples:
  - name: an affected kernel with NodeLocal DNSCache
    manifest: |
      apiVersion: v1
      kind: Node
      metadata:
        name: worker
        labels: {addon.gke.io/node-local-dns-ds-ready: "true"}
      status:
        nodeInfo:
          kernelVersion: 6.6.93+  # <- info: kernel 6.6.93 can drop UDP
  - name: the fixed kernel
    manifest: |
      apiVersion: v1
      kind: Node
      metadata:
        name: worker
        labels: {addon.gke.io/node-local-dns-ds-ready: "true"}
      status:
        nodeInfo:
          kernelVersion: 6.6.94+
  - name: the other bounds, a hidden patch, and no cache
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - metadata: {name: a, labels: &cache {addon.gke.io/node-local-dns-ds-ready: "true"}}
          status: {nodeInfo: {kernelVersion: 6.6.56+}}
        - {metadata: {name: b, labels: *cache}, status: {nodeInfo: {kernelVersion: 6.6.57+}}}  # <- info: in 6.6.94
        - {metadata: {name: c, labels: *cache}, status: {nodeInfo: {kernelVersion: 6.12.0-55-generic}}}
        - {metadata: {name: d, labels: *cache}, status: {nodeInfo: {kernelVersion: 6.12.33+}}}  # <- info: in 6.12.34
        - {metadata: {name: e, labels: *cache}, status: {nodeInfo: {kernelVersion: 6.12.34+}}}
        - {metadata: {name: f}, status: {nodeInfo: {kernelVersion: 6.6.72+}}}
