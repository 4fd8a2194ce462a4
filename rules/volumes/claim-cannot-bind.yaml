id: claim-cannot-bind
summary: A claim names a PersistentVolume that it cannot bind
severity: error
target: object
kinds: [PersistentVolumeClaim]
once: true
data:
  oldClass: volume.beta.kubernetes.io/storage-class
each:
  volume: "isWaiting ? _unpatched(named('PersistentVolume', object.spec.volumeName)) : []"
let:
  isWaiting: object.?spec.?volumeName.orValue('') != '' && (!stored || phaseOf(object) == 'Pending')
  reserved: volume.?spec.?claimRef.orValue({})
  # A volume that is reserved for the claim binds whatever else differs.
  isFree: reserved.?name.orValue('') == ''
  statedClass: object.?metadata.?annotations[?oldClass].or(object.spec.?storageClassName)
  class: statedClass.orValue('')
  volumeClass: volume.?metadata.?annotations[?oldClass].or(volume.?spec.?storageClassName).orValue('')
when: "!_hasPatch(object)"
help: make the claim agree with the volume; most of a claim's spec is immutable, so recreate it if it exists
arms:
  # A claim that omits its class gets the cluster's default when it is created.
  - when: isFree && (stored || statedClass.hasValue()) && class != volumeClass
    at: ["object.metadata.annotations[oldClass]", object.spec.storageClassName, object.spec.volumeName]
    message: >-
      volume {{ nameOf(volume) }} has the class "{{ volumeClass }}", not "{{ class }}", so this claim stays Pending
    labels:
      - {at: volume.spec.storageClassName, text: the volume's class}

  - let:
      wanted: object.spec.?resources.?requests.?storage.orValue('')
      capacity: volume.?spec.?capacity.?storage.orValue('')
    when: isFree && _isMoreThan(wanted, capacity)
    at: wanted
    message: volume {{ nameOf(volume) }} holds {{ capacity }}, less than {{ wanted }}, so this claim stays Pending
    labels:
      - {at: capacity, text: the volume's size}

  - each:
      mode: object.spec.?accessModes
    when: isFree && volume.?spec.?accessModes.hasValue() && !(mode in volume.spec.accessModes)
    at: mode
    message: volume {{ nameOf(volume) }} does not list {{ mode }}, so this claim stays Pending
    labels:
      - {at: volume.spec.accessModes, text: the volume's modes}

  - let:
      wanted: object.spec.?volumeMode.orValue('Filesystem')
      offered: volume.?spec.?volumeMode.orValue('Filesystem')
    when: isFree && wanted != offered
    at: [object.spec.volumeMode, object.spec.volumeName]
    message: volume {{ nameOf(volume) }} has the volumeMode {{ offered }}, not {{ wanted }}, so this claim stays Pending
    labels:
      - {at: volume.spec.volumeMode, text: the volume's mode}

  - let:
      home: reserved.?namespace.orValue('')
    when: "!isFree && (reserved.name != nameOf(object) || home != '' && !(namespaceOf(object) in ['', home]))"
    at: object.spec.volumeName
    message: >-
      volume {{ nameOf(volume) }} is reserved for {{ home == '' ? '' : home + '/' }}{{ reserved.name }}, so this claim
      stays Pending
    labels:
      - {at: reserved.name, text: the volume's claim}
    help: correct the volume's claimRef, or name another volume

  - when: >-
      phaseOf(volume) == 'Released' && _isStored(volume)
      && !(reserved.?uid.orValue('') in ['', object.?metadata.?uid.orValue('')])
    at: object.spec.volumeName
    message: volume {{ nameOf(volume) }} still belongs to a deleted claim of this name, so this claim stays Pending
    labels:
      - {at: reserved.uid, text: the deleted claim}
    help: if this claim may have the volume's data, remove spec.claimRef.uid from the volume

note:
  title: A claim that cannot bind its volume
  url: https://github.com/kubernetes/kubernetes/pull/58522
  what: >-
    The claim stays Pending, and so does every pod that mounts it. Its events say VolumeMismatch, "Cannot bind to
    requested volume", or "already bound to a different claim".
  why: >-
    Naming a volume does not skip the checks of class, size, access modes and volume mode, and ReadWriteMany does not
    include ReadWriteOnce. A retained volume remembers the uid of its deleted claim, so a new claim of the same name
    is a stranger to it. A claim in a file that omits its class is not judged by class, since the default is unknown.
  versions: All.
  fix: >-
    Make the two agree; for a volume with no class, write `storageClassName: ""`. For a Released volume, remove
    claimRef.uid.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/58522
    - https://github.com/kubernetes/kubernetes/issues/58655

examples:
  - name: the classes differ
    manifest: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: media}
      spec:
        capacity: {storage: 20Gi}
        accessModes: [ReadWriteMany]
        nfs: {server: nas.example.com, path: /media}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: media}
      spec:
        volumeName: media
        storageClassName: nfs  # <- error: volume media has the class "", not "nfs"
        accessModes: [ReadWriteMany]
        resources: {requests: {storage: 20Gi}}
  - name: neither has a class
    manifest: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: media}
      spec:
        capacity: {storage: 20Gi}
        accessModes: [ReadWriteMany]
        nfs: {server: nas.example.com, path: /media}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: media}
      spec:
        volumeName: media
        storageClassName: ""
        accessModes: [ReadWriteMany]
        resources: {requests: {storage: 20Gi}}
  - name: the other mismatches
    server: skip
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeList
      items:
        - {metadata: {name: free}, spec: {capacity: {storage: 20Gi}, accessModes: [ReadWriteMany]}}
        - metadata: {name: kept, uid: 7c1f4e02-3b9a-4d56-8e21-5f0a9c6d3b84}
          spec: {claimRef: {namespace: shop, name: db, uid: 1e8b5a73-c04d-4f92-a6b8-2d7e9f3c0a15}}
          status: {phase: Released}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaimList
      items:
        - {metadata: {name: a}, spec: {volumeName: free, resources: {requests: {storage: 21Gi}}}}  # <- error: less than
        - {metadata: {name: b}, spec: {volumeName: free, accessModes: [ReadWriteOnce]}}  # <- error: does not list
        - {metadata: {name: c}, spec: {volumeName: free, volumeMode: Block}}  # <- error: Filesystem, not Block
        - {metadata: {name: db, namespace: lab}, spec: {volumeName: kept}}  # <- error: reserved for shop/db
        - {metadata: {name: db, namespace: shop}, spec: {volumeName: kept}}  # <- error: a deleted claim
