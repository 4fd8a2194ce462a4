# The tables are described in rules/data/README.md. In a cell, `-` means none.

_hasReached(release, cell): cell != '-' && release.atLeast(cell)
_upgradeCrosses(cell): _hasReached(upgradeTo, cell) && kubeVersion.below(cell)
_targetOrNewest: "targetVersion.known() ? targetVersion : newestKnownRelease"

# Components and their configs.

# `kube-scheduler` and the like, or `''`. RKE2 ships all of them in one image, so there the container's name tells.
_componentOf(c): >-
  !imageText(c).contains('kube') ? ''
  : (_imageWithoutTag(c).endsWith('/hardened-kubernetes') ? c.?name.orValue('') + '' : _imageWithoutTag(c))
  .find('(^|/)kube-(apiserver|controller-manager|scheduler|proxy)(-(amd64|arm64|arm|ppc64le|s390x))?$')
  .find('kube-(apiserver|controller-manager|scheduler|proxy)')
_componentsOf(w): podSpecs(w).map(spec, spec.?containers.orValue([]).filter(c, _componentOf(c) != '')).flatten()
_isConfig: size(podSpecs(object)) == 0
_mayRunComponent: podSpecs(object).exists(spec, spec.?containers.orValue([]).exists(c, imageText(c).contains('kube')))
# In any other workload a component is a guest control plane or a second scheduler, which keeps its own version.
_movesWithCluster: _isConfig || object.kind in ['Pod', 'DaemonSet']
_isGenerated: annotation(object, 'kubernetes.io/config.mirror') != '' || stored && object.kind == 'DaemonSet'
_ifGenerated: "_isGenerated ? ', unless its installer drops the setting' : ''"

# Each component that the object runs or configures: `{name, release, flags}`, with flags as `flagsOf` gives them.
_components: >-
  _isConfig ? _kubeadmComponents.map(it, {'name': it.name, 'release': targetVersion, 'flags': _kubeadmFlags(it.args)})
  : _componentsOf(object).map(c,
    {'name': _componentOf(c), 'release': _releaseOf(c), 'flags': flagsOf(c, _componentOf(c))})
_releaseOf(c): >-
  _movesWithCluster && upgradeTo.known() && !tagVersion(c).atLeast(upgradeTo.release()) ? upgradeTo : tagVersion(c)
_kubeadmComponents: >-
  !object.apiVersion.startsWith('kubeadm.k8s.io/') ? []
  : [['kube-apiserver', 'apiServer', 'extraArgs'], ['kube-controller-manager', 'controllerManager', 'extraArgs'],
    ['kube-scheduler', 'scheduler', 'extraArgs'], ['kubelet', 'nodeRegistration', 'kubeletExtraArgs']]
  .filter(path, path[2] in _mapOrEmpty(object[?path[1]])).map(path, {'name': path[0], 'args': object[path[1]][path[2]]})
# They are a map in v1beta3, and a list in v1beta4.
_kubeadmFlags(args): >-
  isPlaceholder(args) ? []
  : type(args) == map ? args.transformList(key, value, {'name': '--' + key, 'value': _asText(value), 'place': value})
  : type(args) != list ? []
  : args.filter(arg, !isPlaceholder(arg) && type(arg) == map && has(arg.name))
  .map(arg, {'name': '--' + _asText(arg.name), 'value': _asText(arg.?value.orValue('')), 'place': arg.name})
_asText(value): "isPlaceholder(value) ? value.trim() : type(value) in [map, list] ? '' : string(value)"

_kubeadmConfigs: everywhere('kubeadm.k8s.io/*')
_seesControlPlane: >-
  _kubeadmConfigs.exists(config, config.kind == 'ClusterConfiguration')
  || everywhere('Pod').exists(pod, _componentsOf(pod).exists(c, _componentOf(c) != 'kube-proxy'))
_seesComponents: >-
  size(_kubeadmConfigs) > 0 || (everywhere('Pod') + everywhere('DaemonSet')).exists(w, size(_componentsOf(w)) > 0)
_seesConfigs: size(_kubeadmConfigs + kubeletConfigs + proxyConfigs) > 0

# Add-ons.

# The last two segments of the image's path, which a mirror keeps.
_repositoryOf(c): _imageWithoutTag(c).find('[^/]+/[^/]+$')
_releasesOf(c): table('_add-on-versions', 'image', _repositoryOf(c))
_rowsOfTag(c): _releasesOf(c).filter(row, tagVersion(c).known() && row.tag == tagVersion(c).release())
_isAbove(release, cell): cell != '-' && release.known() && release.minor() > version(cell).minor()
_isOutOfRange(row, release): >-
  (release.below(row.kube_min) || _isAbove(release, row.kube_max)) && !_hasReached(release, row.silent_from)
# The row of the container's tag. For a tag that is older than all rows, the oldest of them.
_rowsToJudge(c): >-
  _releasesOf(c).filter(row, row in _rowsOfTag(c)
  || tagVersion(c).below(row.tag) && _releasesOf(c).all(other, version(other.tag).atLeast(row.tag)))
_isUnsupported(c, row, release): >-
  tagVersion(c).below(row.tag) ? _isAbove(release, row.kube_max) : _isOutOfRange(row, release)
_allContainers: everywhere('workload').map(w, podSpecs(w).map(spec, containersOf(spec)).flatten()).flatten()
_addOnContainers: _allContainers.filter(c, size(_releasesOf(c)) > 0)
_isInTable(c): _rowsOfTag(c).exists(row, !_hasReached(targetVersion, row.silent_from))

# The two terms that `preflight` itself reads.

# If a cluster refuses to list one of these kinds, the verdict is unknown.
_preflightNeeds: >-
  ['Node', 'workload', 'PodDisruptionBudget']
  + appliedKindsOf(table('api-lifecycle').filter(row, removedByUpgrade(row)))
  + (table('_volume-types').exists(row, _upgradeCrosses(row.removed)) ? ['PersistentVolume'] : [])
  + (_seesComponents ? ['ConfigMap'] : [])

# Sentences on what no rule could see, each with what would close the gap.
_preflightNotChecked: >-
  (_seesControlPlane ? []
  : ["The control plane's flags: none were seen, as on a managed cluster. Otherwise pass its kubeadm config as a PATH."])
  + (size(nodes) == 0 ? ['Nodes and drains: no Node was seen. Run preflight on the cluster itself, with the right to list them.']
  : ["The kubelet's flags and files, and the cgroup version: look on a node (`stat -fc %T /sys/fs/cgroup`)."])
  + (requestedApis.hasValue() ? ["Callers of removed APIs before this API server's start, or on another replica: see the audit log."]
  : ["Clients that call removed APIs: /metrics was not read. Run preflight on the cluster, with the right to get it."])
  + _addOnContainers.filter(c, !_isInTable(c)).map(c, _releasesOf(c)[0].add_on
    + (tagVersion(c).known() ? ' with the tag ' + tagVersion(c).release() : ' with no version in its tag')
    + ': no range is known for ' + targetVersion.release() + '. See its release notes.').distinct()
  + ['Other add-ons than the ' + string(size(table('_add-on-versions').map(row, row.add_on).distinct()))
    + ' that the tool knows: see their release notes.',
    "Helm's release records, which are Secrets: pipe `helm get manifest` into `preflight -`.",
    "Room for the drained pods, etcd's health and backups, and your vendor's own conditions: check these by hand."]
  + table('_release-caveats').filter(row, _upgradeCrosses(row.release)).map(row, row.not_checked)
  + (kubeVersion.below('1.25') ? ['Feature gates and flags that were removed before 1.26: see the release notes.'] : [])
