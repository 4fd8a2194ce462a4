id: network-policy-unmatched
summary: A NetworkPolicy applies to no pod
severity: warning
target: object
kinds: [NetworkPolicy]
let:
  selector: object.?spec.?podSelector.orValue({})
  requirements: requirementsOf(selector)
when: >-
  complete('workload') && size(requirements) > 0 && !hasOwner && size(selectedBy(selector)) == 0 && !operatorNamespace
at: object.spec.podSelector
message: no pod matches {{ requirements }}, so this policy neither allows nor blocks anything
help: make podSelector agree with the labels of the pod template

note:
  title: A NetworkPolicy that selects nothing
  url: https://kubernetes.io/docs/concepts/services-networking/network-policies/
  what: >-
    The pods that the policy was written for are as open as before. Under a default deny they remain cut off instead.
  why: >-
    A podSelector that matches nothing is valid. The rule needs --complete or a cluster. It does not judge the selectors
    under ingress and egress, and an empty podSelector means every pod.
  versions: All.
  fix: Correct podSelector.
  sources:
    - https://kubernetes.io/docs/concepts/services-networking/network-policies/

examples:
  - name: a typo
    complete: true
    container: &app |
      ports: [{containerPort: 80}]
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: deny-ingress}
      spec:
        podSelector:  # <- warning: no pod matches app=exmaple
          matchLabels: {app: exmaple}
  - name: the pods' label
    complete: true
    container: *app
    manifest: &policy |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: deny-ingress}
      spec:
        podSelector:
          matchLabels: {app: example}
  - name: a missing label meets NotIn, but not In
    complete: true
    container: *app
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: front}
      spec:
        podSelector:  # <- warning: no pod matches tier In (front, edge)
          matchExpressions: [{key: tier, operator: In, values: [front, edge]}]
      ---
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: others}
      spec:
        podSelector:
          matchExpressions: [{key: tier, operator: NotIn, values: [front, edge]}]
  - name: a default deny in an empty namespace
    complete: true
    manifest: |
      apiVersion: networking.k8s.io/v1
      kind: NetworkPolicy
      metadata: {name: default-deny}
      spec:
        podSelector: {}
  - name: the pods may be in other files
    manifest: *policy
