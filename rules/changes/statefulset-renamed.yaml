id: statefulset-renamed
summary: A StatefulSet under a new name starts with empty volumes
severity: warning
target: change
kinds: [StatefulSet]
operations: [DELETE]
once: true
each: {successor: changeOf(oldObject).successors}
let:
  templatesOf(set): set.?spec.?volumeClaimTemplates.orValue([])
  templateNames(set): templatesOf(set).map(template, nameOf(template))
  containerNames(set): podSpecs(set).map(spec, spec.?containers.orValue([]).map(c, c.?name.orValue(''))).flatten()
  isPrepared: >-
    templatesOf(successor).exists(template, _startsFromData(template)
    || inNamespace('PersistentVolumeClaim', namespaceOf(successor))
    .exists(claim, nameOf(claim).startsWith(nameOf(template) + '-' + nameOf(successor) + '-')))
  deletesClaims: oldObject.spec.?persistentVolumeClaimRetentionPolicy.?whenDeleted.orValue('') == 'Delete'
when: >-
  size(templatesOf(oldObject)) > 0 && sets.equivalent(templateNames(oldObject), templateNames(successor))
  && sets.equivalent(containerNames(oldObject), containerNames(successor)) && !isPrepared && !_isKept(oldObject)
at: oldObject.metadata.name
objectsTo: "[]"
message: >-
  {{ nameOf(successor) }} starts with empty volumes; {{ templateNames(oldObject)[0] }}-{{ nameOf(oldObject) }}-0
  {{ deletesClaims ? 'is deleted with the old StatefulSet' : 'stays behind' }}
label: removed
labels:
  - {at: successor.metadata.name, text: this one makes claims of its own}
help: keep the name and the namespace, or first bind the old volumes to claims with the new names

note:
  title: A StatefulSet's claims are named after it
  url: https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/
  what: The database comes up healthy and empty.
  why: >-
    Each claim is called TEMPLATE-STATEFULSET-ORDINAL, so a StatefulSet with another name makes new ones. The old claims
    stay, unless persistentVolumeClaimRetentionPolicy.whenDeleted is Delete (all observed).
  versions: All.
  fix: Keep the name. Or retain the volumes, and bind them to claims with the new names before the new StatefulSet starts.
  sources:
    - https://kubernetes.io/docs/concepts/workloads/controllers/statefulset/

examples:
  - name: a new name
    old:
      manifest: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata:
          name: db  # <- warning: orders-db starts with empty volumes; data-db-0 stays behind
        spec:
          serviceName: db
          volumeClaimTemplates:
            - metadata: {name: data}
              spec:
                accessModes: [ReadWriteOnce]
                resources:
                  requests:
                    storage: 10Gi
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: orders-db}
      spec:
        serviceName: db
        volumeClaimTemplates:
          - metadata: {name: data}
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests:
                  storage: 10Gi
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: it has no claims
    old:
      manifest: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: cache}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: orders-cache}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the new claim is prepared
    old:
      manifest: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: db}
        spec:
          serviceName: db
          volumeClaimTemplates:
            - metadata: {name: data}
              spec:
                accessModes: [ReadWriteOnce]
                resources:
                  requests:
                    storage: 10Gi
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: orders-db}
      spec:
        serviceName: db
        volumeClaimTemplates:
          - metadata: {name: data}
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests:
                  storage: 10Gi
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
      ---
      apiVersion: v1
      kind: PersistentVolumeClaim
      metadata: {name: data-orders-db-0}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
        volumeName: pv-1
