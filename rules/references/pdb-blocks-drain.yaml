id: pdb-blocks-drain
summary: A PodDisruptionBudget allows no eviction
severity: warning
target: object
kinds: [PodDisruptionBudget]
passed: {name: disruption budgets}
preflight: drain
let:
  maxUnavailable: string(object.spec.?maxUnavailable.orValue(''))
  minAvailable: string(object.spec.?minAvailable.orValue(''))
  selected: selectedBy(object.spec.selector).filter(w, !ownerInInput(w))
  scaledToZero: size(selected) > 0 && selected.all(w, w.?spec.?replicas.orValue(1) == 0)
# An operator moves the pods of a budget that it owns.
when: object.?spec.?selector.hasValue() && !hasOwner && listable('workload')
arms:
  - when: maxUnavailable in ['0', '0%'] && !scaledToZero
    at: object.spec.maxUnavailable
    message: maxUnavailable {{ maxUnavailable }} allows no eviction, so draining a node with one of these pods hangs
    help: set maxUnavailable to 1

  - when: maxUnavailable == '' && minAvailable == '100%' && !scaledToZero
    at: object.spec.minAvailable
    message: minAvailable 100% allows no eviction, so draining a node with one of these pods hangs
    help: replace minAvailable with a maxUnavailable of 1

  - let:
      replicas: selected.map(w, fewestReplicasOf(w)).sum()
      number: int(minAvailable.replace('%', ''))
      # The server rounds a percentage up.
      mustStay: "minAvailable.endsWith('%') ? (number * replicas + 99) / 100 : number"
      # A patch or an autoscaler such as KEDA's may set another count.
      countIsFinal: >-
        selected.all(w, !scalableNamed(w.kind, nameOf(w)).exists(o, isFragment(o))
        && !autoscalersOf(w).exists(h, named('HorizontalPodAutoscaler', nameOf(h)).exists(o, isFragment(o)))
        && size(withField('custom', 'spec.scaleTargetRef.name', nameOf(w))) == 0)
    when: >-
      maxUnavailable == '' && minAvailable.matches('^[0-9]{1,9}%?$')
      && size(selected) > 0 && selected.all(w, isScalable(w)) && !scaledToZero
      && replicas > 0 && mustStay >= replicas && countIsFinal && listable('HorizontalPodAutoscaler')
    # Whoever installs the chart chooses the count.
    severity:
      info: selected.all(w, w.?spec.?replicas.hasValue() && !rootOf(w).hasValues && isFromValues(w.spec.replicas))
      warning: otherwise
    at: object.spec.minAvailable
    message: >-
      minAvailable {{ minAvailable }} allows no eviction with {{ replicas }} {{ replicas == 1 ? 'replica' : 'replicas' }},
      so draining a node with one of these pods hangs
    help: replace minAvailable with a maxUnavailable of 1, or run more replicas

note:
  title: A disruption budget that allows nothing
  url: https://github.com/kubernetes/api/blob/v0.36.0/policy/v1/types.go
  what: kubectl drain, a node upgrade or a scale-in stalls on these pods until it times out, if it ever does.
  why: >-
    An eviction is granted only if the budget still holds afterwards. It never does when no pod may be unavailable, or
    when minAvailable asks for all the replicas there are. Percentages round up, so 67% of 3 replicas is all 3. A
    workload with a HorizontalPodAutoscaler counts with its minReplicas. It is an info where the count is only the
    default of a chart that was rendered with no values.
  versions: All.
  fix: Set maxUnavailable to 1 in place of minAvailable, or run more replicas than must stay.
  sources:
    - https://github.com/kubernetes/api/blob/v0.36.0/policy/v1/types.go

examples:
  - name: the only replica must stay
    container: &app |
      ports: [{containerPort: 80}]
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: example}
      spec:
        minAvailable: 1  # <- warning: allows no eviction with 1 replica,
        selector: {matchLabels: {app: example}}
  - name: one pod may go
    container: *app
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: example}
      spec:
        maxUnavailable: 1
        selector: {matchLabels: {app: example}}
  - name: at any count
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        maxUnavailable: 0  # <- warning: maxUnavailable 0 allows no eviction
        selector: {matchLabels: {app: web}}
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: api}
      spec:
        minAvailable: 100%  # <- warning: minAvailable 100% allows no eviction
        selector: {matchLabels: {app: api}}
  - name: a percentage of the autoscaler's minimum rounds up
    container: *app
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        minReplicas: 3
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: all-three}
      spec:
        minAvailable: 67%  # <- warning: with 3 replicas
        selector: {}
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: two-of-three}
      spec:
        minAvailable: 66%
        selector: {}
  - name: a patch sets the count
    server: skip
    container: *app
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: example}
      spec: {replicas: 3}
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: example}
      spec:
        minAvailable: 1
        selector: {matchLabels: {app: example}}
  - name: the count is unknown
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        minAvailable: 1
        selector: {matchLabels: {app: web}}
  - name: a patch sets the autoscaler's minimum
    server: skip
    container: *app
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
        maxReplicas: 5
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec: {$patch: merge, minReplicas: 3}
      ---
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: example}
      spec:
        minAvailable: 1
        selector: {matchLabels: {app: example}}
