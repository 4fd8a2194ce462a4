id: strategy-switch-refused
summary: A switch to Recreate or OnDelete is refused, because of a default that the server has filled in
target: change
kinds: [Deployment, StatefulSet]
let:
  key: "object.kind == 'Deployment' ? 'strategy' : 'updateStrategy'"
  wanted: "object.kind == 'Deployment' ? 'Recreate' : 'OnDelete'"
  typeOf(o): o.?spec[?key].?type.orValue('')
  # A client-side apply drops the default of a Deployment by itself, and that of a StatefulSet when it is told to.
  failsOnlyServerSide: object.kind == 'Deployment' || isNull(object.spec[key], 'rollingUpdate')
when: >-
  typeOf(object) == wanted && typeOf(oldObject) != wanted && _oldLeftOut('spec.' + key + '.rollingUpdate')
  && (object.kind == 'Deployment' || _oldLeftOut('spec.updateStrategy.type'))
  && !(failsOnlyServerSide && _applySide == 'client') && !_isForced && !_isReplaced
severity:
  info: failsOnlyServerSide && _applySide == ''
  error: otherwise
at: object.spec[key].type
message: >-
  the server filled in rollingUpdate, and {{ failsOnlyServerSide && _applySide == '' ? 'a server-side' : 'this' }}
  apply does not remove it, so {{ wanted }} is refused
help: first deploy a change that writes {{ key }}.rollingUpdate out, and then switch; or patch the live object once

note:
  title: Switching away from rolling updates
  url: https://github.com/kubernetes/kubernetes/issues/24198
  what: The apply fails with "rollingUpdate may not be specified", although no manifest has that field.
  why: >-
    The server adds rollingUpdate as a default. No manifest owns it, so the apply leaves it in place, and it is not
    allowed beside the new type. For a Deployment only a server-side apply fails, as Flux and Helm 4 do it; where the
    mode is unknown this is an info. Writing `rollingUpdate: null` does not help there (observed).
  versions: All; observed from 1.25 to 1.34.
  fix: Write rollingUpdate out in one change and switch in the next, or remove it from the live object with kubectl patch.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/24198
    - https://github.com/pulumi/pulumi-kubernetes/issues/2843

examples:
  - name: a server-side apply
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
        spec:
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
      spec:
        strategy:
          type: Recreate  # <- error: Recreate is refused
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the old manifest owns rollingUpdate
    old:
      manifest: |
        apiVersion: apps/v1
        kind: Deployment
        metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
        spec:
          strategy: {rollingUpdate: {maxSurge: 1}}
          selector:
            matchLabels: {app: web}
          template:
            metadata: {labels: {app: web}}
            spec:
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web, annotations: {argocd.argoproj.io/sync-options: ServerSideApply=true}}
      spec:
        strategy: {type: Recreate}
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the mode is unknown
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
              containers: [{name: app, image: "example.com/app:1.0"}]
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        strategy:
          type: Recreate  # <- info: a server-side apply
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: a StatefulSet fails in both modes
    old:
      manifest: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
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
      metadata: {name: web}
      spec:
        updateStrategy:
          type: OnDelete  # <- error: OnDelete is refused
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: null helps client-side
    old:
      manifest: |
        apiVersion: apps/v1
        kind: StatefulSet
        metadata: {name: web}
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
      metadata: {name: web}
      spec:
        updateStrategy:
          type: OnDelete  # <- info
          rollingUpdate: null
        selector:
          matchLabels: {app: web}
        template:
          metadata: {labels: {app: web}}
          spec:
            containers: [{name: app, image: "example.com/app:1.0"}]
