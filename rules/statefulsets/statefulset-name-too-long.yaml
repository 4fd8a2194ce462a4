id: statefulset-name-too-long
summary: A StatefulSet's name leaves no room for the revision hash in its pods' label
severity: error
target: object
kinds: [StatefulSet]
fragments: true
let:
  # `release-name` stands in for a name that is not known, and that may be one letter.
  length: size(nameOf(object).replace('release-name', 'x'))
when: length > 52 && object.apiVersion == 'apps/v1' && !isPlaceholder(object.metadata.name)
at: object.metadata.name
message: >-
  {{ nameOf(object).contains('release-name') ? 'at least ' : '' }}{{ length }} characters leave no room for the revision
  hash, so pods can be refused
help: shorten the name to 52 characters; the new StatefulSet gets new claims

note:
  title: A StatefulSet name of more than 52 characters
  url: https://github.com/kubernetes/kubernetes/issues/64023
  what: The StatefulSet applies cleanly and gets no pod. Only a FailedCreate event says "must be no more than 63 characters".
  why: >-
    Each pod gets the label controller-revision-hash, which is the name, a dash and a hash of up to 10 characters. A
    label's value may have 63. A hash that happens to be short hides the fault until a later revision.
  versions: >-
    All. Observed on a 1.34 node: a name of 58 characters got no pod, and one of 52 did.
  fix: >-
    Shorten the name, in a chart often with fullnameOverride. Claims are named after the StatefulSet, so move any data
    to the new ones.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/64023

examples:
  - name: 58 characters
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: warehouse-inventory-search-index-for-northern-europe-store  # <- error: 58 characters
      spec:
        selector: {matchLabels: {app: search}}
        template:
          metadata: {labels: {app: search}}
          spec: {containers: [{name: app, image: "example.com/app:1.0"}]}
  - name: 52 characters
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata:
        name: warehouse-inventory-search-index-for-northern-europe
      spec:
        selector: {matchLabels: {app: search}}
        template:
          metadata: {labels: {app: search}}
          spec: {containers: [{name: app, image: "example.com/app:1.0"}]}
