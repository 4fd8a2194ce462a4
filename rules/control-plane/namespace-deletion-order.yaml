id: namespace-deletion-order
summary: Before 1.33, deleting a namespace can remove its NetworkPolicies while its pods still run (CVE-2024-7598)
severity: info
target: cluster
once: true
data:
  hasGate:
    - {from: "1.30.11", fixed: "1.31.0"}
    - {from: "1.31.7", fixed: "1.32.0"}
    - {from: "1.32.3", fixed: "1.33.0"}
each: {server: serverVersions}
let:
  hasUnguardedPolicy: >-
    everywhere('networking.k8s.io/NetworkPolicy').exists(policy, size(policy.?metadata.?finalizers.orValue([])) == 0)
  gateIsOn: >-
    everywhere('Pod').exists(pod, pod.?spec.?containers.orValue([]).exists(c,
    c.?name.orValue('') == 'kube-controller-manager' && mayEnableGate(c, 'OrderedNamespaceDeletion')))
  gateAdvice: >-
    size(affected(server, hasGate)) > 0 ? ", turn on kube-controller-manager's OrderedNamespaceDeletion gate" : ''
when: server.below('1.33') && hasUnguardedPolicy && !gateIsOn && listable('Pod')
message: >-
  when a namespace is deleted, Kubernetes {{ server }}{{ ifTarget(server) }} may remove its NetworkPolicies first and
  leave its pods unrestricted until they stop (CVE-2024-7598, fixed in 1.33)
help: delete the workloads before their namespace{{ gateAdvice }}, or upgrade to 1.33 or later

note:
  title: "KEP-5080: ordered namespace deletion"
  fieldNotes:
    - heading: "KEP-5080: Ordered Namespace Deletion"
      date: 2025-02-06
    - heading: kubernetes-sigs/network-policy-finalizer
      date: 2025-03-07
  url: https://github.com/kubernetes/kubernetes/issues/126587
  what: >-
    For a short while during the deletion of a namespace, its pods can send and receive traffic that a NetworkPolicy
    forbade. The vulnerability is rated low.
  why: >-
    The namespace controller empties a namespace in no particular order. A policy is gone at once, while a pod takes
    time to stop. 1.33 removes the pods before anything else. A policy with a finalizer is taken to be held back.
  versions: >-
    Below 1.33.0. From 1.30.11, 1.31.7 and 1.32.3 the fix can be turned on with the feature gate
    OrderedNamespaceDeletion. 1.37 removes that gate, so take it out of the flags before then.
  fix: >-
    Upgrade, or turn the gate on in kube-controller-manager. Otherwise remove the workloads first and the namespace
    afterwards, or install kubernetes-sigs/network-policy-finalizer.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/126587
    - https://github.com/kubernetes/kubernetes/pull/130507
    - https://github.com/kubernetes/kubernetes/pull/130508

examples:
  - name: a policy on 1.32
    kubeVersion: "1.32.4"
    expect: ["info: Kubernetes 1.32.4 may remove its NetworkPolicies first"]
    manifest: &policy |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: deny-all}
      spec: {podSelector: {}}
  - name: 1.33 deletes pods first
    kubeVersion: "1.33.0"
    manifest: *policy
  - name: a finalizer holds the policy back
    kubeVersion: "1.32.4"
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: deny-all, finalizers: [example.com/wait-for-pods]}
      spec: {podSelector: {}}
  - name: the gate is on
    kubeVersion: "1.32.4"
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: deny-all}
      spec: {podSelector: {}}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-controller-manager}
      spec:
        containers:
          - name: kube-controller-manager
            image: registry.k8s.io/kube-controller-manager:v1.32.4
            command: [kube-controller-manager, --feature-gates=OrderedNamespaceDeletion=true]
