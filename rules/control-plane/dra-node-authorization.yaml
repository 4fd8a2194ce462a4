id: dra-node-authorization
summary: A compromised node can name another pod's ResourceClaim in a mirror pod (CVE-2025-4563)
severity: info
target: cluster
liveKinds: >-
  serverVersions.exists(v, size(affected(v, ranges)) > 0)
  ? ['DeviceClass', 'ResourceClaim', 'ResourceClaimTemplate', 'ResourceSlice'].map(kind, 'resource.k8s.io/' + kind) : []
once: true
data:
  ranges:
    - {from: "1.32.0", fixed: "1.32.6"}
    - {from: "1.33.0", fixed: "1.33.2"}
each:
  server: serverVersions
  range: affected(server, ranges)
when: size(everywhere('resource.k8s.io/*')) > 0
message: >-
  Kubernetes {{ server }}{{ ifTarget(server) }} lets a compromised node create a mirror pod that names another pod's
  ResourceClaim (CVE-2025-4563, fixed in {{ range.fixed }})
help: take the control plane to {{ range.fixed }} or later, unless your vendor has backported the fix

note:
  title: CVE-2025-4563
  fieldNotes:
    - heading: "CVE-2025-4563: Nodes can bypass dynamic resource allocation authorization checks"
      date: 2025-06-19
  url: https://github.com/kubernetes/kubernetes/issues/132151
  what: >-
    An attacker who holds a node's credentials can register a mirror pod that refers to a ResourceClaim of some other
    pod. The kubelet would not run that pod, so little comes of it; the score is 2.7, low.
  why: >-
    The API server does not refuse such a reference when a node creates the pod. Dynamic Resource Allocation is off by
    default in these versions, so the rule reports only if the scan holds an object of the group resource.k8s.io.
  versions: 1.32.0 to 1.32.5, and 1.33.0 to 1.33.1.
  fix: Upgrade the control plane to 1.32.6, 1.33.2 or later.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/132151
    - https://github.com/kubernetes/kubernetes/pull/131844

examples:
  - name: DRA on an affected version
    kubeVersion: "1.33.1"
    server: skip
    expect: ["info: CVE-2025-4563, fixed in 1.33.2"]
    manifest: &deviceClass |
      apiVersion: resource.k8s.io/v1beta1
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
  - name: the fixed patch
    kubeVersion: "1.33.2"
    server: skip
    manifest: *deviceClass
  - name: the last affected patch of 1.32
    kubeVersion: "1.32.5"
    server: skip
    expect: ["info: fixed in 1.32.6"]
    manifest: *deviceClass
  - name: its fixed patch
    kubeVersion: "1.32.6"
    server: skip
    manifest: *deviceClass
  - name: no sign of DRA
    kubeVersion: "1.33.1"
