id: selector-template-mismatch
summary: A workload's selector does not match the labels of its own pod template
severity: error
target: podSpec
kinds: [Deployment, ReplicaSet, StatefulSet, DaemonSet, ReplicationController]
once: true
let:
  selector: object.spec.?selector.orValue({})
  wantedLabels: "object.kind == 'ReplicationController' ? selector : selector.?matchLabels.orValue({})"
  templateLabels: object.spec.template.?metadata.?labels.orValue({})
  keysAreKnown: "!templateLabels.exists(name, awaitsSubstitution(name))"
label: not met by the template
labels:
  - {at: object.spec.template.metadata.labels, text: the pods' labels}
help: change the template's labels to match; on an existing apps/v1 object the selector cannot change
objectsTo: "[]"
arms:
  - each: {key: wantedLabels}
    when: >-
      (!(key in templateLabels) || templateLabels[key] != wantedLabels[key])
      && keysAreKnown && !awaitsSubstitution(key)
    at: wantedLabels[key]
    message: >-
      the selector asks for {{ key }}={{ wantedLabels[key] }} but the pod template has
      {{ key in templateLabels ? key + '=' + string(templateLabels[key]) : 'no such label' }}, so the API server
      rejects the {{ object.kind }}
  - each:
      term: "object.kind == 'ReplicationController' ? [] : selector.?matchExpressions.orValue([])"
    let:
      key: term.key
      present: key in templateLabels
      listed: present && templateLabels[key] in term.?values.orValue([])
      fails: >-
        term.operator == 'In' && !listed || term.operator == 'NotIn' && listed
        || term.operator == 'Exists' && !present || term.operator == 'DoesNotExist' && present
    when: has(term.key) && has(term.operator) && fails && keysAreKnown && !awaitsSubstitution(key)
    at: term
    message: >-
      the pod template's labels do not meet the selector's {{ term.operator }} requirement on {{ key }}, so the API
      server rejects the {{ object.kind }}

note:
  title: A selector must match its own template
  url: https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#label-selectors
  what: The apply fails, typically after a label was renamed in only one of the two places.
  why: >-
    A controller finds its pods through the selector, so it would never recognize those that it makes from this template.
    The template may have more labels than the selector asks for. The workload's own metadata.labels play no part.
  versions: All.
  fix: >-
    Bring the template's labels in line with the selector. In apps/v1 a selector is immutable, so for an object that
    exists this is the only way short of recreating it.
  sources:
    - https://kubernetes.io/docs/concepts/overview/working-with-objects/labels/#label-selectors

examples:
  - name: a label was renamed in one place
    server: rejects
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop}
      spec:
        selector:
          matchLabels:
            app: shop  # <- error: asks for app=shop but the pod template has app=store
        template:
          metadata:
            labels: {app: store}
          spec:
            containers:
              - {name: app, image: example.com/app:1.0}
  - name: the template has the label, and one more
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop}
      spec:
        selector:
          matchLabels:
            app: shop
        template:
          metadata:
            labels: {app: shop, tier: web}
          spec:
            containers:
              - {name: app, image: example.com/app:1.0}
  - name: only the first failing requirement is reported
    server: rejects
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop}
      spec:
        selector:
          matchExpressions:
            - {key: app, operator: In, values: [shop, store]}
            - {key: canary, operator: DoesNotExist}
            - {key: tier, operator: NotIn, values: [web]}  # <- error: NotIn requirement on tier
            - {key: team, operator: Exists}
        template:
          metadata:
            labels: {app: shop, tier: web}
          spec:
            containers:
              - {name: app, image: example.com/app:1.0}
  - name: a ReplicationController's plain map
    server: rejects
    manifest: |
      apiVersion: v1
      kind: ReplicationController
      metadata: {name: shop}
      spec:
        selector:
          tier: web  # <- error: has no such label
        template:
          metadata:
            labels: {app: shop}
          spec:
            containers:
              - {name: app, image: example.com/app:1.0}
