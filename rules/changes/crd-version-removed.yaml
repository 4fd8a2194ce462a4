id: crd-version-removed
summary: A CustomResourceDefinition drops a version that is still stored, or still used
severity: error
target: change
kinds: [CustomResourceDefinition]
once: true
let:
  versionsOf(crd): crd.?spec.?versions.orValue([]).filter(v, has(v.name))
  namesWith(crd, flag): versionsOf(crd).filter(v, v[?flag].orValue(false)).map(v, v.name)
when: size(versionsOf(object)) > 0
at: object.spec.versions
objectsTo: name
arms:
  - each:
      name: "_oldIsLive ? oldObject.?status.?storedVersions.orValue([]) : namesWith(oldObject, 'storage')"
    when: "!versionsOf(object).exists(v, v.name == name)"
    message: "{{ name }} is still a stored version, so the apply will be refused"
    help: keep {{ name }} in the list until the stored objects are rewritten and status.storedVersions no longer has it
  - each:
      name: namesWith(oldObject, 'served').filter(name, !(name in namesWith(object, 'served')))
    let:
      users: >-
        _manifestsAmong(_allCustomObjects.filter(o, o.apiVersion == object.spec.group + '/' + name
        && o.kind == object.spec.names.?kind.orValue('')))
    when: size(users) > 0
    message: "{{ users[0].kind }} {{ nameOf(users[0]) }} uses {{ name }}, which is no longer served, so its next apply fails"
    labels:
      - {at: "users[0].apiVersion", text: still used here}
    help: move the manifests to a version that is served, or keep serving {{ name }}

note:
  title: Removing a version of a custom resource
  url: https://github.com/kubernetes/apiextensions-apiserver/blob/master/pkg/apis/apiextensions/validation/validation.go
  what: The new definition is refused. Or it is accepted, and the next apply of an object of that version fails.
  why: >-
    The server remembers every version that objects were ever stored in, and refuses a definition that lacks one, even
    if no such object exists (observed). Files show only the old revision's storage version; --live sees them all.
    Forcing the apply is no way out, since recreating a definition deletes all its objects.
  versions: All.
  fix: >-
    Add the new version beside the old, rewrite the stored objects, take the old one out of status.storedVersions, and
    only then remove it.
  sources:
    - https://github.com/kubernetes/apiextensions-apiserver/blob/master/pkg/apis/apiextensions/validation/validation.go

examples:
  - name: the storage version is replaced
    old:
      manifest: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          names: {kind: Widget, plural: widgets}
          scope: Namespaced
          versions:
            - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        scope: Namespaced
        versions:  # <- error: v1alpha1 is still a stored version
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - name: the old version stays in the list
    old:
      manifest: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          names: {kind: Widget, plural: widgets}
          scope: Namespaced
          versions:
            - {name: v1alpha1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        scope: Namespaced
        versions:
          - {name: v1alpha1, served: false, storage: false, schema: {openAPIV3Schema: {type: object}}}
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
  - name: a manifest still uses it
    server: skip
    old:
      manifest: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata: {name: widgets.example.com}
        spec:
          group: example.com
          names: {kind: Widget, plural: widgets}
          scope: Namespaced
          versions:
            - {name: v1beta1, served: true, storage: false, schema: {openAPIV3Schema: {type: object}}}
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        ---
        apiVersion: example.com/v1beta1
        kind: Widget
        metadata: {name: blue}
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: widgets.example.com}
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        scope: Namespaced
        versions:  # <- error: Widget blue uses v1beta1
          - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
      ---
      apiVersion: example.com/v1beta1
      kind: Widget
      metadata: {name: blue}
