id: quota-refuses-pods
summary: A ResourceQuota or LimitRange refuses a workload's pods
severity: error
target: container
once: true
data:
  demands:
    - {key: cpu, side: requests, resource: cpu}
    - {key: requests.cpu, side: requests, resource: cpu}
    - {key: limits.cpu, side: limits, resource: cpu}
    - {key: memory, side: requests, resource: memory}
    - {key: requests.memory, side: requests, resource: memory}
    - {key: limits.memory, side: limits, resource: memory}
  resources: [cpu, memory]
let:
  hasLimits: size(computeQuotas) > 0 || size(_containerRanges) > 0
  # Of several LimitRanges it is not defined which one gives the default.
  ranges: "size(inNamespace('LimitRange')) == 1 && appliesHere ? _containerRanges : []"
  appliesHere: inNamespace('LimitRange').all(o, _together(o) && _sharesNamespace(o) && !_hasPatch(o))
  isFinal: _makesPods(object) && !_isResized(object) && !_hasPatch(object)
when: hasLimits
arms:
  - each: {quota: computeQuotas}
    let:
      unmet: >-
        demands.filter(demand, demand.key in quota.spec.hard
        && _statedAmount(container, demand.side, demand.resource) == ''
        && !_rangeSupplies(demand.side, demand.resource))
        .map(demand, demand.side + '.' + demand.resource).distinct()
    when: >-
      size(unmet) > 0 && complete('LimitRange') && !isUnbuilt(object) && _sharesNamespace(quota) && isFinal
      && !([quota] + inNamespace('LimitRange')).exists(o, _hasPatch(o))
    at: [container.resources, container.name]
    objectsTo: unmet
    message: >-
      quota {{ nameOf(quota) }} demands {{ unmet }} and container {{ container.?name.orValue('') }} has none, so
      {{ _refusal }}
    labels:
      - {at: quota.spec.hard, text: each container must state these}
    help: set {{ unmet }} in the container's resources, or give the namespace a LimitRange with defaults

  - each: {range: ranges, resource: resources}
    let:
      request: _statedAmount(container, 'requests', resource)
      supplied: range.?default[?resource].or(range.?max[?resource]).orValue('')
    when: _statedAmount(container, 'limits', resource) == '' && _isMoreThan(request, supplied) && isFinal
    at: request
    message: >-
      the {{ resource }} request {{ request }} is above the limit of {{ supplied }} that the LimitRange fills in, so
      {{ _refusal }}
    labels:
      - {at: supplied, text: becomes the limit}
    help: set a {{ resource }} limit that the LimitRange allows and that is no lower than the request

  - each: {range: ranges, resource: resources}
    let:
      limit: _statedAmount(container, 'limits', resource)
      most: range.?max[?resource].orValue('')
    when: _isMoreThan(limit, most) && isFinal
    at: limit
    message: the {{ resource }} limit {{ limit }} is above the LimitRange's maximum of {{ most }}, so {{ _refusal }}
    labels:
      - {at: most, text: the maximum}
    help: lower the limit, or raise the maximum

  - each: {range: ranges, resource: resources}
    let:
      request: _statedAmount(container, 'requests', resource)
      least: range.?min[?resource].orValue('')
    when: _isMoreThan(least, request) && isFinal
    at: request
    message: >-
      the {{ resource }} request {{ request }} is below the LimitRange's minimum of {{ least }}, so {{ _refusal }}
    labels:
      - {at: least, text: the minimum}
    help: raise the request, or lower the minimum

note:
  title: Pods that a quota or a LimitRange refuses
  url: https://kubernetes.io/docs/concepts/policy/limit-range/
  what: >-
    The workload is stored and gets no new pod. Its FailedCreate events say "failed quota: must specify limits.cpu",
    "must be less than or equal to memory limit" or "maximum memory usage per Container".
  why: >-
    Both are checked when a pod is admitted, not when its template is. A quota on CPU or memory makes every container,
    init containers too, state that request or limit, unless a LimitRange supplies it; this part needs --complete or a
    cluster. A LimitRange fills in its default limit even if the request is higher. The rule assumes that no mutating
    webhook sets resources. It passes over quotas with scopes, pods with resources of their own, and workloads that a
    VerticalPodAutoscaler names.
  versions: All.
  fix: Set the request and limit within the namespace's bounds, or give the LimitRange a fitting default.
  sources:
    - https://kubernetes.io/docs/concepts/policy/limit-range/

examples:
  - name: the quota counts CPU limits
    complete: true
    container: |
      resources:  # <- error: quota budget demands limits.cpu and container app has none
        requests: {cpu: 100m}
    manifest: &quota |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: budget}
      spec:
        hard: {requests.cpu: "10", limits.cpu: "20"}
  - name: a limit, which is also the request
    complete: true
    container: |
      resources:
        limits: {cpu: 500m}
    manifest: *quota
  - name: a LimitRange may be in another file
    container: |
      resources: {}
    manifest: *quota
  - name: the bounds and the default of a LimitRange
    complete: true
    podSpec: |
      containers:
        - {name: filled, image: app}
        - {name: large, image: app, resources: {requests: {memory: 1Gi}}}  # <- error: above the limit of 256Mi
        - {name: huge, image: app, resources: {limits: {memory: 4Gi}}}  # <- error: maximum of 2Gi
        - {name: tiny, image: app, resources: {requests: {cpu: 0.01}}}  # <- error: minimum of 50m
    manifest: |
      apiVersion: v1
      kind: LimitRange
      metadata: {name: limits}
      spec:
        limits:
          - {type: Container, default: {memory: 256Mi}, max: {memory: 2Gi}, min: {cpu: 50m}}
      ---
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: budget}
      spec:
        hard: {cpu: "10", limits.memory: 20Gi}
