id: scheduling-gates-quota
summary: Pods that wait behind a scheduling gate use up the namespace's quota
severity: info
target: podSpec
let:
  quota: computeQuotas[0]
when: >-
  size(podSpec.?schedulingGates.orValue([])) > 0 && object.kind != 'PodTemplate' && !kubeVersion.below('1.27')
  && size(computeQuotas) > 0
at: podSpec.schedulingGates
message: pods that wait at this gate already use up {{ computeLimitsOf(quota) }} of quota {{ nameOf(quota) }}
labels:
  - {at: quota.spec.hard, text: charged when a pod is created}
help: size the quota for waiting pods too, or queue whole Jobs with suspend

note:
  title: Deferred ResourceQuota enforcement for pods with scheduling gates
  fieldNotes:
    - heading: "KEP-5465: Deferred ResourceQuota Enforcement for pods with SchedulingReadinessGates"
      date: 2025-08-05
    - heading: "[KEP-3521]: Integrate well with out-of-tree resource quota solutions"
      date: 2025-05-18
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-scheduling/3521-pod-scheduling-readiness
  what: New pods are refused for exceeding the quota, although little or nothing runs in the namespace.
  why: >-
    A pod's CPU and memory count against the quota from its creation. A scheduling gate keeps it off the nodes, but not
    out of that sum. Quotas with scopes, and those that only count objects or storage, are not considered.
  versions: 1.27 and later. A proposal to defer the charge had not been merged by July 2026.
  fix: Leave room in the quota for the waiting pods, or suspend whole Jobs, which then create no pods.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-scheduling/3521-pod-scheduling-readiness

examples:
  - name: a gate under a CPU quota
    podSpec: |
      schedulingGates:  # <- info: use up requests.cpu of quota team
        - name: example.com/queue
    manifest: &cpuQuota |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: team}
      spec:
        hard: {requests.cpu: "10"}
  - name: no gate
    podSpec: |
      schedulingGates: []
    manifest: *cpuQuota
  - name: quotas on storage, on counts and for a scope
    podSpec: &gated |
      schedulingGates:
        - name: example.com/queue
    manifest: |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: storage}
      spec:
        hard: {requests.storage: 100Gi, pods: "50"}
      ---
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: batch}
      spec:
        hard: {cpu: "10"}
        scopes: [Terminating]
  - name: gates are off by default
    kubeVersion: "1.26"
    podSpec: *gated
    manifest: *cpuQuota
