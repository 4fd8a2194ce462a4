id: immutable-field-changed
summary: The change alters a field that the API server lets nobody change
severity:
  warning: first.row.severity == 'warning' && !_oldIsLive
  error: otherwise
target: change
let:
  first: _refusedChanges[0]
  others: _refusedChanges.filter(it, it.row.path != first.row.path)
  fields: _refusedChanges.map(it, it.row.path).distinct()
  # Such a Job has probably been deleted since it ran.
  expires: object.kind == 'Job' && oldObject.?spec.?ttlSecondsAfterFinished.hasValue() && !_oldIsLive
when: size(_refusedChanges) > 0 && !_isForced && !expires
at: first.difference.at
objectsTo: fields
message: >-
  {{ fields }} cannot change, so the apply will be refused{{ object.kind == 'Job' && !_oldIsLive
  ? ' while the old Job exists' : '' }}
label: "{{ has(first.difference.new) ? 'changed' : first.difference.key + ' is dropped from this' }}"
labels:
  - {at: first.difference.old, text: before the change}
  - {at: "others[0].difference.at", text: this cannot change either}
help: >-
  undo the change{{ object.kind == 'StatefulSet'
  ? ', or first run `kubectl delete --cascade=orphan` on the StatefulSet, which leaves its pods running'
  : object.kind in ['PersistentVolumeClaim', 'PersistentVolume']
  ? ', or copy the data to a new volume; deleting a claim deletes its data too'
  : object.kind == 'CustomResourceDefinition' ? '; deleting the definition would delete all its objects'
  : ', give the ' + object.kind + ' a new name, or delete it first' }}

note:
  title: Immutable fields
  url: https://github.com/kubernetes/kubernetes/issues/130263
  what: >-
    The diff looks harmless and the new file is valid, but the server refuses the update. kubectl applies the other
    objects all the same, so the release is left half deployed.
  why: >-
    Selectors, claim templates, a Job's template, a binding's role and some fifty other fields are fixed at creation.
    The usual cause is a label that holds a version. Values are compared as the server stores them, so writing out a
    default or respelling a quantity is no change. A Job gives a warning, since it may have been deleted after it ran.
  versions: >-
    Each field was observed to be refused. A StatefulSet's revisionHistoryLimit is free from 1.33, and a CSIDriver's
    podInfoOnMount and fsGroupPolicy after 1.29. A volume's nodeAffinity is planned to be free from 1.36.
  fix: >-
    Undo the change, give the object a new name, or delete it before the apply. Flux and Argo CD do the last for an
    object that is marked as forced. A claim that is deleted takes its data with it.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/130263
    - https://github.com/kubernetes/ingress-nginx/issues/5884

examples:
  - name: a version in the selector
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web, version: v1}
          template:
            metadata: {labels: {app: web, version: v1}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web, version: v2}  # <- error: spec.selector cannot change
        template:
          metadata: {labels: {app: web, version: v2}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the version is only on the pods
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web, version: v1}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web, version: v2}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: Flux recreates it
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: a}
          template:
            metadata: {labels: {app: a}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {kustomize.toolkit.fluxcd.io/force: enabled}}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: a claim template grows
    old:
      manifest: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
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
      metadata: {name: web}
      spec:
        serviceName: db
        volumeClaimTemplates:
          - metadata: {name: data}
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests:
                  storage: 20Gi  # <- error: spec.volumeClaimTemplates
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the same size, and a default written out
    old:
      manifest: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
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
      metadata: {name: web}
      spec:
        podManagementPolicy: OrderedReady
        serviceName: db
        volumeClaimTemplates:
          - metadata: {name: data}
            spec:
              accessModes: [ReadWriteOnce]
              resources:
                requests:
                  storage: 10240Mi
              volumeMode: Filesystem
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: a Job's image
    old:
      manifest: |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: migrate}
        spec:
          template:
            spec:
              restartPolicy: Never
              containers:
                - name: app
                  image: example.com/app:1.0
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: app
                image: example.com/app:1.1  # <- warning: while the old Job exists
  - name: a Job that is deleted once it has run
    old:
      manifest: |
        apiVersion: batch/v1
        kind: Job
        metadata: {name: migrate}
        spec:
          ttlSecondsAfterFinished: 60
          template:
            spec:
              restartPolicy: Never
              containers:
                - name: app
                  image: example.com/app:1.0
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        ttlSecondsAfterFinished: 60
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: app
                image: example.com/app:1.1
  - name: an immutable Secret's value only moves
    old:
      manifest: |
        apiVersion: v1
        kind: Secret
        metadata: {name: db}
        immutable: true
        stringData: {user: app}
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: db}
      immutable: true
      data: {user: YXBw}
