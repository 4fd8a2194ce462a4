id: volume-type-removed
summary: Kubernetes no longer has the driver for this type of volume
severity: error
target: object
kinds: [workload, PersistentVolume, StorageClass]
fragments: true
needs: [kubeVersion]
passed: {name: volume types}
preflight: breaks
let:
  gone(rows): rows.filter(row, _hasReached(_targetOrNewest, row.removed))
  removed(key): gone(table('_volume-types', 'field', key))
  volumesOf(spec): spec.?volumes.orValue([])
when: >-
  object.kind in ['PersistentVolume', 'StorageClass']
  || podSpecs(object).exists(spec, volumesOf(spec).exists(volume, volume.exists(key, size(removed(key)) > 0)))
objectsTo: row.field
message: Kubernetes {{ row.removed }} has no {{ row.field }} driver, so this volume never mounts
help: move the data to a volume of the vendor's CSI driver before the upgrade
arms:
  - each:
      spec: podSpecs(object)
      volume: volumesOf(spec)
      row: volume.map(key, removed(key)).flatten()
    when: >-
      fragment || containersOf(spec).exists(c, (c.?volumeMounts.orValue([]) + c.?volumeDevices.orValue([]))
      .exists(mount, mount.?name.orValue('') + '' == volume.?name.orValue('') + ''))
    at: volume[row.field]
  - each:
      row: "object.kind == 'PersistentVolume' ? object.?spec.orValue({}).map(key, removed(key)).flatten() : []"
    at: object.spec[row.field]
  - each:
      row: "object.kind == 'StorageClass' ? gone(table('_volume-types', 'provisioner', object.?provisioner.orValue(''))) : []"
    when: row.provisioner != '-'
    severity: warning
    at: object.provisioner
    message: Kubernetes {{ row.removed }} has no {{ row.field }} driver, so claims of this class stay Pending
    help: make a class for the vendor's CSI driver, and delete this one

note:
  title: Removed volume drivers
  url: https://github.com/kubernetes/kubernetes/pull/124546
  what: The pod runs until it lands on an upgraded node. There its volume never mounts.
  why: >-
    A field cannot leave the API, so it stays after its driver has gone. The server accepts such a volume with a
    warning, and such a StorageClass without one (observed). A class may be unused, and so gives only a warning.
  versions: >-
    rbd and cephfs are gone from 1.31, glusterfs from 1.26, and flocker, quobyte and storageos from 1.25. With no
    version given, the newest is assumed. The cloud providers' types are passed on to CSI drivers, and are not reported.
  fix: Install the vendor's CSI driver, and move the data to one of its volumes before you upgrade the nodes.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/124546

examples:
  - name: the driver goes with the upgrade
    kubeVersion: "1.30"
    upgradeTo: "1.31"
    container: &mount |
      volumeMounts: [{name: data, mountPath: /data}]
    podSpec: |
      volumes:
        - name: data
          rbd: {monitors: ["192.0.2.11:6789"], image: data}  # <- error: Kubernetes 1.31 has no rbd driver
  - name: the CSI driver
    container: *mount
    podSpec: |
      volumes:
        - name: data
          csi: {driver: rbd.csi.ceph.com}
  - name: nothing mounts it
    podSpec: &rbd |
      volumes:
        - name: data
          rbd: {monitors: ["192.0.2.11:6789"], image: data}
  - name: the driver is still there
    kubeVersion: "1.30"
    container: *mount
    podSpec: *rbd
  - name: behind a claim
    manifest: |
      apiVersion: v1
      kind: PersistentVolume
      metadata: {name: shared}
      spec:
        capacity: {storage: 1Gi}
        accessModes: [ReadWriteMany]
        cephfs: {monitors: ["192.0.2.11:6789"]}  # <- error: no cephfs driver
      ---
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: ceph}
      provisioner: kubernetes.io/rbd  # <- warning: claims of this class stay Pending
