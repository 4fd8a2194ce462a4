id: version-skew
summary: A kubelet or kube-proxy is newer than the control plane, or too far behind it
severity: warning
target: object
kinds: [Node, DaemonSet, Pod]
fragments: true
needs: [kubeVersion]
passed: {name: version skew, when: size(nodes) > 0}
preflight: breaks
each:
  component: >-
    !targetVersion.known() ? []
    : object.kind == 'Node'
    ? [?object.?status.?nodeInfo.?kubeletVersion].map(text, {'name': 'kubelet', 'field': text, 'runs': version(text)})
    : kubeProxiesOf(object).map(c, {'name': 'kube-proxy', 'field': c.image, 'runs': tagVersion(c)})
let:
  comparable: component.runs.known() && component.runs.major() == targetVersion.major()
  behind: targetVersion.minor() - component.runs.minor()
  allowed: "component.runs.below('1.25') ? 2 : 3"
  # The nodes of such a jump are updated on the way, and a release past the data may have another policy.
  onlyPastTheData: >-
    upgradeTo.known() && kubeVersion.known()
    && [kubeVersion, newestKnownRelease].all(it, it.minor() - component.runs.minor() <= allowed)
at: component.field
objectsTo: "[component.name, behind < 0 ? 'newer' : 'older']"
arms:
  - when: comparable && behind < 0
    message: >-
      {{ component.name }} {{ component.runs }} is newer than Kubernetes
      {{ targetVersion }}{{ ifTarget(targetVersion) }}, a pairing that upstream does not test or support
    help: upgrade the control plane first, or go back to {{ component.name }} {{ targetVersion.release() }}
  - when: comparable && behind > allowed && onlyPastTheData
    severity: info
    message: >-
      {{ component.name }} {{ component.runs }} would be {{ behind }} minor versions behind Kubernetes
      {{ targetVersion }}, and up to {{ newestKnownRelease }} upstream supports only {{ allowed }}
    help: bring {{ component.name }} up to date on the way
  - when: comparable && behind > allowed
    message: >-
      {{ component.name }} {{ component.runs }} is {{ behind }} minor versions behind Kubernetes
      {{ targetVersion }}{{ ifTarget(targetVersion) }}, and upstream tests and supports only {{ allowed }}
    help: >-
      bring {{ component.name }} up to date before the control plane moves on{{ component.name == 'kube-proxy'
      ? ', one minor version at a time' : '' }}

note:
  title: Version skew policy
  fieldNotes:
    - heading: kube-proxy 1.23 → 1.28+ directly upgrade may introduce Latent failures
      date: 2025-06-25
      otherSubject: true
  url: https://kubernetes.io/releases/version-skew-policy/
  what: >-
    Nothing stops a node component from running outside the supported window, and it may seem to work. The trouble
    often comes when it catches up: after one jump of kube-proxy from 1.23, iptables updates began to fail weeks later
    (see external-traffic-local-upgrade).
  why: >-
    A kubelet or kube-proxy may be up to three minor versions older than the API server, or two if it is itself below
    1.25, and may never be of a newer minor. No other combination is tested. The gap opens easily on a managed
    cluster, where upgrading the control plane does not touch kube-proxy.
  versions: All. The comparison is with --upgrade-to if it is given, and otherwise with the server. Patches are ignored.
  fix: Make updating the nodes and kube-proxy a part of each upgrade, before the control plane takes its next step.
  sources:
    - https://kubernetes.io/releases/version-skew-policy/
    - https://github.com/kubernetes/kubernetes/issues/132516

examples:
  - name: the upgrade would leave this node four versions behind
    kubeVersion: "1.33"
    upgradeTo: "1.34"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.30.14  # <- warning: 4 minor versions behind Kubernetes 1.34 (the upgrade target)
  - name: too far behind only in a release past the data
    kubeVersion: "1.34"
    upgradeTo: "1.99"
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: b}, status: {nodeInfo: {kubeletVersion: v1.33.0}}}  # <- warning: 66 minor versions behind
        - {metadata: {name: c}, status: {nodeInfo: {kubeletVersion: v1.34.0}}}  # <- info: would be 65 minor
  - name: three behind is supported
    kubeVersion: "1.33"
    upgradeTo: "1.34"
    manifest: &silent |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.31.13
  - name: no version to compare with
    manifest: *silent
  - name: a newer minor counts, a newer patch does not
    kubeVersion: v1.32.3-eks-4096722
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: a}, status: {nodeInfo: {kubeletVersion: v1.33.0}}}  # <- warning: 1.33.0 is newer
        - {metadata: {name: b}, status: {nodeInfo: {kubeletVersion: v1.32.9-eks-113cf36, kubeProxyVersion: v1.23.0}}}
  - name: below 1.25 the window is two
    kubeVersion: "1.27"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: proxies}
      spec:
        containers:
          - {name: a, image: "kube-proxy:v1.24.17"}  # <- warning: supports only 2
          - {name: b, image: "kube-proxy:v1.25.0"}
          - {name: c, image: "kube-proxy:v1.28.0"}  # <- warning: kube-proxy 1.28.0 is newer
          - {name: d, image: "kube-proxy:latest"}
