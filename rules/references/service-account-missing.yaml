id: service-account-missing
summary: A workload's ServiceAccount does not exist
severity: error
target: podSpec
preflight: freshNode
let:
  account: podSpec.?serviceAccountName.or(podSpec.?serviceAccount).orValue('')
  # A stored Pod or Job is history: it was admitted. A PodTemplate makes no pods.
  needsAdmission: "!(stored && object.kind in ['Pod', 'Job']) && object.kind != 'PodTemplate'"
when: >-
  complete('ServiceAccount') && !(account in ['', 'default']) && needsAdmission
  && size(named('ServiceAccount', account)) == 0 && !operatorNamespace
at: [podSpec.serviceAccountName, podSpec.serviceAccount]
message: >-
  the namespace has no ServiceAccount {{ account }}, so {{ object.kind == 'Pod' ? 'this' : 'every' }} pod is refused
help: create the ServiceAccount, or correct the name

note:
  title: A ServiceAccount that does not exist
  url: https://kubernetes.io/docs/tasks/configure-pod-container/configure-service-account/
  what: The workload applies cleanly and never gets a pod. Only a FailedCreate event says why.
  why: >-
    The account is looked up when a pod is admitted, not when its template is. Turning off
    automountServiceAccountToken does not skip that check. The rule needs --complete or a cluster.
  versions: All.
  fix: Create the ServiceAccount in the workload's namespace, or correct the name.
  sources:
    - https://kubernetes.io/docs/tasks/configure-pod-container/configure-service-account/

examples:
  - name: the account was never created
    complete: true
    podSpec: |
      serviceAccountName: web  # <- error: has no ServiceAccount web
  - name: with its account
    complete: true
    podSpec: &web |
      serviceAccountName: web
    manifest: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: web}
  - name: the field's old name
    complete: true
    podSpec: |
      serviceAccount: web  # <- error: every pod is refused
      automountServiceAccountToken: false
  - name: every namespace has a default account
    complete: true
    podSpec: |
      serviceAccountName: default
  - name: the account may be in another file
    podSpec: *web
  - name: a stored Pod was admitted
    complete: true
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: web, uid: 3a6f0d84-7e15-4b29-b6c3-9d2e5f8a1c47}
      spec:
        serviceAccountName: web
        containers: [{name: app, image: "registry.example.com/app:1.0"}]
