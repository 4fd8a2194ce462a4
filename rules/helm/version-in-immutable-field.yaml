id: version-in-immutable-field
summary: A label that changes with each release is in a field that cannot change
severity: warning
target: object
kinds: [Deployment, StatefulSet, DaemonSet]
fragments: true
data:
  fluxForce: kustomize.toolkit.fluxcd.io/force
  versionLabels: [helm.sh/chart, chart, app.kubernetes.io/version]
each:
  field: >-
    [?object.?spec.?selector.?matchLabels]
      .map(labels, versionLabels.exists(key, key in labels), {'labels': labels, 'name': 'the selector'})
    + object.?spec.?volumeClaimTemplates.orValue([]).filter(template, template.?metadata.?labels.hasValue())
      .map(template, {'labels': template.metadata.labels, 'name': 'a claim template'})
  key: versionLabels.filter(key, key in field.labels)
let:
  versions: field.labels[key].findAll('[0-9]+([.][0-9]+)+')
  eachVersionIsAWorkload: versions.exists(v, nameOf(object).replace('.', '').replace('-', '').contains(v.replace('.', '')))
  isRecreated: >-
    annotation(object, 'helm.sh/hook') != '' || annotation(object, 'argocd.argoproj.io/sync-options').contains('Force=true')
    || 'enabled' in [annotation(object, fluxForce), label(object, fluxForce)]
when: size(versions) > 0 && object.apiVersion == 'apps/v1' && !eachVersionIsAWorkload && !hasOwner && !isRecreated
at: field.labels[key]
objectsTo: key + ' in ' + field.name
message: "`{{ key }}` changes with each release, but {{ field.name }} is immutable, so the next upgrade is refused"
help: remove the label before the first install; after it, keep the value as it is or recreate the {{ object.kind }}

note:
  title: A version in a selector or a claim template
  url: https://github.com/helm/charts/issues/7680
  what: >-
    The install works. The upgrade to the next version fails with "field is immutable", or for a StatefulSet with
    "updates to statefulset spec for fields other than".
  why: >-
    A chart's common labels hold its version, and are easily included where only the selector labels belong. A
    workload's selector and a StatefulSet's claim templates can never be changed.
  versions: "All. Observed on a 1.34 node: `helm upgrade` was refused for both fields."
  fix: >-
    Use only labels that stay the same there. Removing the label from an installed workload is refused too: write the
    installed value in place of the template, or delete the workload and create it again.
  sources:
    - https://github.com/helm/charts/issues/7680
    - https://github.com/helm/charts/issues/7803
    - https://github.com/jetstack/version-checker/issues/140

examples:
  - name: the common labels as the selector
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api}
      spec:
        selector:
          matchLabels:
            app: api
            helm.sh/chart: api-3.0.1  # <- warning: the selector is immutable
        template:
          metadata: {labels: {app: api, helm.sh/chart: api-3.0.1}}
          spec: {containers: [{name: app, image: "example.com/app:1.0"}]}
  - name: only the pods have it
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: api}
      spec:
        selector:
          matchLabels:
            app: api
        template:
          metadata: {labels: {app: api, helm.sh/chart: api-3.0.1}}
          spec: {containers: [{name: app, image: "example.com/app:1.0"}]}
  - name: a claim template
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec: {containers: [{name: app, image: "example.com/db:1.0"}]}
        volumeClaimTemplates:
          - metadata:
              name: data
              labels: {app.kubernetes.io/version: 3.0.1}  # <- warning: a claim template is immutable
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
