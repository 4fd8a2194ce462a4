id: rbac-node-patch-deletes
summary: The right to change a Node is also the right to delete it
severity: info
target: object
kinds: [ClusterRole]
data:
  writeVerbs: [patch, update]
let:
  rules: object.?rules.orValue([])
  writers: >-
    rules.filter(rule, writeVerbs.exists(verb,
    grants(rule, verb, '', 'nodes') || grants(rule, verb, '', 'nodes/status')))
when: "!builtInRbac && size(writers) > 0 && !rules.exists(rule, grants(rule, 'delete', '', 'nodes'))"
at: writers[0].verbs.filter(verb, verb in writeVerbs || verb == '*')[0]
objectsTo: "[]"
message: whoever has ClusterRole {{ nameOf(object) }} can delete a Node, by giving it an owner that does not exist
help: drop the verb if it is not needed, or turn on the OwnerReferencesPermissionEnforcement admission plugin

note:
  title: The right to patch a Node can delete it
  fieldNotes:
    - heading: Update NodeRestriction to prevent nodes from updating their OwnerReferences
      date: 2025-08-05
      otherSubject: true
  url: https://github.com/kubernetes/kubernetes/issues/133471
  what: A role that was meant to label Nodes or report their status can remove them from the cluster.
  why: >-
    A write to nodes or nodes/status can set ownerReferences. If the owner does not exist, the garbage collector deletes
    the Node with its own rights. The fix for CVE-2025-5187 (1.31.12, 1.32.8, 1.33.4) stops kubelets from doing so, but
    no other user.
  versions: All, unless the OwnerReferencesPermissionEnforcement admission plugin is on. By default it is off.
  fix: Grant patch and update on Nodes only where you would grant delete, or turn that plugin on.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/133471

examples:
  - name: a node labeller
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: labeller}
      rules:
        - apiGroups: [""]
          resources: [nodes]
          verbs: [get, patch]  # <- info: ClusterRole labeller can delete a Node
  - name: reading only
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: labeller}
      rules:
        - apiGroups: [""]
          resources: [nodes]
          verbs: [get]
  - name: the status is enough, and a role is reported once
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reporter}
      rules:
        - {apiGroups: [""], resources: [nodes/status], verbs: ["*"]}  # <- info: can delete a Node
        - {apiGroups: [""], resources: [nodes], verbs: [update]}
  - name: it may delete anyway
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: provisioner}
      rules:
        - {apiGroups: [""], resources: [nodes], verbs: [patch]}
        - {apiGroups: [""], resources: ["*"], verbs: [delete]}
  - name: another subresource, and another group's nodes
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: storage}
      rules:
        - {apiGroups: [""], resources: [nodes/proxy], verbs: [update]}
        - {apiGroups: [longhorn.io], resources: [nodes], verbs: [update]}
