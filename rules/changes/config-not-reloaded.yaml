id: config-not-reloaded
summary: A ConfigMap or Secret changes, and the pods that read it as variables do not restart
severity: info
target: change
kinds: [ConfigMap, Secret]
once: true
each:
  change: "has(dyn(object).sops) ? [] : differences(oldObject, object, 'data').filter(it, !it.isRandom)"
let:
  candidates: >-
    (withField('workload', 'spec.template.spec.*[*].env[*].valueFrom.*.name', nameOf(object))
    + withField('workload', 'spec.template.spec.*[*].envFrom[*].*.name', nameOf(object)))
    .filter(w, w.kind in ['Deployment', 'StatefulSet', 'DaemonSet'] && !hasReloader(w)
      && _partnersOf([w]).exists(old, size(differences(old, w, 'spec.template')) == 0))
  hasReloader(w): >-
    [?w.?metadata.?annotations, ?podMetadata(w).?annotations].exists(entries, entries.exists(key, value,
    !key.startsWith('kubectl.kubernetes.io/') && (key + ' ' + string(value)).lowerAscii().matches('reload|wave[.]pusher')))
  # reference-broken reports a key that is named and goes.
  reads(w): >-
    containersOf(podSpecs(w)[0]).exists(c, _envReferencesOf(c).exists(it, it.kind == object.kind && it.name == nameOf(object)
    && _isRequired(it) && (size(it.keys) == 0 || change.key in it.keys && has(change.new))))
  readers: candidates.filter(w, reads(w))
  names: readers.map(w, w.kind + ' ' + nameOf(w)).distinct()
when: size(readers) > 0
at: change.at
objectsTo: change.key
message: >-
  {{ names[0] }}{{ size(names) > 1 ? ' and ' + string(size(names) - 1) + ' more read ' : ' reads ' }}{{ change.key }} at
  start, and will not restart
labels:
  - {at: "readers[0].metadata.name", text: its pod template is the same as before}
help: put a checksum of the data in the pod template's annotations, or run `kubectl rollout restart` after the apply

note:
  title: Variables are read once
  url: https://kubernetes.io/docs/concepts/configuration/configmap/
  what: Old pods keep the old value and later ones get the new, so a mistake shows up at some unrelated restart.
  why: >-
    A process gets its environment when it starts, and only a change of the pod template starts new pods. The rule is
    silent for a mounted file, which the kubelet updates, and where an annotation asks a reloader to restart the pods.
  versions: All.
  fix: >-
    Put a checksum of the data in the pod template's annotations, let Kustomize generate the name from the data, or
    restart the workload after the apply.
  sources:
    - https://kubernetes.io/docs/concepts/configuration/configmap/

examples:
  - name: only the ConfigMap changes
    old:
      container: |
        envFrom: [{configMapRef: {name: settings}}]
      manifest: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data:
          MODE: test
    container: |
      envFrom: [{configMapRef: {name: settings}}]
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        MODE: live  # <- info: Deployment example reads MODE at start
  - name: the pod template changes too
    old:
      container: |
        image: example.com/app:1.0
        envFrom: [{configMapRef: {name: settings}}]
      manifest: |
        apiVersion: v1
        kind: ConfigMap
        metadata: {name: settings}
        data:
          MODE: test
    container: |
      image: example.com/app:1.1
      envFrom: [{configMapRef: {name: settings}}]
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data:
        MODE: live
