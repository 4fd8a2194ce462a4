id: volume-claim-deleted
summary: A claim is renamed, recreated or removed, and its data goes with it
target: change
kinds: [PersistentVolumeClaim]
operations: [UPDATE, DELETE]
once: true
let:
  users: >-
    withField('workload', 'spec.template.spec.volumes[*].persistentVolumeClaim.claimName', nameOf(object))
    + withField('CronJob', 'spec.jobTemplate.spec.template.spec.volumes[*].persistentVolumeClaim.claimName', nameOf(object))
  replacements: >-
    changeOf(oldObject).successors
    + _partnersOf(before(users)).map(w, _claimNamesOf(w)).flatten().map(name, named('PersistentVolumeClaim', name + ''))
    .flatten().filter(claim, changeOf(claim).operation == 'CREATE')
  outlivesClaim: >-
    _classNameOf(object) == '' && !stored
    || (object.?spec.?volumeName.orValue('') != ''
    ? !_boundVolumesOf(object).exists(volume, volume.?spec.?persistentVolumeReclaimPolicy.orValue('') in ['Delete', 'Recycle'])
    : _classesOf(object).exists(class, class.?reclaimPolicy.orValue('') == 'Retain'))
  isPruned: operation == 'DELETE' && !_isKept(oldObject) && !before(outlivesClaim)
at: oldObject.metadata.name
objectsTo: "[]"
help: keep the claim; or mark it as kept in an earlier change, and copy the data
arms:
  - when: >-
      isPruned && size(replacements) > 0
      && !replacements.exists(claim, _startsFromData(claim) || claim.?spec.?volumeName.orValue('') != '')
    severity: warning
    message: >-
      {{ nameOf(replacements[0]) }} is a new, empty volume, and pruning deletes {{ nameOf(oldObject) }} with what it holds
    label: removed
    labels:
      - {at: "replacements[0].metadata.name", text: this one starts empty}
  - when: operation == 'UPDATE' && size(_refusedChanges) > 0 && _isForced && !before(outlivesClaim)
    severity: warning
    at: _refusedChanges[0].difference.at
    message: "{{ _refusedChanges[0].row.path }} cannot change, so the forced apply deletes this claim with what it holds"
    help: undo the change, or copy the data to a new claim
  - when: isPruned
    severity: info
    message: pruning deletes {{ nameOf(oldObject) }} with what it holds
    label: removed

note:
  title: Claims cannot be renamed
  url: https://github.com/fluxcd/kustomize-controller/blob/main/docs/spec/v1/kustomizations.md
  what: The application starts on an empty volume, and the old one is gone.
  why: >-
    A claim under another name, or in another namespace, is a new claim. Helm deletes the old one (observed), as do Flux
    and Argo CD when they prune, and a provisioned volume goes with its claim by default. The rule is silent where the
    input shows that the volume is retained. A claim that is only removed is nearly always meant, and gives an info.
  versions: All.
  fix: >-
    Keep the name. Or first mark the claim with `helm.sh/resource-policy: keep`, `kustomize.toolkit.fluxcd.io/prune:
    disabled` or Argo CD's `Prune=false`, let that be applied, and then copy the data.
  sources:
    - https://github.com/fluxcd/kustomize-controller/blob/main/docs/spec/v1/kustomizations.md
    - https://github.com/argoproj/argo-cd/blob/master/docs/user-guide/sync-options.md

examples:
  - name: a new name
    old:
      manifest: |
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata:
          name: data  # <- warning: wiki-data is a new, empty volume
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 10Gi}
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: wiki-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
  - name: it was marked as kept
    old:
      manifest: |
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data, annotations: {helm.sh/resource-policy: keep}}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 10Gi}
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: wiki-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
  - name: the new claim is a clone
    old:
      manifest: |
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata:
          name: data  # <- info: pruning deletes data
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 10Gi}
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: wiki-data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
        dataSource: {kind: PersistentVolumeClaim, name: data}
  - name: a forced change of class
    old:
      manifest: |
        apiVersion: v1
        kind: PersistentVolumeClaim
        metadata: {name: data, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}
        spec:
          accessModes: [ReadWriteOnce]
          resources:
            requests: {storage: 10Gi}
          storageClassName: slow
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
        storageClassName: fast  # <- warning: the forced apply deletes this claim
