id: fsgroup-recursive-chown
summary: fsGroup makes the kubelet change the owner of every file on a persistent volume at each mount
severity: info
target: podSpec
let:
  mountsClaim: >-
    podVolumes.exists(volume,
      has(volume.persistentVolumeClaim) && !volume.persistentVolumeClaim.?readOnly.orValue(false))
  makesClaims: object.kind == 'StatefulSet' && size(object.spec.?volumeClaimTemplates.orValue([])) > 0
when: >-
  podSpec.?securityContext.?fsGroup.hasValue() && !has(podSpec.securityContext.fsGroupChangePolicy)
  && (mountsClaim || makesClaims)
at: podSpec.securityContext.fsGroup
message: >-
  each mount hands every file on the persistent volume to group {{ podSpec.securityContext.fsGroup }} anew, which can
  hold the pod up for minutes if there are many
label: applied to every file, every time
help: "set `fsGroupChangePolicy: OnRootMismatch`"
fix:
  - set: podSpec.securityContext.fsGroupChangePolicy
    value: "'OnRootMismatch'"
    risk: files with the wrong group below the volume's root are no longer put right

note:
  title: fsGroup changes the owner of every file
  fieldNotes:
    - heading: Add progress tracking permission change
      date: 2025-03-02
      otherSubject: true
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/695-skip-permission-change
  what: >-
    A pod that once started quickly spends minutes in ContainerCreating after its volume has filled with files. Before
    1.33, no event reports the progress.
  why: >-
    To honour fsGroup, the kubelet walks the whole volume whenever it mounts it, even if all files have the right group
    from last time. Some storage drivers skip this walk or do the work themselves.
  versions: All. fsGroupChangePolicy is stable from 1.23.
  fix: >-
    With fsGroupChangePolicy set to OnRootMismatch, the kubelet walks the volume only if its top directory is wrong. If
    you rely on the repair of deeper files, write Always, which also silences this rule.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-storage/695-skip-permission-change

examples:
  - name: a claim with the default policy
    podSpec: |
      securityContext:
        fsGroup: 2000  # <- info: to group 2000
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: data}
  - name: only when the root differs
    podSpec: |
      securityContext:
        fsGroup: 2000
        fsGroupChangePolicy: OnRootMismatch
      volumes:
        - name: data
          persistentVolumeClaim: {claimName: data}
  - name: a StatefulSet's own claims, and group 0
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        serviceName: db
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            securityContext: {fsGroup: 0}  # <- info: to group 0
            containers:
              - {name: db, image: example.com/db:1.0}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec:
              accessModes: [ReadWriteOnce]
              resources: {requests: {storage: 1Gi}}
  - name: volumes that are read-only or start empty
    podSpec: |
      securityContext: {fsGroup: 2000}
      volumes:
        - {name: data, persistentVolumeClaim: {claimName: data, readOnly: true}}
        - {name: scratch, emptyDir: {}}
