id: component-config-removed
summary: A component's config has a version or a field that it no longer reads
target: object
kinds: [KubeletConfiguration, KubeProxyConfiguration, kubeadm.k8s.io/*, kubescheduler.config.k8s.io/*]
needs: [kubeVersion]
passed: {name: component configs, when: _seesConfigs}
preflight: breaks
each:
  row: table('_component-configs', 'group', apiGroupOf(object.apiVersion))
let:
  # A path has one key or two.
  fieldAt(path): >-
    path.contains('.') ? _mapOrEmpty(object[?path.split('.')[0]])[?path.split('.')[1]] : object[?path]
  field: fieldAt(row.field)
  # kubeadm rewrites the config that it stores, and a scheduler's in a ConfigMap belongs to a second scheduler.
  isRewritten: row.field == 'apiVersion' && holder(object).kind == 'ConfigMap'
  program: apiGroupOf(object.apiVersion).split('.')[0].replace('kubescheduler', 'kube-scheduler').replace('kubeproxy', 'kube-proxy')
  refused: >-
    row.field == 'apiVersion' ? 'cannot read ' + row.value
    : 'refuses ' + row.field + (row.value == '-' ? '' : ': ' + row.value)
when: >-
  _hasReached(targetVersion, row.removed) && row.kind in ['*', object.kind] && field.hasValue()
  && row.value in ['-', _asText(field.value())] && !isRewritten
  && (row.unless == '-' || _asText(fieldAt(row.unless).orValue('')) != 'true')
severity:
  error: row.unconfirmed == '-'
  info: otherwise
at: field.value()
objectsTo: row.field
message: "{{ program }} {{ row.removed }} {{ refused }}{{ row.unconfirmed == '-' ? '' : ' (unconfirmed)' }}"
help: "{{ row.fix }}"

note:
  title: Removed versions and fields of component configs
  url: https://github.com/kubernetes/kubernetes/pull/136016
  what: The new kubeadm, kubelet or scheduler stops on a config that the old one read without complaint.
  why: >-
    These documents look like API objects, but no API server validates them. The fault shows only when the new program
    reads one, which is in the middle of the upgrade.
  versions: >-
    From 1.28, judged at --upgrade-to or else at the cluster's version. With neither, the rule is silent. That the
    kubelet of 1.38 refuses cgroupDriver is announced, but unconfirmed.
  fix: Rewrite the config before the upgrade, as the finding says. For kubeadm's files, run `kubeadm config migrate`.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/136016
    - https://github.com/kubernetes/kubernetes/pull/119994
    - https://github.com/kubernetes/kubernetes/pull/126336

examples:
  - name: kubeadm's older version
    kubeVersion: "1.36"
    upgradeTo: "1.37"
    manifest: |
      apiVersion: kubeadm.k8s.io/v1beta3  # <- error: kubeadm 1.37 cannot read kubeadm.k8s.io/v1beta3
      kind: ClusterConfiguration
      clusterName: shop
  - name: kubeadm rewrites the copy that it stores
    kubeVersion: "1.36"
    upgradeTo: "1.37"
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kubeadm-config}
      data:
        ClusterConfiguration: |
          apiVersion: kubeadm.k8s.io/v1beta3
          kind: ClusterConfiguration
  - name: fields of the kubelet
    kubeVersion: "1.38"
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      runOnce: false
      cgroupDriver: systemd  # <- info: refuses cgroupDriver (unconfirmed)
      memorySwap:
        swapBehavior: UnlimitedSwap  # <- error: kubelet 1.30 refuses memorySwap.swapBehavior: UnlimitedSwap
  - name: a gate keeps the field working
    kubeVersion: "1.38"
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      cgroupDriver: systemd
      featureGates: {LegacyCgroupDriverFallback: true}
