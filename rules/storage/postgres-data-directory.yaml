id: postgres-data-directory
summary: The official Postgres image cannot keep its data on the claim as it is mounted
target: container
data:
  otherUses: backup|dump|initdb|archive|wal|log|restore
  # Provisioners of block devices that get ext4 unless the class says otherwise.
  disks: ebs|gce-pd|pd\.csi\.storage\.gke|azure-disk|disk\.csi\.azure|cinder|rbd|longhorn|dobs\.csi|csi\.hetzner
let:
  args: container.?args.orValue([])
  runsServer: >-
    size(container.?command.orValue([])) == 0 && (size(args) == 0 || args[0] == 'postgres' || args[0].startsWith('-'))
    && !args.exists(arg, arg.matches('^-D|data[-_]directory|config[-_]file'))
  majorText: image(container.image).tag.find('^[0-9]{1,3}')
  major: "majorText == '' ? 0 : int(majorText)"
  imageVolume: "major >= 18 ? '/var/lib/postgresql' : '/var/lib/postgresql/data'"
  setting: variablesOf(container, _envConfigMaps).filter(variable, variable.name == 'PGDATA')
  directory: >-
    size(setting) > 0 ? cleanPath(setting[0].value) : major >= 18 ? imageVolume + '/' + majorText + '/docker' : imageVolume
  directoryIsKnown: >-
    (size(setting) > 0 ? directory.startsWith('/') && !directory.contains('$') : major > 0 && !mayDefine('PGDATA'))
    && (hasEnvEntry(container, 'PGDATA') || !container.?envFrom.orValue([]).exists(source,
      !(has(source.configMapRef) && includesWhole(envSourceObjects(source))) && _mayGive(source, 'PGDATA')))
  mounts: _mounts.filter(mount, has(mount.mountPath) && has(mount.name))
  above: mounts.filter(mount, isWithin(directory, mount.mountPath))
  nearest: above.filter(mount, above.all(other, isWithin(mount.mountPath, other.mountPath)))
  templates: object.?spec.?volumeClaimTemplates.orValue([]).filter(template, nameOf(template) == mount.name)
  claimName: _volumeOf(mount).?persistentVolumeClaim.?claimName.orValue('')
  isClaim: claimName != '' || size(templates) > 0
  isNearest: mount in nearest
  advice: >-
    major >= 18 && size(setting) == 0 ? 'mount the claim at /var/lib/postgresql'
    : 'mount the claim at /var/lib/postgresql/data, and set PGDATA to a directory below that'
each: {mount: mounts}
when: >-
  _runsOfficial('postgres') && !isInit && !(object.kind in ['Job', 'CronJob']) && runsServer && directoryIsKnown
  && !_hasPatch(object)
at: mount.mountPath
severity: error
help: dump the database, since a restart loses it; then {{ advice }}
arms:
  - when: >-
      size(above) == 0 && isClaim && !mount.?readOnly.orValue(false)
      && !(mount.name + ' ' + claimName + ' ' + mount.mountPath).lowerAscii().matches(otherUses)
    message: Postgres keeps its data in {{ directory }}, which is not on the claim

  - when: >-
      isNearest && isClaim && major > 0 && isWithin(directory, imageVolume) && !isWithin(mount.mountPath, imageVolume)
      && !_onOpenShift && !nodes.exists(node, runtimeOf(node).startsWith('cri-o'))
    message: >-
      Postgres keeps its data in {{ directory }}, which is not on the claim: the image has a volume of its own there,
      assuming that the runtime is containerd

  - let:
      claims: "size(templates) > 0 ? templates : named('PersistentVolumeClaim', claimName)"
      classes: claims.map(claim, _classesOf(claim)).flatten()
      startsEmpty: >-
        claims.all(claim, !['dataSource', 'dataSourceRef', 'volumeName'].exists(key, key in claim.?spec.orValue({})))
        && !podSpec.?initContainers.orValue([]).exists(c,
          c.?volumeMounts.orValue([]).exists(other, other.?name.orValue('') == mount.name))
      mayBeExt: >-
        claims.all(claim, _classNameOf(claim) != '' && !_classNameOf(claim).contains('xfs') && !_isLocalOrShared(claim))
        && classes.all(class, class.?provisioner.orValue('').matches(disks) && class.?parameters.orValue({})
          .all(key, value, !key.lowerAscii().endsWith('fstype') || value.startsWith('ext')))
    when: >-
      isNearest && isClaim && !stored && cleanPath(mount.mountPath) == directory
      && mount.?subPath.orValue('') == '' && !has(mount.subPathExpr) && startsEmpty && mayBeExt
    severity:
      warning: size(classes) > 0
      info: otherwise
    message: >-
      initdb refuses {{ directory }}, because a new ext4 disk holds lost+found{{ size(classes) > 0 ? ''
      : ', assuming that ' + (size(claims) > 0 ? _classInWords(claims[0]) + ' gives' : 'the claim gets one of')
      + ' such disks' }}
    help: >-
      set PGDATA to a directory below the mount, such as {{ directory }}/pgdata, unless the claim holds a database
      already

note:
  title: Where the Postgres image keeps its data
  url: https://hub.docker.com/_/postgres
  what: >-
    The database is empty after each restart, while the claim stays unused. Or Postgres never starts: initdb finds
    lost+found in its directory, or version 18 finds a mount at the old path.
  why: >-
    The data is in PGDATA: by default /var/lib/postgresql/data, and from version 18 /var/lib/postgresql/MAJOR/docker.
    The image declares a volume at /var/lib/postgresql/data, from 18 at its parent. containerd mounts a directory of
    its own there, which covers that part of a claim mounted further up and goes with the container. A claim right at
    PGDATA is safe from that, but the root of an ext4 disk is not empty. People who move the mount up to avoid this
    error lose their data to the first.
  versions: >-
    All. The rule is silent if the tag names no version and PGDATA is not set. Observed on a 1.34 node: with an image
    that declares the same volume, a file below a claim at the parent was gone after a restart. Postgres itself was not
    run.
  fix: >-
    Up to 17, mount /var/lib/postgresql/data and set PGDATA to a directory below it. From 18, mount
    /var/lib/postgresql. Dump a running database first: the change restarts the pod.
  sources:
    - https://hub.docker.com/_/postgres
    - https://github.com/docker-library/postgres/issues/263

examples:
  - name: the parent directory is mounted
    podSpec: &volume |
      volumes: [{name: data, persistentVolumeClaim: {claimName: db}}]
    container: |
      image: postgres:17.2
      volumeMounts:
        - name: data
          mountPath: /var/lib/postgresql  # <- error: the image has a volume of its own there
  - name: a directory below the image's volume
    podSpec: *volume
    container: |
      image: postgres:17.2
      env: [{name: PGDATA, value: /var/lib/postgresql/data/pgdata}]
      volumeMounts:
        - name: data
          mountPath: /var/lib/postgresql/data
  - name: the old path on version 18
    podSpec: *volume
    container: |
      image: docker.io/library/postgres:18-alpine
      volumeMounts:
        - {name: data, mountPath: /var/lib/postgresql/data/}  # <- error: in /var/lib/postgresql/18/docker, which is not
  - name: the root of a disk whose class is unknown
    podSpec: *volume
    container: |
      image: postgres
      envFrom: [{configMapRef: {name: db}}]
      volumeMounts:
        - {name: data, mountPath: /pgdata}  # <- info: assuming that the class fast gives such disks
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: db}
      data: {PGDATA: /pgdata}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: db}
      spec: {storageClassName: fast, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - name: a Secret that is kept elsewhere may set PGDATA
    podSpec: *volume
    container: |
      image: postgres:17.2
      envFrom: [{secretRef: {name: db}}]
      volumeMounts: [{name: data, mountPath: /pgdata}]
  - name: a claim for backups
    podSpec: *volume
    container: |
      image: postgres:17.2
      volumeMounts: [{name: data, mountPath: /backups}]
