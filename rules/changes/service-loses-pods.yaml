id: service-loses-pods
summary: After the change a Service no longer reaches the pods that it served
severity: warning
target: change
kinds: [Service]
supersedes: [service-selector-unmatched]
once: true
let:
  selectorOf(service): "_isExternalName(service) ? {} : service.?spec.?selector.orValue({})"
  # The new versions of the workloads that it selected.
  served: _partnersOf(before(selectedBy(selectorOf(object)))).filter(w, !isFragment(w))
  selected: selectedBy(selectorOf(object))
  servedNames: served.map(w, _kindAndName(w))
  keepsWorkloads: size(selected) > 0 && selected.all(w, _kindAndName(w) in servedNames)
when: size(selectorOf(object)) > 0 && size(selectorOf(oldObject)) > 0 && size(served) > 0
at: object.spec.selector
objectsTo: "[]"
arms:
  - when: size(selected) == 0
    message: this Service selected the pods of {{ served[0].kind }} {{ nameOf(served[0]) }}, and now selects none
    labels:
      - {at: "podLabels(served[0])", text: the pods now have these labels}
    help: make the selector agree with the labels of the pod template

  - let:
      rolls(w): >-
        w.kind in ['Deployment', 'StatefulSet', 'DaemonSet'] && w.spec.?strategy.?type.orValue('') != 'Recreate'
        && _partnersOf([w]).all(old, size(differences(old, w, 'spec.selector')) == 0)
    when: >-
      size(differences(oldObject, object, 'spec.selector')) > 0 && keepsWorkloads && selected.all(w, rolls(w))
      && [selectorOf(object)].all(selector, size(before(selectedBy(selector))) == 0)
    message: the selector changes at once and the pods later, so no pod matches until the first new one is ready
    labels:
      - {at: "podLabels(selected[0])", text: only new pods have these labels}
    help: add the label to the pods in one change and select by it in the next, or keep versions out of the selector

  - each:
      port: _servicePorts(object).filter(port, type(_targetOf(port)) == int)
    let:
      numbersOf(workloads): >-
        workloads.map(w, _portsOf(w)).flatten().filter(it, _protocolOf(it) == _protocolOf(port))
        .map(it, [?it.?containerPort]).flatten()
      declared: numbersOf(_partnersOf(selected))
      moved: numbersOf(selected).filter(number, !(number in declared))
    when: >-
      keepsWorkloads && !(_targetOf(port) in numbersOf(selected)) && _targetOf(port) in declared && size(moved) > 0
      && _servicePorts(oldObject).exists(old, _targetOf(old) == _targetOf(port))
    at: [port.targetPort, port.port]
    objectsTo: string(_targetOf(port))
    message: this Service still sends to port {{ _targetOf(port) }}, but the container has moved to {{ moved[0] }}
    labels:
      - {at: "moved[0]", text: the new port}
    help: change targetPort with it, or name the container's port and target the name

note:
  title: A Service that loses its pods
  url: https://kubernetes.io/docs/concepts/services-networking/service/
  what: Each file is valid and the rollout succeeds, but the Service has no endpoints, or sends to a port that is closed.
  why: >-
    Nothing checks a selector or a target port against the pods. Even where both change together, the Service switches
    at once while the pods roll later: the old, ready pod left the EndpointSlice while the new one was pending (observed).
  versions: All.
  fix: Keep versions out of a Service's selector. Add a label to the pods in one change, and select by it in the next.
  sources:
    - https://kubernetes.io/docs/concepts/services-networking/service/

examples:
  - name: a label leaves the pods
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          selector: {app: web, tier: front}
          ports:
            - {name: http, port: 80, targetPort: 8080}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web, tier: front}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web, tier: front}  # <- warning: now selects none
        ports:
          - {name: http, port: 80, targetPort: 8080}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: it leaves the selector too
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          selector: {app: web, tier: front}
          ports:
            - {name: http, port: 80, targetPort: 8080}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web, tier: front}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports:
          - {name: http, port: 80, targetPort: 8080}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: a version in the selector
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          selector: {app: web, version: v1}
          ports:
            - {name: http, port: 80, targetPort: 8080}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web, version: v1}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web, version: v2}  # <- warning: until the first new one is ready
        ports:
          - {name: http, port: 80, targetPort: 8080}
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web, version: v2}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the port moves
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          selector: {app: web}
          ports:
            - {name: http, port: 80, targetPort: 8080}
        ---
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0", ports: [{containerPort: 8080}]}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports:
          - {name: http, port: 80, targetPort: 8080}  # <- warning: has moved to 9090
      ---
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0", ports: [{containerPort: 9090}]}]
