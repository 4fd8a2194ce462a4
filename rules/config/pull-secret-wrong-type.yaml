id: pull-secret-wrong-type
summary: An image pull secret has a type that the kubelet ignores
severity: warning
target: object
kinds: [Secret]
data:
  pullTypes: [kubernetes.io/dockerconfigjson, kubernetes.io/dockercfg]
let:
  pullSecrets: >-
    (inNamespace('workload').map(w, podSpecs(w)).flatten() + inNamespace('ServiceAccount'))
    .map(user, user.?imagePullSecrets.orValue([])).flatten().map(entry, entry.?name.orValue('') + '')
  secretType: object.?type.orValue('Opaque')
when: >-
  !(secretType in pullTypes) && nameOf(object) != '' && nameOf(object) + '' in pullSecrets && size(_keysOf(object)) > 0
  && !named('Secret', nameOf(object)).exists(variant, variant.?type.orValue('') in pullTypes)
at: [object.type, object.metadata.name]
objectsTo: secretType
message: this Secret is named in imagePullSecrets, but the kubelet ignores a pull secret of type {{ secretType }}
help: >-
  delete it and create it with the type kubernetes.io/dockerconfigjson, as `kubectl create secret docker-registry` does

note:
  title: The type of an image pull secret
  url: https://kubernetes.io/docs/concepts/configuration/secret/
  what: Pods stay in ImagePullBackOff with "401 Unauthorized", although the credentials are right. No event names the Secret.
  why: >-
    The kubelet reads a pull secret only if its type is kubernetes.io/dockerconfigjson or kubernetes.io/dockercfg. An
    omitted type is Opaque, even with a key named .dockerconfigjson. Secrets are never read from a cluster.
  versions: >-
    All. Observed on a 1.34 node: the pull got 401 with an Opaque Secret, and logged in with the right type.
  fix: The type cannot be changed, so delete the Secret and create it again.
  sources:
    - https://kubernetes.io/docs/concepts/configuration/secret/

examples:
  - name: the type is omitted
    podSpec: &pull |
      imagePullSecrets: [{name: registry}]
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: registry}  # <- warning: ignores a pull secret of type Opaque
      stringData: {.dockerconfigjson: '{"auths": {}}'}
  - name: the right type
    podSpec: *pull
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: registry}
      type: kubernetes.io/dockerconfigjson
      stringData: {.dockerconfigjson: '{"auths": {}}'}
  - name: a ServiceAccount names it
    manifest: |
      apiVersion: v1
      kind: ServiceAccount
      metadata: {name: builder}
      imagePullSecrets: [{name: registry}]
      ---
      apiVersion: v1
      kind: Secret
      metadata: {name: registry}
      type: kubernetes.io/basic-auth  # <- warning: of type kubernetes.io/basic-auth
      stringData: {username: shop, password: sample}
