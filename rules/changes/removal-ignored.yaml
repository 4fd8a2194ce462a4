id: removal-ignored
summary: The server keeps a ServiceAccount or a headless Service that the manifest drops
severity: warning
target: change
kinds: [Deployment, StatefulSet, DaemonSet, ReplicaSet, CronJob, Service]
objectsTo: "[]"
arms:
  - each: {spec: podSpecs(object)}
    let:
      keys: "['serviceAccountName', 'serviceAccount']"
      path: "object.kind == 'CronJob' ? 'spec.jobTemplate.spec.template.spec.' : 'spec.template.spec.'"
      accounts: >-
        keys.filter(key, _oldWrote(path + key)).map(key, [?fieldAt(oldObject, path + key)]).flatten()
        .filter(name, !(name in ['', 'default']))
    when: >-
      keys.all(key, spec[?key].orValue('') == '') && size(accounts) > 0
      && keys.exists(key, !(key in spec) && _oldLeftOut(path + key)) && !_isReplaced
    at: spec
    message: the pods will keep the ServiceAccount {{ accounts[0] }}, because the server fills it in again
    label: no account is named here
    labels:
      - {at: "accounts[0]", text: before the change}
    help: "write `serviceAccountName: default`"
  - when: >-
      object.kind == 'Service' && _isHeadless(oldObject) && _oldWrote('spec.clusterIP')
      && object.?spec.?type.orValue('ClusterIP') == 'ClusterIP' && object.?spec.?clusterIP.orValue('') == ''
    at: object.spec
    message: the Service will stay headless, because the server keeps a clusterIP that is left out
    label: "`clusterIP: None` is gone from here"
    help: delete the Service and create it again, or give it a new name

note:
  title: Removals that the server undoes
  url: https://github.com/kubernetes/kubernetes/issues/72519
  what: >-
    The apply succeeds and changes nothing. The pods keep their rights; if the account is deleted in the same change, no
    new pod is admitted. A headless Service gets no address.
  why: >-
    The server copies serviceAccountName into the deprecated serviceAccount, and fills the name in again from there. It
    also keeps a Service's clusterIP when an update leaves that out.
  versions: All, in both apply modes; observed from 1.25 to 1.34.
  fix: "Write `serviceAccountName: default`. Recreate a Service that is to stop being headless."
  sources:
    - https://github.com/kubernetes/kubernetes/issues/72519
    - https://github.com/kubernetes/kubernetes/issues/108208

examples:
  - name: the account is left out
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              serviceAccountName: web
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:  # <- warning: keep the ServiceAccount web
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: default is named
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              serviceAccountName: web
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            serviceAccountName: default
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: a headless Service
    old:
      manifest: |
        apiVersion: v1
        kind: Service
        metadata: {name: web}
        spec:
          clusterIP: None
          selector: {app: web}
          ports:
            - {name: http, port: 80, targetPort: 8080}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:  # <- warning: will stay headless
        selector: {app: web}
        ports:
          - {name: http, port: 80, targetPort: 8080}
