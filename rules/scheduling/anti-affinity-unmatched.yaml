id: anti-affinity-unmatched
summary: An anti-affinity that was meant to spread replicas matches no pod
severity: warning
target: podSpec
kinds: [Deployment, StatefulSet]
once: true
each:
  term: "complete('workload') && !isUnbuilt(object) ? terms : []"
let:
  terms: >-
    (_requiredAntiAffinity
    + podSpec.?affinity.?podAntiAffinity.?preferredDuringSchedulingIgnoredDuringExecution.orValue([])
    .map(weighted, [?weighted.?podAffinityTerm]).flatten()).filter(t, has(t.labelSelector))
  spreadsItself: terms.exists(t, _selects(t.labelSelector, podLabels(object)))
  wanted: >-
    _expressionsOf(term.labelSelector).filter(e, e.?operator.orValue('') == 'In').map(e,
    e.?values.orValue([])).flatten()
  resemblesOwnLabels: >-
    wanted.exists(value, value != '' && podLabels(object).exists(key, own,
    own != '' && (own.contains(value) || value.contains(own))))
  hasReplicas: >-
    _replicasOf(object) > 1 || _replicasOf(object) > 0 && autoscalersOf(object).exists(h,
    h.spec.?maxReplicas.orValue(1) > 1)
when: >-
  !spreadsItself && _staysInNamespace(term) && resemblesOwnLabels && hasReplicas
  && size(selectedBy(term.labelSelector)) == 0 && !operatorNamespace && !_hasPatch(object)
at: term.labelSelector
message: no pod matches {{ requirementsOf(term.labelSelector) }}, so this term does not keep the replicas apart
labels:
  - {at: podLabels(object), text: the pods have these labels}
help: use labels of the pod template in labelSelector

note:
  title: An anti-affinity that matches nothing
  url: https://github.com/apache/pulsar-helm-chart/issues/39
  what: The replicas may all run on one node or in one zone, and fail with it. Nothing reports this beforehand.
  why: >-
    A term that matches no pod is always met, even a required one. The rule needs --complete or a cluster, and reports
    only a term that looks meant for the workload itself: it asks for a value that resembles one of the pod's labels,
    and no other term selects the pod.
  versions: All.
  fix: >-
    Use the pod's own labels. A required term then needs a node for each replica, and one more or a maxUnavailable of 1
    for a rollout.
  sources:
    - https://github.com/apache/pulsar-helm-chart/issues/39
    - https://github.com/grafana/mimir/issues/2681

examples:
  - name: the release's name in place of the label
    complete: true
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger}
      spec:
        replicas: 3
        selector: {matchLabels: {app: ledger}}
        template:
          metadata: {labels: {app: ledger}}
          spec:
            containers: [{name: app, image: "registry.example.com/app:1.0"}]
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: kubernetes.io/hostname
                    labelSelector: {matchLabels: {app: prod-ledger}}  # <- warning: no pod matches app=prod-ledger
  - name: the pod's own label
    complete: true
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: ledger}
      spec:
        replicas: 3
        selector: {matchLabels: {app: ledger}}
        template:
          metadata: {labels: {app: ledger}}
          spec:
            containers: [{name: app, image: "registry.example.com/app:1.0"}]
            affinity:
              podAntiAffinity:
                requiredDuringSchedulingIgnoredDuringExecution:
                  - topologyKey: kubernetes.io/hostname
                    labelSelector: {matchLabels: {app: ledger}}
  - name: a preference under the wrong key, with replicas from an autoscaler
    complete: true
    podSpec: |
      affinity:
        podAntiAffinity:
          preferredDuringSchedulingIgnoredDuringExecution:
            - weight: 50
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector: {matchLabels: {app: batch}}
            - weight: 100
              podAffinityTerm:
                topologyKey: topology.kubernetes.io/zone
                labelSelector:  # <- warning: no pod matches name In (example)
                  matchExpressions: [{key: name, operator: In, values: [example]}]
    manifest: |
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}
