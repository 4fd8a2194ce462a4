# A `row` is one of rules/data/api-lifecycle.tsv, where `-` means none.

# The object's row, if it has one, and the row of the manifest that was last applied to it.
lifecycleOf(apiVersion): allVersions.filter(row, row.apiVersion == apiVersion)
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
appliedKindsOf(rows): >-
  rows.map(row, row.kind).distinct().filter(kind, !(kind in systemWrittenKinds) && !kind.endsWith('Review'))

# The rows of the object's kind.
allVersions: table('api-lifecycle', 'kind', object.kind)
servedVersions: allVersions.filter(row, servedNow(row))
youngestOf(rows): rows.filter(row, rows.all(other, version(row.introduced).atLeast(other.introduced)))[0]

replacementServed(row): servedVersions.exists(served, served.apiVersion == row.replacement)
# Nothing but apiVersion differs from the replacement.
onlyVersionDiffers(row): >-
  row.apiVersion in ['autoscaling/v2beta2', 'batch/v1beta1', 'coordination.k8s.io/v1beta1', 'node.k8s.io/v1beta1',
  'rbac.authorization.k8s.io/v1beta1', 'scheduling.k8s.io/v1beta1']
_canMove(row): "!stored && onlyVersionDiffers(row) && replacementServed(row)"
_moveRisk(row): >-
  'a cluster before ' + lifecycleOf(row.replacement)[0].introduced + ' does not serve ' + row.replacement
  + '; with --kube-version the edit is safe'

# Where the cluster does not serve the replacement yet: the versions that lead there, now or before the row's removal.
comingReplacement(row): lifecycleOf(row.replacement).filter(next, assumedVersion.below(next.introduced))
stepsNow(row): servedVersions.filter(step, version(row.introduced).below(step.introduced))
stepsInTime(row): >-
  allVersions.filter(step, assumedVersion.below(step.introduced) && version(step.introduced).below(row.removed))
onceServed(row): row.apiVersion + ' once the cluster runs ' + row.introduced

migrationAdvice(row): >-
  row.apiVersion == 'scheduling.k8s.io/v1alpha2'
  ? 'delete the stored objects of this version before the upgrade to 1.37, and then create them as ' + row.replacement
  : replacementServed(row)
  ? 'change to ' + row.replacement + (onlyVersionDiffers(row) ? '' : ', and check its fields and defaults')
  : size(comingReplacement(row)) == 0
  ? 'stop using ' + row.kind + ', for which no later version is known'
  : size(stepsNow(row)) > 0
  ? 'change to ' + youngestOf(stepsNow(row)).apiVersion + ' for now, and to ' + onceServed(comingReplacement(row)[0])
  : 'change to ' + onceServed(youngestOf(size(stepsInTime(row)) > 0 ? stepsInTime(row) : comingReplacement(row)))
