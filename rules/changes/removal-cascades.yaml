id: removal-cascades
summary: A Namespace or a CustomResourceDefinition is removed while manifests still need it
severity:
  warning: syncPolicyOf(oldObject).?prunes.orValue(false)
  info: otherwise
target: change
kinds: [Namespace, CustomResourceDefinition]
operations: [DELETE]
let:
  name: nameOf(oldObject)
  allObjects: everywhere('any')
  left: >-
    _manifestsAmong(oldObject.kind == 'Namespace'
    ? (size(inNamespace('any', name)) == 0 ? [] : allObjects.filter(o, namespaceOf(o) == name))
    : _allCustomObjects.filter(o, o.kind == oldObject.spec.names.?kind.orValue('')
      && apiGroupOf(o.apiVersion) == oldObject.spec.group))
  # A kustomization gives its `namespace` to a Namespace that is written under any other name.
  mayBeRenamed: >-
    oldObject.kind == 'Namespace'
    && _unbuiltKustomizations.exists(k, k.?namespace.orValue('') == name && folderOf(k) != folderOf(oldObject))
when: size(left) > 0 && !_isKept(oldObject) && !mayBeRenamed
at: oldObject.metadata.name
objectsTo: "[]"
message: >-
  pruning this {{ oldObject.kind == 'Namespace' ? 'Namespace deletes all that is in it'
  : 'definition deletes every ' + left[0].kind }}, and {{ size(left) == 1 ? '1 such object is'
  : string(size(left)) + ' such objects are' }} still in the manifests
label: removed
labels:
  - {at: "left[0].metadata.name", text: this is deleted with it}
help: mark it as kept in an earlier change, let that be applied, and then remove it

note:
  title: Deletions that take other objects with them
  url: https://github.com/fluxcd/website/blob/main/content/en/flux/faq.md
  what: Everything in the namespace, or every object of the kind, is deleted. Bringing the manifest back does not restore them.
  why: >-
    The usual cause is a hand-over: a chart or an operator is to own the Namespace or the definition from now on. The tool
    that owned it prunes it first. This is a warning where the input shows that the tool prunes, and an info otherwise.
  versions: All.
  fix: >-
    First mark it with `helm.sh/resource-policy: keep`, `kustomize.toolkit.fluxcd.io/prune: disabled` or Argo CD's
    `Prune=false`. Remove it once that has been applied.
  sources:
    - https://github.com/fluxcd/website/blob/main/content/en/flux/faq.md

examples:
  - name: the Namespace goes, and its objects stay
    server: skip
    old:
      manifest: |
        apiVersion: v1
        kind: Namespace
        metadata:
          name: shop  # <- info: 1 such object is still
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: shop}
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings, namespace: shop}
  - name: it was marked as kept
    server: skip
    old:
      manifest: |
        apiVersion: v1
        kind: Namespace
        metadata: {name: shop, annotations: {helm.sh/resource-policy: keep}}
        ---
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings, namespace: shop}
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings, namespace: shop}
  - name: a definition
    server: skip
    old:
      manifest: |
        apiVersion: apiextensions.k8s.io/v1
        kind: CustomResourceDefinition
        metadata:
          name: widgets.example.com  # <- info: deletes every Widget
        spec:
          group: example.com
          names: {kind: Widget, plural: widgets}
          scope: Namespaced
          versions:
            - {name: v1, served: true, storage: true, schema: {openAPIV3Schema: {type: object}}}
        ---
        apiVersion: example.com/v1
        kind: Widget
        metadata: {name: blue}
    manifest: |
      apiVersion: example.com/v1
      kind: Widget
      metadata: {name: blue}
