id: archived-project
summary: An object belongs to a project that is archived
severity: info
target: object
data:
  # By API group. A live scan lists the kinds.
  projects:
    hnc.x-k8s.io:
      name: the Hierarchical Namespace Controller
      archived: April 2025
      kinds: [HNCConfiguration, HierarchicalResourceQuota, HierarchyConfiguration, SubnamespaceAnchor]
liveKinds: >-
  ['CustomResourceDefinition'] + projects.map(group, projects[group].kinds.map(kind, group + '/' + kind)).flatten()
let:
  isDefinition: object.kind == 'CustomResourceDefinition'
  field: "isDefinition ? object.?spec.?group.orValue('') : object.apiVersion"
  group: field.split('/')[0]
  project: projects[group]
when: group in projects
at: field
objectsTo: group
message: "{{ group }} belongs to {{ project.name }}, which was archived in {{ project.archived }} and gets no fixes"
help: move to a maintained fork or to another project

note:
  title: Archived projects
  fieldNotes:
    - heading: "REQUEST: Archive repo kubernetes-sigs/hierarchical-namespaces"
      date: 2025-03-25
      otherSubject: true
  url: https://github.com/kubernetes/org/pull/5544
  what: The controller behind this object still runs, but nobody fixes its bugs or its security holes.
  why: >-
    The repository of the Hierarchical Namespace Controller was archived in April 2025. A maintained fork may keep the
    API group, and a manifest cannot tell the two apart, so this is only an info.
  versions: All.
  fix: Move to a maintained fork or to another project. If you have, ignore this rule.
  sources:
    - https://github.com/kubernetes/org/pull/5544

examples:
  - name: a subnamespace
    server: skip
    manifest: |
      apiVersion: hnc.x-k8s.io/v1alpha2  # <- info: archived in April 2025
      kind: SubnamespaceAnchor
      metadata: {name: team-a}
  - name: a plain namespace, with a label left over
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: team-a
        labels: {hnc.x-k8s.io/included-namespace: "true"}
  - name: the project's definitions
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: subnamespaceanchors.hnc.x-k8s.io}
      spec:
        group: hnc.x-k8s.io  # <- info: belongs to the Hierarchical Namespace Controller
        names: {kind: SubnamespaceAnchor, plural: subnamespaceanchors}
        scope: Namespaced
        versions:
          - {name: v1alpha2, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - name: another x-k8s.io group
    server: skip
    manifest: |
      apiVersion: kueue.x-k8s.io/v1beta1
      kind: LocalQueue
      metadata: {name: team-a}
