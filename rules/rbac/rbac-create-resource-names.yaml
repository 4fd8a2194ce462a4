id: rbac-create-resource-names
summary: create cannot be limited by resourceNames
severity: warning
target: object
kinds: [Role, ClusterRole]
each:
  rule: object.?rules
let:
  # Neither `*` nor a subresource such as pods/exec, whose URL does hold the name.
  plainResources: rule.?resources.orValue([]).filter(resource, resource.matches('^[A-Za-z0-9.-]+$'))
  forbidden: >-
    plainResources.filter(resource, rule.?apiGroups.orValue([]).exists(group,
    (group in builtInGroups || resource + '.' + group in definedResources)
    && !object.rules.exists(other, !_limitsCreate(other) && grants(other, 'create', group, resource))))
  builtInGroups: (['*'] + table('api-lifecycle').map(row, apiGroupOf(row.apiVersion))).distinct()
  definedResources: >-
    everywhere('CustomResourceDefinition').map(definition,
    definition.?spec.?names.?plural.orValue('').trim() + '.' + definition.?spec.?group.orValue('').trim())
when: _limitsCreate(rule) && 'create' in rule.?verbs.orValue([]) && !builtInRbac && size(forbidden) > 0
at: rule.verbs.filter(verb, verb == 'create')[0]
objectsTo: forbidden
message: creating {{ forbidden }} stays forbidden, because a create request has no name for resourceNames to match
labels:
  - {at: rule.resourceNames, text: matched against the URL}
help: move create to a rule without resourceNames, or grant patch too and create by server-side apply

note:
  title: Authorization differs between client-side and server-side apply
  fieldNotes:
    - heading: client-side apply と server-side apply でのリソース作成時の認可の違い
      date: 2025-01-28
  url: https://github.com/kubernetes/kubernetes/issues/80295
  what: >-
    The role seems to allow creating one named object. Yet kubectl create, the first client-side kubectl apply and a
    client library's create call all get Forbidden.
  why: >-
    The authorizer sees only the URL, and a create posts to the collection with the name in the body. Server-side apply
    sends a patch to the object's own URL, so it succeeds if the role also has patch. Subresources such as pods/exec
    have the name in their URL and work as expected, and the empty name "" matches every create. A resource is judged
    only if its group is Kubernetes' own or the scan has its definition, since programs also ask the authorizer about
    resources that no API serves.
  versions: All.
  fix: >-
    Grant create in a rule of its own without resourceNames, which allows any name. To keep the limit, create the
    object by server-side apply.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/80295

examples:
  - name: leader election cannot create its lease
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: leader}
      rules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          resourceNames: [lock]
          verbs: [get, create, update]  # <- warning: creating leases stays forbidden
  - name: create in a rule of its own
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: leader}
      rules:
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          resourceNames: [lock]
          verbs: [get, update]
        - apiGroups: [coordination.k8s.io]
          resources: [leases]
          verbs: [create]
  - name: another rule covers only one of the resources
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: settings}
      rules:
        - apiGroups: [""]
          resources: [configmaps, services]
          resourceNames: [settings]
          verbs: [create]  # <- warning: creating services stays forbidden
        - apiGroups: ["*"]
          resources: [configmaps]
          verbs: ["*"]
  - name: a subresource, and a wildcard verb
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: token}
      rules:
        - apiGroups: [""]
          resources: [serviceaccounts/token]
          resourceNames: [web]
          verbs: [create]
        - apiGroups: [""]
          resources: [configmaps]
          resourceNames: [settings]
          verbs: ["*"]
  - name: the empty name matches a create
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: leader}
      rules:
        - {apiGroups: [coordination.k8s.io], resources: [leases], resourceNames: [lock, ""], verbs: [create]}
  - name: only a resource that an API serves
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        scope: Namespaced
        versions: [{name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}]
      ---
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: writer}
      rules:
        - {apiGroups: [example.com], resources: [widgets], resourceNames: [a], verbs: [create]}  # <- warning: widgets
        - {apiGroups: [logs.example.com], resources: [application], resourceNames: [logs], verbs: [create]}
