# What the pod asks of ConfigMaps and Secrets, each {kind, source, name, keys}. `source` may have `optional`.
_configReferences: >-
  containers.map(c, _envReferencesOf(c)).flatten()
  + podVolumes.filter(volume, _holdsConfig(volume) && _isMounted(volume)).map(volume, _referencesOf(volume)).flatten()
_envReferencesOf(c): >-
  c.?env.orValue([]).filter(e, has(e.valueFrom) && !has(e.valueFrom.fieldRef)).map(e,
    [?e.valueFrom.?configMapKeyRef].map(source, _reference('ConfigMap', source, source.?name, [?source.?key]))
    + [?e.valueFrom.?secretKeyRef].map(source, _reference('Secret', source, source.?name, [?source.?key]))).flatten()
  + c.?envFrom.orValue([]).map(from,
    [?from.?configMapRef].map(source, _reference('ConfigMap', source, source.?name, []))
    + [?from.?secretRef].map(source, _reference('Secret', source, source.?name, []))).flatten()
_reference(kind, source, name, keys): "{'kind': kind, 'source': source, 'name': name.orValue(''), 'keys': keys}"
_holdsConfig(volume): has(volume.configMap) || has(volume.secret) || has(volume.projected)
_referencesOf(volume): >-
  ([volume] + volume.?projected.?sources.orValue([])).map(part,
    [?part.?configMap].map(source, _reference('ConfigMap', source, source.?name, _itemKeysOf(source)))
    + [?part.?secret].map(source, _reference('Secret', source, source.?secretName.or(source.?name), _itemKeysOf(source))))
  .flatten()
_itemKeysOf(source): source.?items.orValue([]).filter(item, has(item.key)).map(item, item.key)
_isRequired(reference): reference.name != '' && !reference.source.?optional.orValue(false)
_objectsOf(reference): "reference.kind == 'Secret' ? named('Secret', reference.name) : named('ConfigMap', reference.name)"

_keysOf(o): "[?o.?data, ?dyn(o).?stringData, ?dyn(o).?binaryData].map(entries, entries.map(key, key)).flatten()"
_hasKey(o, key): key in o.?data.orValue({}) || key in o.?stringData.orValue({}) || key in o.?binaryData.orValue({})
# Nothing will add a key to these variants of a ConfigMap or Secret.
_keysAreKnown(objects): >-
  includesWhole(objects) && !_hasMaker(nameOf(objects[0])) && objects.all(o,
    !isUnbuilt(o) && size(_keysOf(o)) > 0 && !_keysOf(o).exists(key, key.contains('$') || key.contains('{'))
    && o.?type.orValue('') != 'kubernetes.io/service-account-token'
    && ![?o.metadata.?labels, ?o.metadata.?annotations].exists(entries,
      entries.exists(key, key.matches('inject|replicat|reflect|secret-generator'))))
# A custom resource of the namespace has an operator write the ConfigMap or Secret of this name.
_hasMaker(name): name + '' in _madeNames
_madeNames: >-
  inNamespace('custom').map(o,
    [?o.?spec.?target.?name, ?o.?spec.?secretName, ?o.?spec.?destination.?name, ?o.?spec.?template.?metadata.?name,
     ?o.?spec.?externalSecretSpec.?target.?name]
    + (o.kind.matches('Secret|Certificate|OnePassword|Bundle') ? [nameOf(o)] : []))
  .flatten().map(name, isPlaceholder(name) ? '' : textOrEmpty(optional.of(name)))

# An entry of `envFrom` may set the variable.
_mayGive(source, variable): >-
  isPlaceholder(source.?prefix.orValue('')) || variable.startsWith(source.?prefix.orValue(''))
  && mayHoldKey(envSourceObjects(source), variable.substring(size(source.?prefix.orValue(''))))
