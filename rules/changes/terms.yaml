# How the object gets applied.

_hasMark(o, key, value): "[label(o, key), annotation(o, key)].exists(mark, string(mark).lowerAscii() == value)"
_hasArgoOption(o, option): annotation(o, 'argocd.argoproj.io/sync-options').split(',').exists(it, it.trim() == option)
# The tool deletes and recreates an object whose update is refused.
_isForced: >-
  _hasMark(object, 'kustomize.toolkit.fluxcd.io/force', 'enabled') || _hasArgoOption(object, 'Force=true')
  || syncPolicyOf(object).forces
# The tool sends the whole object in place of a patch.
_isReplaced: _hasArgoOption(object, 'Replace=true') || syncPolicyOf(object).replaces
# The old object stays in the cluster when its manifest goes.
_isKept(o): >-
  annotation(o, 'helm.sh/resource-policy') == 'keep' || _hasMark(o, 'kustomize.toolkit.fluxcd.io/prune', 'disabled')
  || _hasArgoOption(o, 'Prune=false') || _hasArgoOption(o, 'Prune=confirm') || !syncPolicyOf(o).?prunes.orValue(true)
# `server`, `client`, or `''` if that is unknown.
_applySide: >-
  _hasArgoOption(object, 'ServerSideApply=true') ? 'server'
  : _hasArgoOption(object, 'ServerSideApply=false') ? 'client'
  : has(syncPolicyOf(object).serverSide) ? (syncPolicyOf(object).serverSide ? 'server' : 'client')
  : _managers.exists(entry, entry.?operation.orValue('') == 'Apply') || rootOf(object).apply != 'helm' && _hasFluxMark ? 'server'
  : _oldIsLive && before(lastApplied).hasValue() ? 'client' : ''
_hasFluxMark: >-
  [?object.?metadata.?labels, ?object.?metadata.?annotations]
  .exists(marks, type(marks) == map && marks.exists(key, key.startsWith('kustomize.toolkit.fluxcd.io/')))
_managers: oldObject.?metadata.?managedFields.orValue([])
_oldIsLive: before(live)
# False also where a stored object keeps no record of what was applied.
_oldWrote(path): wrote(oldObject, path).orValue(false)
_oldLeftOut(path): "!wrote(oldObject, path).orValue(true)"
# Those that may yet change an object which is judged as it lies.
_unbuiltKustomizations: "rootOf(object).kind == '' ? kustomizations : []"

# Other objects.

_partnersOf(objects): objects.map(o, [?changeOf(o).?partner]).flatten()
_kindAndName(o): o.kind + '/' + nameOf(o)
# Whole manifests that go to the same cluster as the object.
_manifestsAmong(objects): objects.filter(o, !_isStored(o) && !isPatch(o) && !areAlternatives(o, object))
_allCustomObjects: everywhere('custom')
_mountedVolumesOf(spec): >-
  [containersOf(spec).map(c, c.?volumeMounts.orValue([]) + c.?volumeDevices.orValue([])).flatten()
  .map(mount, mount.?name.orValue('') + '')]
  .map(mounted, spec.?volumes.orValue([]).filter(volume, volume.?name.orValue('') + '' in mounted))[0]
_claimNamesOf(w): >-
  podSpecs(w).map(spec, _mountedVolumesOf(spec).map(volume, [?volume.?persistentVolumeClaim.?claimName]).flatten()).flatten()
_startsFromData(claim): "['dataSource', 'dataSourceRef'].exists(key, key in claim.?spec.orValue({}))"

# The table of immutable fields, which rules/data/README.md describes.

# Each {row, difference} that the server refuses.
_refusedChanges: >-
  table('_immutable-fields', 'kind', object.kind)
  .filter(row, row.group == (object.apiVersion == 'v1' ? 'core' : apiGroupOf(object.apiVersion))
    && (row.until == '-' || kubeVersion.known() && !_isAbove(kubeVersion, row.until)))
  .map(row, differences(oldObject, object, row.path).filter(it, _counts(row, it) && _rowApplies(row) && _rowIsMet(row))
    .map(it, {'row': row, 'difference': it})).flatten()
_counts(row, it): >-
  !it.isRandom && ![?it.?old, ?it.?new].exists(field, isPlaceholder(field) || mentions(field, '${'))
  && !it.path.contains('controllerExpandSecretRef')
  && (!it.path.startsWith('spec.volumeClaimTemplates[') || it.path.matches('][.](spec|metadata[.](name|labels|annotations))'))
  && (has(it.old) && has(it.new) || !_isDefault(row, it, [?it.?old, ?it.?new][0]))
# For a field that only one side writes.
_isDefault(row, it, value): >-
  it.path == row.path ? (type(value) == list ? value.join(',') : _asText(value)) == row.default
  : type(value) == bool && !value || object.kind == 'Job' && (it.key in _filledInAJob || it.path.matches('[.]status[.]')
    || it.path.matches('Probe[.]([a-zA-Z]+(Seconds|Threshold)|httpGet[.]scheme)$'))
_filledInAJob: >-
  ['imagePullPolicy', 'terminationMessagePath', 'terminationMessagePolicy', 'dnsPolicy', 'schedulerName',
  'terminationGracePeriodSeconds', 'serviceAccount', 'serviceAccountName', 'protocol', 'defaultMode', 'apiVersion',
  'divisor', 'expirationSeconds', 'volumeMode', 'status', 'creationTimestamp']
_rowIsMet(row): >-
  row.condition == 'differs' ? true
  : row.condition == 'set-differs'
  ? !sets.equivalent(fieldAt(oldObject, row.path).orValue([]), fieldAt(object, row.path).orValue([]))
  : row.condition == 'was-set' ? _isSet(oldObject, row.path)
  : _isSet(oldObject, row.path) && _isSet(object, row.path)
  && (row.condition == 'both-set' || _isSmaller(fieldAt(object, row.path).value(), fieldAt(oldObject, row.path).value()))
_isSet(o, path): "[?fieldAt(o, path)].exists(value, path.endsWith('storageClassName') || !(value in ['', 0, {}, []]))"
_isSmaller(a, b): isQuantity(string(a)) && isQuantity(string(b)) && quantity(string(a)).isLessThan(quantity(string(b)))
_rowApplies(row): >-
  row.only_if == '-' ? true
  : row.only_if == 'had-selector' ? object.apiVersion == 'apps/v1' && size(_expressionsOf(oldObject.?spec.?selector.orValue({}))) > 0
  : row.only_if == 'not-suspended' ? !dyn(oldObject).?spec.?suspend.orValue(false)
  : row.only_if == 'not-indexed' ? dyn(object).?spec.?completionMode.orValue('') != 'Indexed'
  : row.only_if == 'immutable' ? dyn(oldObject).?immutable.orValue(false) && !has(dyn(object).sops) && !has(dyn(oldObject).sops)
  : row.only_if == 'below-capacity' ? !_oldIsLive
    || _isSmaller(fieldAt(object, row.path).orValue(''), oldObject.?status.?capacity.?storage.orValue('1Ei'))
  : _serviceRowApplies(row.only_if, [oldObject, object].map(o, dyn(o).?spec.?type.orValue('ClusterIP')))
_serviceRowApplies(name, types): >-
  name == 'headless-exposed' ? _isHeadless(dyn(oldObject)) && types[1] in ['NodePort', 'LoadBalancer']
  : name.endsWith('load-balancer') ? types == ['LoadBalancer', 'LoadBalancer'] && (name == 'load-balancer' || _oldIsLive)
  : !('ExternalName' in types) && (name == 'has-cluster-ip' || _isHeadless(dyn(object)))
