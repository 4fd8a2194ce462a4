id: feature-gate-removed
summary: A component is given a feature gate that it no longer knows, or has locked
target: object
kinds: [workload, KubeletConfiguration, KubeProxyConfiguration, kubeadm.k8s.io/*]
fragments: true
needs: [upgradeTo]
passed: {name: feature gates, when: _seesComponents || _seesConfigs}
when: "_isConfig ? targetVersion.known() : _mayRunComponent"
arms:
  - each:
      setting: inFlags + inConfig
    let:
      inFlags: >-
        _components.map(it, it.flags.filter(flag, flag.name == '--feature-gates').map(flag, {
        'component': it.name, 'release': it.release, 'place': flag.place,
        'isEmulating': it.flags.exists(other, other.name == '--emulated-version'),
        'gates': flag.value.split(',').map(entry, entry.replace('kube:', '').split('='))})).flatten()
      inConfig: >-
        !(object.kind in ['KubeletConfiguration', 'KubeProxyConfiguration']) ? []
        : _mapOrEmpty(dyn(object).?featureGates).transformList(gate, value, {
        'component': object.kind == 'KubeletConfiguration' ? 'kubelet' : 'kube-proxy', 'release': targetVersion,
        'place': value, 'isEmulating': false, 'gates': [[gate, _asText(value)]]})
      # The spellings of Go's ParseBool.
      isOpposite(value, locked): >-
        value.trim().lowerAscii() in (locked == 'true' ? ['false', 'f', '0'] : ['true', 't', '1'])
      isRemoved(row): _hasReached(setting.release, row.removed)
      isLocked(row, value): >-
        _hasReached(setting.release, row.locked) && isOpposite(value, row.locked_to) && !setting.isEmulating
      fault(row, value): >-
        isRemoved(row) && !(row.unconfirmed == 'removed' && isLocked(row, value))
        ? {'gate': row.gate, 'text': 'does not know the gate ' + row.gate, 'isSure': row.unconfirmed != 'removed'}
        : {'gate': row.gate, 'text': 'locks the gate ' + row.gate + ' to ' + row.locked_to,
          'isSure': row.unconfirmed != 'locked'}
      faults: >-
        setting.gates.map(entry, table('_feature-gates', 'gate', entry[0].trim())
        .filter(row, isRemoved(row) || isLocked(row, entry[?1].orValue(''))).map(row, fault(row, entry[?1].orValue(''))))
        .flatten()
      isSure: faults.exists(it, it.isSure)
    when: size(faults) > 0
    severity:
      info: _isGenerated || !isSure
      error: otherwise
    preflight: {breaks: _movesWithCluster}
    at: setting.place
    objectsTo: faults.map(it, it.gate)
    message: >-
      {{ setting.component }} {{ setting.release.release() }}
      {{ faults.map(it, it.text + (it.isSure ? '' : ' (unconfirmed)')) }}, and {{ isSure ? 'will' : 'may' }} not
      start{{ _ifGenerated }}
    help: remove {{ faults.map(it, it.gate) }}; if that held a feature off, test with the feature on first

note:
  title: Removed and locked feature gates
  url: https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates-removed/
  what: >-
    After the upgrade the component exits at once, with "unrecognized feature gate" or "feature is locked". A gate that
    was turned on years ago is enough, although its feature is now always on.
  why: >-
    A gate is locked to its default when its feature is stable, and deleted some releases later. A name that the
    component does not know is fatal whatever its value. --emulated-version lifts a lock, but brings no gate back (both
    observed). A gate that the table lacks is never reported, since vendors add their own.
  versions: >-
    Removals from 1.26; the locks of 1.37 are incomplete. A container is judged at its image's tag, and in a Pod or a
    DaemonSet also at --upgrade-to. A config is judged at --upgrade-to, or else at the cluster's version. A mirror Pod
    or a stored DaemonSet gives an info, because an installer writes it anew and may drop the gate by itself.
  fix: >-
    Delete the entry where it is written, which with kubeadm is its config and not the static Pod. If the entry held a
    feature off, run with the feature on before you upgrade.
  sources:
    - https://kubernetes.io/docs/reference/command-line-tools-reference/feature-gates-removed/

examples:
  - name: the gate goes with the upgrade, though its feature stays
    kubeVersion: "1.36"
    upgradeTo: "1.37"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-apiserver}
      spec:
        containers:
          - name: kube-apiserver
            image: registry.k8s.io/kube-apiserver:v1.36.5
            command:
              - kube-apiserver
              - --feature-gates=SidecarContainers=true  # <- error: 1.37 does not know the gate SidecarContainers
  - name: a locked gate at its locked value, and a vendor's own
    kubeVersion: "1.35"
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      featureGates: {ExecProbeTimeout: true, VendorScheduling: true}
  - name: a lock, and a removal that is unconfirmed
    kubeVersion: "1.37"
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      featureGates:
        ExecProbeTimeout: false  # <- error: kubelet 1.37 locks the gate ExecProbeTimeout to true
        JobSuccessPolicy: true  # <- info: JobSuccessPolicy (unconfirmed), and may not start
        LogarithmicScaleDown: false  # <- error: locks the gate LogarithmicScaleDown
  - name: several gates in one of kubeadm's settings, beside its own gates
    kubeVersion: "1.35"
    manifest: |
      apiVersion: kubeadm.k8s.io/v1beta4
      kind: ClusterConfiguration
      featureGates: {DryRun: true}
      apiServer:
        extraArgs:
          - name: feature-gates  # <- error: does not know the gate PodIndexLabel, locks the gate NodeSwap to true
            value: kube:PodIndexLabel=true, NodeSwap=False
  - name: an emulated version lifts a lock, but not a removal
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-scheduler}
      spec:
        containers:
          - name: kube-scheduler
            image: registry.k8s.io/kube-scheduler-arm64:v1.34.3
            command:
              - kube-scheduler
              - --emulated-version=1.33
              - --feature-gates=NodeSwap=false
              - --feature-gates  # <- error: does not know the gate AppArmor
              - AppArmor=true
  - name: a mirror Pod
    upgradeTo: "1.35"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata:
        name: kube-scheduler-a
        annotations: {kubernetes.io/config.mirror: 4f2a9c}
      spec:
        containers:
          - name: kube-scheduler
            image: registry.k8s.io/kube-scheduler:v1.34.3
            command: [kube-scheduler, --feature-gates=PodIndexLabel=true]  # <- info: unless its installer drops
  - name: a second scheduler keeps its version
    upgradeTo: "1.37"
    container: |
      image: registry.k8s.io/kube-scheduler:v1.36.5
      command: [kube-scheduler, --feature-gates=SidecarContainers=true]
  - name: another program
    upgradeTo: "1.37"
    container: |
      args: [--feature-gates=SidecarContainers=true]
