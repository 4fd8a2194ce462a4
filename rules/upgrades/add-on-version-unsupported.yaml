id: add-on-version-unsupported
summary: An add-on's release does not support this Kubernetes version
target: podSpec
fragments: true
once: true
needs: [kubeVersion]
passed: {name: known add-ons, when: "size(_addOnContainers) > 0 && _addOnContainers.all(c, _isInTable(c))"}
when: targetVersion.known()
arms:
  - each:
      c: containers
      row: _rowsToJudge(c)
      release: "[upgradeTo, kubeVersion]"
    let:
      isOlder: tagVersion(c).below(row.tag)
      range: >-
        row.kube_max == '-' ? row.kube_min + ' and later'
        : row.kube_max == row.kube_min ? row.kube_min : row.kube_min + ' to ' + row.kube_max
      claim: >-
        isOlder ? 'is older than ' + row.release + ', which goes up to Kubernetes ' + row.kube_max
        : row.release + (row.nature == 'supported' ? ' supports' : ' is tested with') + ' Kubernetes ' + range
      newer: _releasesOf(c).filter(other, tagVersion(c).below(other.tag))
      covers(other, v): v.atLeast(other.kube_min) && !_isAbove(v, other.kube_max)
      forBoth: newer.filter(other, serverVersions.all(v, covers(other, v)))
      forTarget: newer.filter(other, covers(other, targetVersion))
      oldest(rows): rows.filter(it, rows.all(other, version(other.tag).atLeast(it.tag)))[0].release
    when: _isUnsupported(c, row, release)
    severity:
      warning: row.nature == 'supported' && row.unconfirmed == '-' && !isOlder
      info: otherwise
    preflight: {breaks: release == targetVersion}
    at: c.image
    objectsTo: row.add_on
    message: >-
      {{ isOlder ? 'this ' : '' }}{{ row.add_on }} {{ claim }}{{ row.unconfirmed == '-' ? '' : ' (unconfirmed)' }}, not
      {{ release.release() }}{{ ifTarget(release) }}
    help: >-
      {{ size(forBoth) > 0 ? 'move to ' + row.add_on + ' ' + oldest(forBoth) + (upgradeTo.known() ? ' first' : '')
      : size(forTarget) > 0 ? 'move it along with the control plane, to ' + oldest(forTarget) + ' for Kubernetes ' + targetVersion.release()
      : "look in the project's own table for a release that covers Kubernetes " + release.release() }}

note:
  title: Add-ons and the Kubernetes versions that they support
  url: https://github.com/cert-manager/website
  what: >-
    The cluster runs a version that the add-on's makers do not support, or have not tested. It may well work, but a
    fault will be yours to find.
  why: >-
    Add-ons do not follow the control plane, and few of them check its version, so the gap goes unnoticed. Each project
    publishes a range for each release; the table holds those of cert-manager, Karpenter, Kyverno, Istio, Flux, Argo CD
    and others, each row with its source. A range that is only tested, or unconfirmed, gives an info.
  versions: >-
    The ranges are mostly as of August 2026. The rule is silent with no Kubernetes version, for a tag that is no version
    or newer than the table, and where the newest release may have widened its range since.
  fix: >-
    Before the upgrade, move to a release whose range holds both versions. cluster-autoscaler has one release for each
    Kubernetes version, and moves with the control plane.
  sources:
    - https://github.com/cert-manager/website
    - https://github.com/aws/karpenter-provider-aws
    - https://github.com/kyverno/website

examples:
  - name: its range ends before the target
    kubeVersion: "1.33"
    upgradeTo: "1.34"
    container: |
      image: quay.io/jetstack/cert-manager-controller:v1.18.2  # <- warning: cert-manager 1.18 supports Kubernetes 1.29 to 1.33, not 1.34 (the upgrade target)
  - name: a release for both versions
    kubeVersion: "1.33"
    upgradeTo: "1.34"
    container: |
      image: quay.io/jetstack/cert-manager-controller:v1.19.1
  - name: tested only, through a mirror, with a tag that is not the release
    kubeVersion: "1.33"
    container: |
      image: ${REGISTRY}/fluxcd/kustomize-controller:v1.9.0  # <- info: Flux 2.9 is tested with Kubernetes 1.34 to 1.36, not 1.33
  - name: older than the table
    kubeVersion: "1.33"
    container: |
      image: ghcr.io/kyverno/kyverno:v1.11.4  # <- info: this Kyverno is older than 1.12
  - name: an unconfirmed range
    kubeVersion: "1.35"
    container: |
      image: docker.io/istio/pilot:1.28.1-distroless  # <- info: 1.30 to 1.34 (unconfirmed)
  - name: the newest release may have widened its range
    kubeVersion: "1.37"
    container: |
      image: quay.io/jetstack/cert-manager-controller:v1.21.0
