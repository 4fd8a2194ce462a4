id: containerd-unpack-cve
summary: containerd 2.1.0 lets an image write to the host while it is pulled (CVE-2025-47290)
severity: warning
target: object
kinds: [Node]
data:
  ranges:
    - {from: "2.1.0", fixed: "2.1.1"}
each: {range: "affected(nodeContainerd, ranges)"}
at: object.status.nodeInfo.containerRuntimeVersion
objectsTo: "[]"
message: >-
  with containerd {{ nodeContainerd }}, merely pulling a crafted image lets it write to the host's file system
  (CVE-2025-47290, fixed in {{ range.fixed }})
help: update containerd to {{ range.fixed }} or later, unless your vendor has backported the fix

note:
  title: CVE-2025-47290
  fieldNotes:
    - heading: "[containerd] CVE-2025-47290: Host filesystem access during image unpack"
      date: 2025-05-21
    - heading: kind v0.28.0
      date: 2025-05-17
  url: https://github.com/containerd/containerd/security/advisories/GHSA-cm76-qm8v-3j95
  what: >-
    Whoever can make the node pull an image of theirs can change files on the host. No container has to run. The
    vulnerability is rated critical.
  why: There is a race in the code that unpacks an image, and an image can be built to exploit it.
  versions: containerd 2.1.0 alone. It is the runtime in the node images of kind v0.28.0.
  fix: Move to containerd 2.1.1 or later.
  sources:
    - https://github.com/containerd/containerd/security/advisories/GHSA-cm76-qm8v-3j95
    - https://github.com/containerd/containerd/blob/v2.1.1/releases/v2.1.1.toml

examples:
  - name: the affected release
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          containerRuntimeVersion: containerd://2.1.0  # <- warning: CVE-2025-47290, fixed in 2.1.1
  - name: the fixed patch
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          containerRuntimeVersion: containerd://2.1.1
  - name: an older line, and another runtime
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: older}, status: {nodeInfo: {containerRuntimeVersion: "containerd://2.0.5"}}}
        - {metadata: {name: other}, status: {nodeInfo: {containerRuntimeVersion: "cri-o://2.1.0"}}}
