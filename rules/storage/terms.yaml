# The claim's class as written. It is '?' if the cluster's default is to fill it in.
_classNameOf(claim): >-
  claim.?metadata.?annotations[?'volume.beta.kubernetes.io/storage-class'].or(claim.?spec.?storageClassName).orValue('?')
_defaultClasses: >-
  everywhere('StorageClass').filter(class, annotation(class, 'storageclass.kubernetes.io/is-default-class') == 'true')
_classesOf(claim): "_classNameOf(claim) == '?' ? _defaultClasses : named('StorageClass', _classNameOf(claim))"
_boundVolumesOf(claim): "claim.?spec.?volumeName.hasValue() ? named('PersistentVolume', claim.spec.volumeName) : []"
# A stored claim names its provisioner, also for a user who may not list classes.
_provisionersOf(claim): >-
  (_classesOf(claim).map(class, class.?provisioner.orValue(''))
  + _boundVolumesOf(claim).map(volume, volume.?spec.?csi.?driver.orValue(''))
  + [annotation(claim, 'volume.kubernetes.io/storage-provisioner')]).filter(name, name != '')
# For a message, after "assuming that".
_classInWords(claim): "_classNameOf(claim) == '?' ? 'the default storage class' : 'the class ' + _classNameOf(claim)"

# Storage that stays on one node, or that several nodes can mount whatever the access mode says. Neither is a network disk.
_namesLocalOrShared(text): >-
  text.lowerAscii().matches('local|hostpath|nfs|efs|file|smb|cephfs|fuse|lvm|zfs|manual|no-provisioner|gluster|directpv')
_isLocalOrSharedVolume(volume): >-
  _namesLocalOrShared(volume.?spec.orValue({}).map(key, key).join(' ') + ' ' + volume.?spec.?csi.?driver.orValue(''))
_classesOfLocalOrSharedVolumes: >-
  everywhere('PersistentVolume').filter(volume, _isLocalOrSharedVolume(volume))
  .map(volume, volume.?spec.?storageClassName.orValue('')).distinct()
_isLocalOrShared(claim): >-
  ([_classNameOf(claim)] + _classesOf(claim).map(class, nameOf(class)))
    .exists(name, _namesLocalOrShared(name) || name in _classesOfLocalOrSharedVolumes)
  || _provisionersOf(claim).exists(name, _namesLocalOrShared(name))
  || _boundVolumesOf(claim).exists(volume, _isLocalOrSharedVolume(volume))
