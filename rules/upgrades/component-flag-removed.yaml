id: component-flag-removed
summary: A component is given a flag or a value that it no longer has
target: object
kinds: [workload, KubeletConfiguration, kubeadm.k8s.io/*]
fragments: true
needs: [upgradeTo]
passed: {name: component flags, when: _seesComponents}
when: "_isConfig ? targetVersion.known() : _mayRunComponent"
arms:
  - each:
      component: _components
      flag: component.flags
    let:
      hasValue(it, wanted): >-
        wanted == '-' || wanted in it.value.split(',').map(item, item.trim())
        || wanted == 'true' && it.value == ''
        || wanted.startsWith('!') && !(it.value in ['', wanted.substring(1)]) && !it.value.matches('[$<{]')
      rowsOf(it): >-
        table('_component-flags', 'flag', it.name).filter(row, component.name in row.components.split(',')
        && _hasReached(component.release, row.removed) && hasValue(it, row.value))
      nameOf(it, row): "it.name + (row.value == '-' ? '' : '=' + (row.value.startsWith('!') ? it.value : row.value))"
      # One script may hold several flags, and a place has one finding.
      neighbours: component.flags.filter(other, other.place == flag.place)
      names: neighbours.map(it, rowsOf(it).map(row, nameOf(it, row))).flatten().distinct()
      isSure: neighbours.exists(it, rowsOf(it).exists(row, row.unconfirmed == '-'))
    when: size(rowsOf(flag)) > 0
    severity:
      info: _isGenerated || !isSure
      error: otherwise
    preflight: {breaks: _movesWithCluster}
    at: flag.place
    objectsTo: names
    message: >-
      {{ component.name }} {{ component.release.release() }} has no {{ names }}, and
      {{ isSure ? 'will not start' : 'may not start (unconfirmed)' }}{{ _ifGenerated }}
    help: >-
      remove {{ names }}{{ _isGenerated ? " in the installer's config, from which this object is made" : '' }}

note:
  title: Removed flags of Kubernetes' components
  url: https://github.com/kubernetes/kubernetes/pull/112120
  what: After the upgrade the component exits at once with "unknown flag", over a flag that has done nothing for years.
  why: >-
    A deprecated flag is accepted and ignored until a release deletes it. That holds for --cloud-provider=external on
    the API server too, and for a removed admission plugin even in the list of disabled ones (both observed). The rule
    reads a container's command line and kubeadm's extraArgs. A kubelet's flags show only in kubeadm's files.
  versions: >-
    Removals from 1.26. A container is judged at its image's tag, and in a Pod or a DaemonSet also at --upgrade-to. A
    config is judged at --upgrade-to, or else at the cluster's version. A mirror Pod or a stored DaemonSet gives an
    info, because an installer writes it anew and may drop the flag by itself.
  fix: Delete the flag where it is written, which with kubeadm is its config and not the static Pod.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/112120
    - https://github.com/kubernetes/kubernetes/pull/128197
    - https://github.com/kubernetes/kubernetes/pull/133779

examples:
  - name: the API server loses the flag, whatever its value
    kubeVersion: "1.32"
    upgradeTo: "1.33"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-apiserver}
      spec:
        containers:
          - name: kube-apiserver
            image: registry.k8s.io/kube-apiserver:v1.32.3
            command:
              - kube-apiserver
              - --cloud-provider=external  # <- error: kube-apiserver 1.33 has no --cloud-provider, and will not start
  - name: the controller manager keeps it for this value
    kubeVersion: "1.32"
    upgradeTo: "1.33"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-controller-manager}
      spec:
        containers:
          - name: kube-controller-manager
            image: registry.k8s.io/kube-controller-manager:v1.32.3
            command: [kube-controller-manager, --cloud-provider=external]
  - name: kubeadm's settings
    kubeVersion: "1.35"
    manifest: |
      apiVersion: kubeadm.k8s.io/v1beta3
      kind: ClusterConfiguration
      apiServer:
        extraArgs:
          disable-admission-plugins: DefaultStorageClass,PersistentVolumeLabel  # <- error: =PersistentVolumeLabel
          enable-admission-plugins: NodeRestriction
      controllerManager:
        extraArgs:
          cloud-provider: aws  # <- error: has no --cloud-provider=aws
      ---
      apiVersion: kubeadm.k8s.io/v1beta4
      kind: JoinConfiguration
      nodeRegistration:
        kubeletExtraArgs:
          - {name: container-runtime-endpoint, value: "unix:///run/containerd/containerd.sock"}
          - {name: pod-infra-container-image, value: "registry.k8s.io/pause:3.10"}  # <- error: kubelet 1.35 has no
  - name: a script
    container: |
      image: registry.k8s.io/kube-proxy:v1.31.4
      command:
        - sh
        - -c
        - exec kube-proxy --logtostderr --udp-timeout 1s 2>&1  # <- error: has no --logtostderr, --udp-timeout
  - name: the flag belongs to the program that starts the component
    container: |
      image: registry.k8s.io/kube-apiserver:v1.34.3
      command: [/go-runner]
      args: [--log-file=/var/log/kube-apiserver.log, /usr/local/bin/kube-apiserver, --v=2]
