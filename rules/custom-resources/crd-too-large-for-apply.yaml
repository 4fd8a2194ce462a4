id: crd-too-large-for-apply
summary: An object is too large for client-side apply
# Elsewhere nothing tells how the object is applied.
severity:
  warning: apply == 'client-side'
  info: otherwise
target: object
data:
  limit: 262144
  lastAppliedOverhead: 49  # that annotation's key, and a newline after its value
let:
  annotations: object.?metadata.?annotations.orValue({})
  # kubectl writes `,"annotations":{}` into its copy if there are none.
  copy: "jsonSize(object) + (object.?metadata.?annotations.hasValue() ? 0 : 17)"
  own: >-
    type(annotations) != map ? 0
    : annotations.transformList(key, value, type(value) == string, size(bytes(key + value))).sum()
  total: copy + own + lastAppliedOverhead
  apply: rootOf(object).apply
  serverSide: annotation(object, 'argocd.argoproj.io/sync-options').matches('ServerSideApply=true|Replace=true')
when: "!stored && total > limit && !serverSide && (apply == 'client-side' || apply == 'unknown' && !_hasFluxMark)"
at: object.metadata.name
objectsTo: "[]"
message: client-side apply fails, because it needs {{ total }} bytes of annotations and {{ limit }} are allowed
help: use `kubectl apply --server-side`, or the sync option ServerSideApply=true in Argo CD

note:
  title: The size limit of client-side apply
  fieldNotes:
    - heading: ESO v0.19.0
      date: 2025-08-04
      otherSubject: true
  url: https://github.com/external-secrets/external-secrets/releases/tag/v0.19.0
  what: >-
    An apply fails with "metadata.annotations: Too long", although the object has hardly any annotations. The CRDs of
    External Secrets Operator grew past this point in v0.19.0. ConfigMaps with dashboards do too.
  why: >-
    Client-side apply, the default of kubectl and of Argo CD, keeps a JSON copy of the whole object in an annotation.
    All annotations together may take 256 KiB. Comments and indentation do not count, while YAML aliases count in full.
  versions: All.
  fix: >-
    Apply it server-side. For Argo CD, put ServerSideApply=true in the annotation argocd.argoproj.io/sync-options, which
    also silences this rule. So does that option on the Application. Flux applies server-side and Helm keeps no such
    copy, so the rule is silent for their objects. It is a warning under an Application that applies client-side, and an
    info where nothing tells how the object is applied.
  sources:
    - https://github.com/external-secrets/external-secrets/releases/tag/v0.19.0

examples:
  - name: a schema of over 256 KiB once its aliases are expanded
    server: skip
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: widgets.example.com  # <- info: and 262144 are allowed
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        scope: Namespaced
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  a: &a {type: string, description: "Large schemas are mostly descriptions of <fields> & their <values>."}
                  b: &b {type: object, properties: {a: *a, b: *a, c: *a, d: *a, e: *a, f: *a, g: *a, h: *a}}
                  c: &c {type: object, properties: {a: *b, b: *b, c: *b, d: *b, e: *b, f: *b, g: *b, h: *b}}
                  d: &d {type: object, properties: {a: *c, b: *c, c: *c, d: *c, e: *c, f: *c, g: *c, h: *c}}
                  e: {type: object, properties: {a: *d, b: *d, c: *d}}
  - name: Argo CD applies it server-side
    server: skip
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata:
        name: widgets.example.com
        annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}
      spec:
        group: example.com
        names: {kind: Widget, plural: widgets}
        scope: Namespaced
        versions:
          - name: v1
            served: true
            storage: true
            schema:
              openAPIV3Schema:
                type: object
                properties:
                  a: &a {type: string, description: "Large schemas are mostly descriptions of <fields> & their <values>."}
                  b: &b {type: object, properties: {a: *a, b: *a, c: *a, d: *a, e: *a, f: *a, g: *a, h: *a}}
                  c: &c {type: object, properties: {a: *b, b: *b, c: *b, d: *b, e: *b, f: *b, g: *b, h: *b}}
                  d: &d {type: object, properties: {a: *c, b: *c, c: *c, d: *c, e: *c, f: *c, g: *c, h: *c}}
                  e: {type: object, properties: {a: *d, b: *d, c: *d}}
  - name: a small object
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: dashboards}
      data: {overview.json: "{}"}
