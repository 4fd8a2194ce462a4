id: rwo-rolling-update
summary: Two pods of a Deployment need a volume that only one can have
target: podSpec
kinds: [Deployment]
each:
  volume: podVolumes.filter(volume, has(volume.persistentVolumeClaim))
  claim: "[?claims[?0]]"
let:
  source: volume.persistentVolumeClaim
  claims: named('PersistentVolumeClaim', source.?claimName.orValue(''))
  isForOnePod: claims.all(c, c.?spec.?accessModes.orValue([]) == ['ReadWriteOncePod'])
  isForOneNode: claims.all(c, c.?spec.?accessModes.orValue([]) == ['ReadWriteOnce'])
  replicas: fewestReplicasOf(object)
  rolling: object.spec.?strategy.?rollingUpdate.orValue({})
  # With one replica, any percentage below 100 rounds down to no pod.
  startsNewPodFirst: >-
    object.spec.?strategy.?type.orValue('RollingUpdate') == 'RollingUpdate'
    && !(string(rolling.?maxSurge.orValue('25%')) in ['0', '0%'])
    && string(rolling.?maxUnavailable.orValue('25%')).matches('^(0|[0-9]{1,2}%)$')
  staysOnOneNode: >-
    podSpec.?nodeName.orValue('') != '' || podSpec.?affinity.?podAffinity.orValue({}).size() > 0
    || 'kubernetes.io/hostname' in podSpec.?nodeSelector.orValue({}) || size(nodes) == 1
    || _requiredNodeExpressions.exists(e,
      e.?key.orValue('') in ['kubernetes.io/hostname', 'metadata.name'] && e.?operator.orValue('') == 'In')
  isOnlyRead: >-
    source.?readOnly.orValue(false) || containers.all(c, !has(c.volumeDevices) && c.?volumeMounts.orValue([])
      .all(mount, mount.?name.orValue('') != volume.name || mount.?readOnly.orValue(false)))
  mayBeNetworkDisk: claims.all(c, !c.?spec.?selector.hasValue() && _classNameOf(c) != '' && !_isLocalOrShared(c))
  classIsKnown: size(_provisionersOf(claim)) > 0 || size(_boundVolumesOf(claim)) > 0
  isLeftAtDefaults: >-
    isChartDefault(claim.spec.accessModes)
    && (replicas == 1 || has(object.spec.replicas) && isChartDefault(object.spec.replicas))
  limit: >-
    isForOnePod ? 'only one pod at a time can use ' + source.claimName
    : 'only one node at a time can attach ' + source.claimName
      + (classIsKnown ? '' : ', assuming that ' + _classInWords(claim) + ' gives network disks')
when: >-
  object.apiVersion.startsWith('apps/') && (replicas > 1 || replicas == 1 && startsNewPodFirst) && _isMounted(volume)
  && (isForOnePod || isForOneNode && !staysOnOneNode && !isOnlyRead && mayBeNetworkDisk)
  && includesWhole(claims) && !_hasPatch(object)
severity:
  error: isForOnePod
  info: "!classIsKnown && isLeftAtDefaults"
  warning: otherwise
at: source.claimName
labels:
  - {at: "claim.spec.accessModes[0]", text: "{{ isForOnePod ? 'for one pod' : 'for one node' }}"}
arms:
  - when: replicas == 1
    message: "a rollout {{ isForOnePod ? 'will' : 'can' }} hang: {{ limit }}"
    help: "set `strategy: {type: Recreate}`, which stops the old pod first"
  - when: replicas > 1
    message: "of {{ replicas }} replicas, some {{ isForOnePod ? 'will' : 'can' }} never start: {{ limit }}"
    help: use a StatefulSet, which gives each pod a claim, or a ReadWriteMany volume

note:
  title: A rolling update of a pod with a ReadWriteOnce volume
  url: https://github.com/GoogleCloudPlatform/kubernetes-engine-samples/issues/90
  what: >-
    The first install works. At an update the new pod waits in ContainerCreating with "Multi-Attach error for volume",
    and the old pod is never stopped. With ReadWriteOncePod the new pod stays Pending.
  why: >-
    With one replica the default strategy allows no pod to be unavailable, so the old pod stays until the new one is
    ready. A network disk attaches to one node at a time. If both pods land on one node, ReadWriteOnce lets both run,
    so the rollout hangs only sometimes. Local and shared storage is not reported; it is known by the name of its
    class or provisioner. Where the input has no StorageClass, the message says that a network disk is assumed, and a
    claim that a chart makes by default is only an info.
  versions: >-
    All. Observed on a 1.34 node: with ReadWriteOncePod the rollout hung, and with Recreate it finished. Multi-Attach
    needs two nodes, and was not tried.
  fix: >-
    Set the strategy Recreate, which means a short outage at each update. If the stored Deployment still has
    rollingUpdate, remove that in the same change. Several replicas need a StatefulSet or ReadWriteMany.
  sources:
    - https://github.com/GoogleCloudPlatform/kubernetes-engine-samples/issues/90
    - https://github.com/bitnami/charts/issues/14417

examples:
  - name: the default strategy
    podSpec: |
      volumes:
        - name: files
          persistentVolumeClaim:
            claimName: uploads  # <- warning: can attach uploads, assuming that the default storage class
    container: &mount |
      volumeMounts: [{name: files, mountPath: /files}]
    manifest: &claim |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: uploads}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - name: the old pod goes first
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: example}
      spec:
        strategy: {type: Recreate}
        selector: {matchLabels: {app: example}}
        template:
          metadata: {labels: {app: example}}
          spec:
            volumes: [{name: files, persistentVolumeClaim: {claimName: uploads}}]
            containers:
              - {name: app, image: "example.com/app:1.0", volumeMounts: [{name: files, mountPath: /files}]}
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: uploads}
      spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}
  - name: a claim for one pod
    podSpec: |
      volumes:
        - {name: files, persistentVolumeClaim: {claimName: uploads}}  # <- error: a rollout will hang
    container: *mount
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: uploads}
      spec: {accessModes: [ReadWriteOncePod], resources: {requests: {storage: 1Gi}}}
  - name: an autoscaler's replicas on a known class
    podSpec: |
      volumes:
        - {name: files, persistentVolumeClaim: {claimName: uploads}}  # <- warning: of 2 replicas, some can never start
    container: *mount
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: uploads}
      spec: {storageClassName: gp3, accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: gp3}
      provisioner: ebs.csi.aws.com
      ---
      apiVersion: autoscaling/v2
      kind: HorizontalPodAutoscaler
      metadata: {name: example}
      spec: {minReplicas: 2, maxReplicas: 4, scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: example}}
  - name: the default class keeps both pods on one node
    podSpec: |
      volumes: [{name: files, persistentVolumeClaim: {claimName: uploads}}]
    container: *mount
    manifest: |
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: uploads}
      spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
      ---
      apiVersion: storage.k8s.io/v1
      kind: StorageClass
      metadata: {name: standard, annotations: {storageclass.kubernetes.io/is-default-class: "true"}}
      provisioner: rancher.io/local-path
  - name: pinned to a node
    podSpec: |
      nodeSelector: {kubernetes.io/hostname: worker-1}
      volumes: [{name: files, persistentVolumeClaim: {claimName: uploads}}]
    container: *mount
    manifest: *claim
