id: reference-broken
summary: The change removes a key, an object or a port that a workload or an Ingress still names
severity: warning
target: change
kinds: [workload, Ingress]
supersedes: [config-reference-missing, service-account-missing, ingress-backend-missing]
once: true
let:
  # Each {kind, name, keys}. The keys of a Service are its ports.
  referencesOf(o): >-
    o.kind == 'Ingress' ? backendsOf(o)
    : podSpecs(o).map(spec,
      (containersOf(spec).map(c, _envReferencesOf(c)) + _mountedVolumesOf(spec).map(volume, _referencesOf(volume)))
      .flatten().filter(it, _isRequired(it))
      + [?spec.?serviceAccountName.or(spec.?serviceAccount)].filter(name, name != 'default')
      .map(name, {'kind': 'ServiceAccount', 'name': name, 'keys': []})).flatten()
    + _claimNamesOf(o).map(name, {'kind': 'PersistentVolumeClaim', 'name': name, 'keys': []})
  backendsOf(o): >-
    ([?o.?spec.?defaultBackend, ?dyn(o).?spec.?backend]
    + o.?spec.?rules.orValue([]).map(rule, rule.?http.?paths.orValue([]).map(path, [?path.?backend]).flatten()).flatten())
    .map(backend, {'kind': 'Service', 'name': backend.?service.?name.or(dyn(backend).?serviceName).orValue(''),
      'keys': [?backend.?service.?port.?number, ?backend.?service.?port.?name, ?dyn(backend).?servicePort]})
  targetsOf(it): >-
    (it.kind == 'Service' ? named('Service', it.name) : it.kind == 'ServiceAccount' ? named('ServiceAccount', it.name)
    : it.kind == 'PersistentVolumeClaim' ? named('PersistentVolumeClaim', it.name) : _objectsOf(it))
  oldTargets: before(targetsOf(reference))
  oldReferences: referencesOf(oldObject)
  sameBefore: oldReferences.filter(it, it.kind == reference.kind && it.name == reference.name)
  mayBeMade: >-
    reference.kind in ['ConfigMap', 'Secret'] && (_hasMaker(reference.name) || _unbuiltKustomizations.exists(k,
    (_mapsIn(k.?configMapGenerator) + _mapsIn(k.?secretGenerator)).exists(it, it.?name.orValue('') == reference.name)))
# A stored Pod or Job is history.
each:
  reference: "stored && object.kind in ['Pod', 'Job'] ? [] : referencesOf(object).filter(it, it.name != '')"
when: size(oldTargets) > 0
arms:
  - when: >-
      oldTargets.all(it, changeOf(it).operation == 'DELETE' && !_isKept(it)) && size(sameBefore) > 0
      && size(targetsOf(reference)) == 0 && !mayBeMade
    at: reference.name
    objectsTo: reference.kind + '/' + reference.name
    message: >-
      this change removes {{ reference.kind }} {{ reference.name }}, which
      {{ object.kind == 'Ingress' ? 'this route' : 'the next pod' }} needs
    labels:
      - {at: "oldTargets[0].metadata.name", text: removed}
    help: change the reference too, or keep the {{ reference.kind }} until nothing names it

  - each: {key: reference.keys}
    let:
      targets: _partnersOf(oldTargets)
      offers(o): >-
        o.kind != 'Service' ? _hasKey(o, key)
        : _isExternalName(o) || _servicePorts(o).exists(port, key in [?port.?port, ?port.?name])
      # A key that a stored object has from elsewhere stays after the apply.
      isDropped: >-
        reference.kind == 'Service' || !_isStored(oldTargets[0]) || ['data', 'binaryData'].exists(map,
        differences(oldTargets[0], targets[0], map).exists(it, it.key == key && !has(it.new)))
    when: >-
      size(targets) == size(oldTargets) && !targets.exists(o, offers(o)) && oldTargets.exists(o, offers(o)) && isDropped
      && sameBefore.exists(it, key in it.keys) && !targetsOf(reference).exists(o, offers(o)) && !mayBeMade
    at: key
    objectsTo: reference.kind + '/' + reference.name + '/' + string(key)
    message: >-
      this change removes the {{ reference.kind == 'Service' ? 'port' : 'key' }} {{ key }} from {{ reference.kind }}
      {{ reference.name }}, which {{ object.kind == 'Ingress' ? 'this route' : 'the next pod' }} needs
    labels:
      - {at: "targets[0].metadata.name", text: it is gone from here}
    help: change the reference too, or keep {{ key }} until nothing names it

note:
  title: References that a change breaks
  url: https://kubernetes.io/docs/concepts/configuration/configmap/
  what: >-
    The running pods go on, so the deploy looks fine. The next pod does not start, which may be weeks later when a node
    is drained. An Ingress loses its backend at once.
  why: >-
    The server checks no reference when its target changes. A key that is dropped from a Secret's stringData stays in the
    stored Secret (observed), so that failure waits until the Secret is made anew. The rule is silent where a generator or
    an operator's resource may now make the target.
  versions: All.
  fix: Change the reference in the same change, or keep the target until nothing names it.
  sources:
    - https://kubernetes.io/docs/concepts/configuration/configmap/

examples:
  - name: a key is renamed
    old:
      container: |
        env:
          - name: DB
            valueFrom:
              configMapKeyRef: {name: settings, key: db_host}
      manifest: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data:
          db_host: db
    container: |
      env:
        - name: DB
          valueFrom:
            configMapKeyRef: {name: settings, key: db_host}  # <- warning: removes the key db_host from ConfigMap settings
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        database_host: db
  - name: the reference is optional
    old:
      container: |
        env:
          - name: DB
            valueFrom:
              configMapKeyRef: {name: settings, key: db_host, optional: true}
      manifest: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data:
          db_host: db
    container: |
      env:
        - name: DB
          valueFrom:
            configMapKeyRef: {name: settings, key: db_host, optional: true}
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        database_host: db
  - name: an account is removed
    old:
      podSpec: |
        serviceAccountName: web
      manifest: |
        apiVersion: v1
        kind: ServiceAccount
        metadata: {name: web}
    podSpec: |
      serviceAccountName: web  # <- warning: removes ServiceAccount web
  - name: a Service's port changes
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
        apiVersion: networking.k8s.io/v1
        kind: Ingress
        metadata: {name: web}
        spec:
          defaultBackend:
            service: {name: web, port: {number: 80}}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports:
          - {name: http, port: 8080}
      ---
      apiVersion: networking.k8s.io/v1
      kind: Ingress
      metadata: {name: web}
      spec:
        defaultBackend:
          service: {name: web, port: {number: 80}}  # <- warning: removes the port 80 from Service web
