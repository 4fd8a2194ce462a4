id: rbac-anonymous-binding
summary: A role is granted to requests without credentials
severity: warning
target: object
kinds: [RoleBinding, ClusterRoleBinding]
data:
  publicRoles:
    - system:public-info-viewer
    - system:service-account-issuer-discovery
    - kubeadm:bootstrap-signer-clusterinfo
each:
  subject: object.?subjects
let:
  kind: subject.?kind.orValue('')
  name: subject.?name.orValue('')
  anonymous: kind == 'User' && name == 'system:anonymous' || kind == 'Group' && name == 'system:unauthenticated'
  roles: "roleRefKind == 'Role' ? named('Role', roleRefName) : named('ClusterRole', roleRefName)"
  harmless: roleRefName in publicRoles || roles.exists(role, grantsOnlyFixedUrls(role))
when: anonymous && !harmless && (roleRefKind == 'Role' || listable('ClusterRole'))
at: subject.name
objectsTo: "[name, roleRefKind + '/' + roleRefName]"
message: anyone who can reach the API server gets {{ roleRefKind }} {{ roleRefName }}, without credentials
help: bind the role to a ServiceAccount or to a group of real users

note:
  title: Roles bound to anonymous requests
  fieldNotes:
    - heading: EKS の匿名ユーザーに対する制限
      date: 2025-02-02
      otherSubject: true
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-auth/4633-anonymous-auth-configurable-endpoints
  what: >-
    Every request that comes without credentials has this role's rights. On a cluster that confines anonymous requests
    to its health endpoints, whatever relied on the binding breaks instead.
  why: >-
    The server treats such a request as the user system:anonymous in the group system:unauthenticated, and RBAC binds
    them like anyone else. Roles that are meant to be public, and roles that list only fixed non-resource URLs, are not
    reported.
  versions: All. From 1.32 a cluster can confine anonymous access without turning on a gate, and EKS does.
  fix: Give the client credentials, and bind the role to its ServiceAccount or group.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-auth/4633-anonymous-auth-configurable-endpoints

examples:
  - name: anyone may read the cluster
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: dashboard}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: User, name: "system:anonymous"}  # <- warning: gets ClusterRole view, without credentials
  - name: an account of its own
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: dashboard}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: view}
      subjects:
        - {kind: ServiceAccount, name: dashboard, namespace: default}
  - name: the kind must fit the name
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: RoleBinding
      metadata: {name: "system:editors"}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: edit}
      subjects:
        - {kind: Group, name: "system:unauthenticated"}  # <- warning: gets ClusterRole edit
        - {kind: Group, name: "system:anonymous"}
        - {kind: Group, name: "system:authenticated"}
  - name: a health endpoint, and a role that is meant to be public
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: health}
      rules:
        - {nonResourceURLs: [/healthz], verbs: [get]}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: health}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: health}
      subjects:
        - {kind: Group, name: "system:unauthenticated"}
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRoleBinding
      metadata: {name: oidc-discovery}
      roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: "system:service-account-issuer-discovery"}
      subjects:
        - {kind: Group, name: "system:unauthenticated"}
