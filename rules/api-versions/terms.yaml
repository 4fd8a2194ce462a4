# A `row` is one of rules/data/api-lifecycle.tsv, where `-` means none.

# The object's row, if it has one, and the row of the manifest that was last applied to it.
lifecycleOf(apiVersion): table('api-lifecycle', 'apiVersion', apiVersion).filter(row, row.kind == object.kind)
lifecycle: lifecycleOf(object.apiVersion)
appliedVersion: lastApplied.?apiVersion.orValue('')
appliedLifecycle: "stored && upgradeTo.known() && type(appliedVersion) == string ? lifecycleOf(appliedVersion) : []"

assumedVersion: "kubeVersion.known() ? kubeVersion : newestKnownRelease"
removedBy(row, release): row.removed != '-' && release.atLeast(row.removed)
removedNow(row): removedBy(row, assumedVersion)
removedByUpgrade(row): removedBy(row, upgradeTo) && !removedNow(row)
servedNow(row): assumedVersion.atLeast(row.introduced) && !removedNow(row)
deprecatedNow(row): row.deprecated != '-' && row.removed != '-' && assumedVersion.atLeast(row.deprecated)

# A server lists objects in a version of its own choice, which matters only if the whole kind goes away.
versionIsEvidence(row): "!live || row.replacement == '-'"

# Nobody applies these from a manifest, so a live scan need not list them.
systemWrittenKinds: >-
  ['CSINode', 'CSIStorageCapacity', 'ControllerRevision', 'Event', 'Eviction', 'IPAddress', 'Lease', 'LeaseCandidate',
  'PodCertificateRequest', 'PodScheduling', 'PodSchedulingContext', 'ResourceSlice', 'VolumeAttachment']
appliedKindsOf(rows): rows.map(row, row.kind).distinct().filter(kind, !(kind in systemWrittenKinds) && !kind.endsWith('Review'))

# The versions of the object's kind that the cluster serves, and the youngest of some rows.
servedVersions: table('api-lifecycle', 'kind', object.kind).filter(row, servedNow(row))
youngestOf(rows): rows.filter(row, rows.all(other, version(row.introduced).atLeast(other.introduced)))[0]

replacementServed(row): servedVersions.exists(served, served.apiVersion == row.replacement)
# Nothing but apiVersion differs from the replacement.
onlyVersionDiffers(row): >-
  row.apiVersion in ['autoscaling/v2beta2', 'batch/v1beta1', 'coordination.k8s.io/v1beta1', 'node.k8s.io/v1beta1',
  'rbac.authorization.k8s.io/v1beta1', 'scheduling.k8s.io/v1beta1']

# A replacement that is still to come, and the served versions that lead there.
comingReplacement(row): lifecycleOf(row.replacement).filter(next, assumedVersion.below(next.introduced))
stepsAfter(row): servedVersions.filter(served, version(row.introduced).below(served.introduced))
migrationAdvice(row): >-
  replacementServed(row)
  ? 'change to ' + row.replacement + (onlyVersionDiffers(row) ? '' : ', and check its fields and defaults')
  : size(comingReplacement(row)) == 0
  ? 'stop using ' + row.kind + ', for which no later version is known'
  : 'change to ' + (size(stepsAfter(row)) > 0 ? youngestOf(stepsAfter(row)).apiVersion + ' for now, and to ' : '')
  + row.replacement + ' once the cluster runs ' + comingReplacement(row)[0].introduced
