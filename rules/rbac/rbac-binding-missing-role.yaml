id: rbac-binding-missing-role
summary: A binding refers to a role that does not exist
severity: warning
target: object
kinds: [RoleBinding, ClusterRoleBinding]
let:
  hasRole: size(named('Role', roleRefName)) > 0
  hasClusterRole: size(named('ClusterRole', roleRefName)) > 0
when: roleRefName != '' && !roleRefName.startsWith('system:') && !builtInRbac
at: object.roleRef.name
help: create the role, or recreate the binding with the right roleRef, which cannot be edited
arms:
  - when: >-
      object.kind == 'RoleBinding' && roleRefKind == 'Role' && complete('Role')
      && roleRefName != 'extension-apiserver-authentication-reader' && !hasRole
    message: >-
      the namespace has no Role {{ roleRefName }}{{ hasClusterRole ? ' (that is a ClusterRole)' : '' }},
      so this binding grants nothing
  - let:
      # --complete speaks only of namespaces. Input that has cluster-admin is taken to have every ClusterRole.
      allSeen: complete('ClusterRole') && size(named('ClusterRole', 'cluster-admin')) > 0
    when: roleRefKind == 'ClusterRole' && allSeen && !(roleRefName in ['admin', 'edit', 'view']) && !hasClusterRole
    message: >-
      there is no ClusterRole {{ roleRefName }}{{ hasRole ? ' (that is a Role)' : '' }}, so this binding grants nothing

note:
  title: Background of RoleBinding and ClusterRoleBinding
  fieldNotes:
    - heading: RoleBinding / ClusterRoleBinding の実装の背景
      date: 2025-01-15
  url: https://github.com/kubernetes/kubernetes/issues/129268
  what: >-
    The subjects get Forbidden although the binding exists. Should anyone later create a role of that name, they get
    whatever it allows.
  why: >-
    The reference is left unchecked on purpose, so that roles and bindings can be applied in any order. The rule needs
    --complete or a cluster. It reports a missing ClusterRole only if the input has cluster-admin, as a sign that it
    holds all of them.
  versions: All.
  fix: Create the role, or correct roleRef. That field is immutable, so delete the binding and create it again.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/129268

examples:
  - name: the wrong kind
    complete: true
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reader}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: reader}
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: Role
        name: reader  # <- warning: no Role reader (that is a ClusterRole)
  - name: the right kind
    complete: true
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reader}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: reader}
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: reader
  - name: a dump with every ClusterRole
    complete: true
    server: skip
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: cluster-admin}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: reader}
      roleRef:
        apiGroup: rbac.authorization.k8s.io
        kind: ClusterRole
        name: reader  # <- warning: there is no ClusterRole reader,
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: viewer}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
  - name: a ClusterRole from elsewhere, and a built-in Role
    complete: true
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: reader}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: reader}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: auth-reader, namespace: kube-system}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: extension-apiserver-authentication-reader}
  - name: the Role may be in another file
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: reader}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: reader}
