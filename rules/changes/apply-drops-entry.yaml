id: apply-drops-entry
summary: A client-side apply merges two ports or variables that share a key, and loses one
severity: warning
target: change
kinds: [Service, Deployment, StatefulSet, DaemonSet, ReplicaSet, CronJob]
once: true
let:
  containersIn(w): podSpecs(w).map(spec, containersOf(spec)).flatten()
  # Each {old, new} that has ports or variables, and the key of a port's number.
  holders: >-
    object.kind == 'Service' ? [{'old': oldObject.?spec.orValue({}), 'new': object.?spec.orValue({}), 'key': 'port'}]
    : containersIn(object).map(c, containersIn(oldObject).filter(old, old.?name.orValue('') == c.?name.orValue(''))
      .map(old, {'old': old, 'new': c, 'key': 'containerPort'})).flatten()
when: size(differences(oldObject, object, 'spec')) > 0 && _applySide != 'server' && !_isReplaced
help: make this change with `kubectl apply --server-side` or `kubectl replace`
arms:
  - each:
      pair: holders.filter(it, size(it.old.?ports.orValue([])) > 0)
      port: pair.new.?ports.orValue([]).filter(it, pair.key in it)
    let:
      twinsIn(side): side.?ports.orValue([]).filter(it, it[?pair.key].orValue(0) == port[pair.key])
      oldProtocols: twinsIn(pair.old).map(it, _protocolOf(it)).distinct()
      newProtocols: twinsIn(pair.new).map(it, _protocolOf(it)).distinct()
      added: twinsIn(pair.new).filter(it, !(_protocolOf(it) in oldProtocols))
    when: (size(oldProtocols) > 1 || size(newProtocols) > 1) && !sets.equivalent(oldProtocols, newProtocols)
    at: ["last(added)", port]
    objectsTo: string(port[pair.key])
    message: >-
      a client-side apply cannot tell {{ (oldProtocols + newProtocols).distinct().map(it, string(port[pair.key]) + '/' + it)
      .join(' from ') }}, and {{ size(added) > 0 ? 'will keep only one' : 'will remove both' }}
  - each:
      pair: holders
      name: repeatsIn(pair.old.?env.orValue([]), 'name').map(it, it.first).distinct()
    let:
      entriesIn(side): side.?env.orValue([]).filter(it, it.?name.orValue('') == name)
    when: size(entriesIn(pair.new)) > 0 && size(entriesIn(pair.new)) < size(entriesIn(pair.old))
    at: entriesIn(pair.new)[0]
    objectsTo: name
    message: a client-side apply removes every {{ name }} entry, so the pods roll once without the variable

note:
  title: Entries that a client-side apply loses
  url: https://github.com/kubernetes/kubernetes/issues/39188
  what: The apply reports success, and the stored object lacks a port or a variable that the file has.
  why: >-
    A client-side apply merges ports by their number and variables by their name. Adding 443/UDP beside 443/TCP turned
    the TCP port into a UDP port, removing one of 53/TCP and 53/UDP removed both, and removing one of two equal
    variables removed the variable (all observed).
  versions: All, with a client-side apply, and with Helm where it does not apply server-side.
  fix: Apply this one change server-side, or with kubectl replace. A second apply brings a lost variable back.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/39188
    - https://github.com/kubernetes/kubernetes/issues/105610
    - https://github.com/kubernetes/kubernetes/issues/58477

examples:
  - name: UDP beside TCP
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          selector: {app: web}
          ports:
            - {name: https, port: 443}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports:
          - {name: https, port: 443}
          - {name: quic, port: 443, protocol: UDP}  # <- warning: 443/TCP from 443/UDP
  - name: another number
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          selector: {app: web}
          ports:
            - {name: https, port: 443}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports:
          - {name: https, port: 443}
          - {name: quic, port: 8443, protocol: UDP}
  - name: a server-side apply
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
        spec:
          selector: {app: web}
          ports:
            - {name: https, port: 443}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
      spec:
        selector: {app: web}
        ports:
          - {name: https, port: 443}
          - {name: quic, port: 443, protocol: UDP}
  - name: one of two equal variables goes
    old:
      container: |
        env:
          - {name: MODE, value: live}
          - {name: MODE, value: live}
    container: |
      env:
        - {name: MODE, value: live}  # <- warning: removes every MODE entry
