id: pdb-selector-mismatch
summary: A PodDisruptionBudget shares its pods with another, or misses the pods that it is named after
severity: error
target: object
kinds: [PodDisruptionBudget]
let:
  selector: object.spec.selector
  selected: selectedBy(selector)
when: object.?spec.?selector.hasValue() && (object.apiVersion == 'policy/v1' || size(_expressionsOf(selector)) > 0)
at: selector
arms:
  # A drain leaves the pods of a DaemonSet alone.
  - let:
      shared: >-
        selected.filter(w, _isLongRunning(w) && w.kind != 'DaemonSet').map(w, _budgetsOf(w)
        .filter(other, nameOf(other) != nameOf(object) && _selects(selector, podLabels(w))
          && _together(other) && _sharesNamespace(other) && !_hasPatch(other) && !_hasPatch(w))
        .map(other, {'budget': other, 'workload': w})).flatten()
    when: size(shared) > 0 && !_hasPatch(object)
    preflight: drain
    objectsTo: shared.map(pair, nameOf(pair.budget))
    message: >-
      budget {{ nameOf(shared[0].budget) }} also covers the pods of {{ shared[0].workload.kind }}
      {{ nameOf(shared[0].workload) }}, so they cannot be evicted and a drain hangs
    labels:
      - {at: "shared[0].budget.spec.selector", text: the other budget}
    help: narrow or remove one of the two, so that each pod has one budget

  - let:
      unprotected: >-
        ([nameOf(object)] + (nameOf(object).endsWith('-pdb') ? [nameOf(object).substring(0, size(nameOf(object)) - 4)]
        : []))
        .map(name, named('workload', name)).flatten()
        .filter(w, _isLongRunning(w) && w.kind != 'DaemonSet' && size(_budgetsOf(w)) == 0 && !_hasPatch(w))
    when: >-
      complete('workload') && !isUnbuilt(object) && size(_expressionsOf(selector)) > 0 && size(selected) == 0
      && !hasOwner
      && size(unprotected) > 0 && !operatorNamespace && !_hasPatch(object)
    severity: warning
    message: >-
      no pod matches {{ requirementsOf(selector) }}, so a drain may take all replicas of {{ unprotected[0].kind }}
      {{ nameOf(unprotected[0]) }} at once
    labels:
      - {at: "podLabels(unprotected[0])", text: the pods have these labels}
    help: copy the selector of {{ unprotected[0].kind }} {{ nameOf(unprotected[0]) }}

note:
  title: A disruption budget with the wrong selector
  url: https://kubernetes.io/docs/concepts/scheduling-eviction/api-eviction/
  what: >-
    With two budgets on one pod, a drain or a node upgrade hangs on "This pod has more than one PodDisruptionBudget",
    whatever the budgets allow. With none, it evicts all replicas at once.
  why: >-
    The eviction API refuses to choose between budgets, and nothing checks a selector when it is applied. In policy/v1
    an empty selector covers every pod of the namespace. A budget that selects nothing is reported only with --complete
    or on a cluster, and only beside a workload of its name that no budget covers.
  versions: All.
  fix: Give each pod exactly one budget, with the selector of its workload.
  sources:
    - https://kubernetes.io/docs/concepts/scheduling-eviction/api-eviction/

examples:
  - name: one for the workload and one for the namespace
    container: &app |
      ports: [{containerPort: 80}]
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: example}
      spec:
        maxUnavailable: 1
        selector: {matchLabels: {app: example}}  # <- error: budget all also covers the pods of Deployment example
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: all}
      spec:
        maxUnavailable: 1
        selector: {}  # <- error: budget example also covers
  - name: one budget
    complete: true
    container: *app
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: example}
      spec:
        maxUnavailable: 1
        selector: {matchLabels: {app: example}}
  - name: it misses its workload; the other's is not installed
    complete: true
    container: *app
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: example-pdb}
      spec:
        maxUnavailable: 1
        selector: {matchLabels: {name: example}}  # <- warning: may take all replicas of Deployment example
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: dashboard}
      spec:
        maxUnavailable: 1
        selector: {matchLabels: {app: dashboard}}
  - name: among many budgets that share a label
    container: *app
    repeat:
      count: 10
      manifest: |
        apiVersion: policy/v1
        kind: PodDisruptionBudget
        metadata: {name: "part-{n}"}
        spec: {maxUnavailable: 1, selector: {matchLabels: {app: example, part: "p{n}"}}}
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudgetList
      items:
        - {metadata: {name: a}, spec: {selector: {matchLabels: {app: example}}}}  # <- error: budget b also covers
        - {metadata: {name: b}, spec: {selector: {matchLabels: {app: example}}}}  # <- error: budget a also covers
