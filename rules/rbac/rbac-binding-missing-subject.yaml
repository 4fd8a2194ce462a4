id: rbac-binding-missing-subject
summary: A binding names a ServiceAccount that does not exist
severity: warning
target: object
kinds: [RoleBinding, ClusterRoleBinding]
each:
  subject: object.?subjects
let:
  account: subject.?name.orValue('')
  written: subject.?namespace.orValue('')
  home: "written == '' ? namespaceOf(object) : written"
  local: object.kind == 'RoleBinding' && home == namespaceOf(object)
  # The controllers in kube-system make their accounts on demand.
  mustExist: home != 'kube-system'
# Every namespace has `default`.
when: subject.?kind.orValue('') == 'ServiceAccount' && !(account in ['', 'default']) && !builtInRbac
at: subject.name
objectsTo: "[home + '/' + account, roleRefKind + '/' + roleRefName]"
message: >-
  there is no ServiceAccount {{ home == '' ? '' : home + '/' }}{{ account }}, so nobody has this role until someone
  creates an account of that name
help: correct the subject's name or namespace, or remove the subject
arms:
  - when: >-
      local && mustExist && complete('ServiceAccount') && size(named('ServiceAccount', account)) == 0
      && !operatorNamespace
  # Kustomize rewrites the namespace of a subject.
  - let:
      usedIn: >-
        _accountUsers.filter(user, user.account == account && user.home != home).map(user, user.home).distinct()
      namesakes: >-
        usedIn.map(ns, named('ServiceAccount', account, ns).filter(o, namespaceOf(o) == ns && _together(o))).flatten()
      sameRole: >-
        (withField('ClusterRoleBinding', 'subjects[*].name', account)
        + ([namespaceOf(object)] + usedIn).map(ns, withField('RoleBinding', 'subjects[*].name', account, ns)).flatten())
        .filter(binding, binding.?roleRef.?kind.orValue('') == roleRefKind
        && binding.?roleRef.?name.orValue('') == roleRefName)
      isBound: >-
        sameRole.exists(binding, binding.subjects.exists(other, other.?name.orValue('') == account
        && other.?namespace.orValue(namespaceOf(binding)) in usedIn))
    when: >-
      !isUnbuilt(object) && home != '' && !isPlaceholder(home) && size(named('ServiceAccount', account, home)) == 0
      && account in _accountsInUse && (!live || complete('ServiceAccount', home)) && size(namesakes) > 0 && !isBound
      && !_hasPatch(namesakes[0]) && !sameRole.exists(binding, isFragment(binding))
    message: >-
      the ServiceAccount {{ account }} is in {{ namespaceOf(namesakes[0]) }}, not {{ home }}, so its pods do not get
      this role{{ complete('ServiceAccount', home) ? '' : ', assuming that it is the account meant' }}
    labels:
      - {at: "namesakes[0].metadata.namespace", text: the account's namespace}
    help: set the subject's namespace to {{ namespaceOf(namesakes[0]) }}
  - when: >-
      !local && mustExist && written != '' && !isPlaceholder(home) && complete('ServiceAccount', home)
      && size(named('ServiceAccount', account, home)) == 0 && _covered(home) && !_hasOperator(home)

note:
  title: Background of RoleBinding and ClusterRoleBinding
  fieldNotes:
    - heading: RoleBinding / ClusterRoleBinding の実装の背景
      date: 2025-01-15
  url: https://github.com/kubernetes/kubernetes/issues/129268
  what: >-
    The account that you meant gets Forbidden, and the rights wait for whoever creates an account with the name that
    you wrote. Often a namespace was renamed everywhere but here.
  why: >-
    Subjects are left unchecked on purpose, so that objects can be applied in any order. A missing account needs
    --complete or a cluster, and is judged only in namespaces of which the input holds something. Without either, the
    rule reports a subject whose namesake lies beside the binding in another namespace, where a workload uses it and no
    binding gives it the role.
  versions: All.
  fix: Correct the subject's name or namespace, or remove the subject.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/129268
    - https://github.com/kubernetes/kubernetes/issues/129267

examples:
  - name: a typo
    complete: true
    manifest: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: web}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: wbe}  # <- warning: there is no ServiceAccount wbe
  - name: the account's name
    complete: true
    manifest: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: web}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: web}
  - name: only namespaces that the input covers are judged
    complete: true
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop}
      ---
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: web, namespace: default}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: web}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: web, namespace: shop}  # <- warning: no ServiceAccount shop/web
        - {kind: ServiceAccount, name: api, namespace: default}  # <- warning: no ServiceAccount default/api
        - {kind: ServiceAccount, name: web, namespace: default}
        - {kind: ServiceAccount, name: default, namespace: shop}
        - {kind: ServiceAccount, name: prometheus, namespace: monitoring}
        - {kind: Group, name: staff}
  - name: the account may be in another file
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: web}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: web}
  - name: installed in another namespace than the one that the binding names
    manifest: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: scaler, namespace: tools}
      ---
      apiVersion: batch/v1
      kind: Job
      metadata: {name: scaler, namespace: tools}
      spec:
        template:
          spec:
            serviceAccountName: scaler
            restartPolicy: Never
            containers: [{name: app, image: "registry.example.com/app:1.0"}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: scaler}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
      subjects:
        - {kind: ServiceAccount, name: scaler, namespace: kube-system}  # <- warning: is in tools, not kube-system
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: viewers}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: scaler, namespace: staging}
        - {kind: ServiceAccount, name: scaler, namespace: tools}
