id: helm-hook-order
summary: A pre-install hook needs an object that Helm creates only after it
severity: error
target: podSpec
kinds: [Job, Pod]
each:
  need: "_isPreInstallHook(object) && !stored && annotation(object, 'argocd.argoproj.io/hook') == '' ? needs : []"
let:
  # Each {name, objects}. The namespace's `default` account is there before the release.
  needs: >-
    _configReferences.filter(reference, _isRequired(reference))
      .map(reference, {'name': reference.name, 'objects': _objectsOf(reference)})
    + podVolumes.map(volume, [?volume.?persistentVolumeClaim.?claimName]).flatten()
      .map(name, {'name': name, 'objects': named('PersistentVolumeClaim', name)})
    + [?podSpec.?serviceAccountName.or(podSpec.?serviceAccount)].filter(name, name != 'default')
      .map(name, {'name': name, 'objects': named('ServiceAccount', name)})
  variants: need.objects.filter(o, sameUnit(o, object))
  needed: variants[0]
  names: "[nameOf(object), nameOf(needed)]"
  # Argo CD orders hooks of one weight by kind. And `release-name` stands in for a name that may decide the order.
  namesDecide: >-
    rootOf(object).kind != 'Application'
    && (names.all(name, name.startsWith('release-name')) || !names.exists(name, name.contains('release-name')))
when: size(variants) > 0 && variants.all(o, !isFragment(o) && annotation(o, 'argocd.argoproj.io/hook') == '')
at: need.name
objectsTo: needed.kind + '/' + need.name
arms:
  - when: "!variants.exists(o, _isPreInstallHook(o))"
    message: this hook waits for {{ needed.kind }} {{ need.name }}, which Helm creates after it, so a first install times out
    labels:
      - {at: needed.metadata.name, text: not a pre-install hook}
    help: make the {{ needed.kind }} a pre-install hook with a lower hook-weight, or run this hook at post-install
  - when: >-
      variants.all(o, _isPreInstallHook(o) && (_hookWeightOf(o) > _hookWeightOf(object)
        || _hookWeightOf(o) == _hookWeightOf(object) && namesDecide && nameOf(o) > nameOf(object)))
    message: >-
      this hook waits for {{ needed.kind }} {{ need.name }}, a hook that Helm creates after it by
      {{ _hookWeightOf(needed) > _hookWeightOf(object) ? 'weight' : 'name' }}, so a first install times out
    labels:
      - {at: needed.metadata.name, text: "has the weight {{ _hookWeightOf(needed) }}"}
    help: give the {{ needed.kind }} a helm.sh/hook-weight below {{ _hookWeightOf(object) }}

note:
  title: The order of Helm's pre-install hooks
  url: https://helm.sh/docs/topics/charts_hooks/
  what: >-
    `helm install` waits, and fails with "failed pre-install". Upgrades work, because the object is there from an
    earlier release, so only a new environment shows it.
  why: >-
    Helm runs the pre-install hooks before it creates anything else of the release. It runs them one at a time, by
    weight and then by name, whatever their kind, and waits for a Job or Pod to finish before it goes on.
  versions: >-
    Helm 3 and 4. Observed on a 1.34 node: the install failed for an ordinary ConfigMap, and for a hook with a later
    name.
  fix: Make the object a pre-install hook of lower weight, or run the Job at post-install.
  sources:
    - https://helm.sh/docs/topics/charts_hooks/
    - https://github.com/helm/helm/blob/main/pkg/action/hooks.go

examples:
  - name: an ordinary object of the release
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: migrate
                image: example.com/app:1.0
                envFrom: [{configMapRef: {name: settings}}]  # <- error: waits for ConfigMap settings, which Helm
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
  - name: an earlier hook
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, annotations: {helm.sh/hook: "pre-install,pre-upgrade"}}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: migrate
                image: example.com/app:1.0
                envFrom: [{configMapRef: {name: settings}}]
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata:
        name: settings
        annotations: {helm.sh/hook: "pre-install,pre-upgrade", helm.sh/hook-weight: "-1"}
  - name: the same weight and a later name
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate, annotations: {helm.sh/hook: pre-install}}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - name: migrate
                image: example.com/app:1.0
                envFrom: [{configMapRef: {name: settings}}]  # <- error: creates after it by name
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings, annotations: {helm.sh/hook: pre-install}}
