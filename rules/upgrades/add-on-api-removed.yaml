id: add-on-api-removed
summary: Newer releases of an add-on no longer serve this API version
target: object
kinds: [custom]
fragments: true
when: "!stored && size(table('_add-on-apis', 'api_version', object.apiVersion)) > 0"
arms:
  - each:
      row: table('_add-on-apis', 'api_version', object.apiVersion).filter(it, object.kind in it.kinds.split(','))
    let:
      allDefinitions: everywhere('CustomResourceDefinition').filter(crd, !isFragment(crd))
      definitions: >-
        allDefinitions.filter(crd, crd.?spec.?group.orValue('') == apiGroupOf(object.apiVersion)
        && crd.spec.?names.?kind.orValue('') == object.kind && size(crd.spec.?versions.orValue([])) > 0)
      controllers: _allContainers.filter(c, size(table('_add-on-apis', 'image', _repositoryOf(c))) > 0)
      # For each definition, or else each controller of the input: whether it serves the version.
      evidence: >-
        size(definitions) > 0 ? definitions.map(crd, crd.spec.versions.exists(v,
          v.?name.orValue('') == object.apiVersion.split('/')[1] && v.?served.orValue(false)))
        : controllers.filter(c, _repositoryOf(c) == row.image && tagVersion(c).known()).map(c, tagVersion(c).below(row.tag))
      mustMove: _addOnContainers.map(c, _rowsToJudge(c).filter(it, _isUnsupported(c, it, upgradeTo))).flatten().map(it, it.add_on)
    severity:
      info: true in evidence || row.unconfirmed != '-'
      error: size(evidence) > 0
      warning: otherwise
    preflight: {advice: row.add_on in mustMove}
    at: object.apiVersion
    message: >-
      {{ row.add_on }} {{ row.removed }} and later do not serve {{ row.api_version }}{{ size(evidence) == 0 ? ''
      : true in evidence ? ', though the release in this input still does' : ', and neither does the release in this input' }}
    help: rewrite the object for {{ row.replacement }}, whose fields may differ

note:
  title: API versions that add-ons have removed
  url: https://github.com/fluxcd/helm-controller
  what: >-
    A newer Kubernetes calls for a newer release of the add-on. Once that is installed, the old manifests fail with "no
    matches for kind".
  why: >-
    An add-on drops old versions of its custom resources on a schedule of its own. The table comes from comparing the
    definitions of Flux, cert-manager, Karpenter, Gateway API and Istio tag by tag. The rule gives an error if the
    input's definitions, or else its controllers' tags, show that the version is gone, and an info if it is still served.
  versions: >-
    Those of the add-on; Kubernetes' own play no part. A version of Gateway API counts once both channels have dropped it.
  fix: Rewrite the manifests for the newer version while the add-on still serves both, and then upgrade it.
  sources:
    - https://github.com/fluxcd/helm-controller
    - https://github.com/kubernetes-sigs/gateway-api
    - https://github.com/aws/karpenter-provider-aws

examples:
  - name: the release in use is unknown
    manifest: |
      apiVersion: source.toolkit.fluxcd.io/v1beta2  # <- warning: Flux 2.8 and later do not serve
      kind: HelmRepository
      metadata: {name: charts}
  - name: the current version
    manifest: |
      apiVersion: source.toolkit.fluxcd.io/v1
      kind: HelmRepository
      metadata: {name: charts}
  - name: the controller's tag tells
    container: |
      image: ghcr.io/fluxcd/source-controller:v1.7.3
    manifest: |
      apiVersion: source.toolkit.fluxcd.io/v1beta1  # <- error: neither does the release in this input
      kind: GitRepository
      metadata: {name: old}
      ---
      apiVersion: source.toolkit.fluxcd.io/v1beta2  # <- info: still does
      kind: GitRepository
      metadata: {name: newer}
  - name: the definition tells
    manifest: |
      apiVersion: apiextensions.k8s.io/v1
      kind: CustomResourceDefinition
      metadata: {name: grpcroutes.gateway.networking.k8s.io}
      spec:
        group: gateway.networking.k8s.io
        names: {kind: GRPCRoute, plural: grpcroutes}
        scope: Namespaced
        versions: [{name: v1, served: true}, {name: v1alpha2, served: false}]
      ---
      apiVersion: gateway.networking.k8s.io/v1alpha2  # <- error: Gateway API 1.2 and later
      kind: GRPCRoute
      metadata: {name: orders}
      ---
      apiVersion: gateway.networking.k8s.io/v1alpha2
      kind: TCPRoute
      metadata: {name: db}
