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
# Every namespace has `default`, and the controllers in kube-system make their accounts on demand.
when: >-
  subject.?kind.orValue('') == 'ServiceAccount' && !(account in ['', 'default']) && home != 'kube-system'
  && !builtInRbac
at: subject.name
objectsTo: "[home + '/' + account, roleRefKind + '/' + roleRefName]"
message: >-
  there is no ServiceAccount {{ home == '' ? '' : home + '/' }}{{ account }}, so nobody has this role until someone
  creates an account of that name
help: correct the subject's name or namespace, or remove the subject
arms:
  - when: local && complete('ServiceAccount') && size(named('ServiceAccount', account)) == 0 && !operatorNamespace
  - let:
      covered: size(named('Namespace', home)) > 0 || inNamespace('any', home).exists(o, namespaceOf(o) == home)
    when: >-
      !local && written != '' && !isPlaceholder(home) && complete('ServiceAccount', home)
      && size(named('ServiceAccount', account, home)) == 0 && covered
      && !inNamespace('custom', home).exists(o, mayMakeObjects(o))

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
    Subjects are left unchecked on purpose, so that objects can be applied in any order. The rule needs --complete or a
    cluster, and judges only namespaces of which the input holds something.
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
