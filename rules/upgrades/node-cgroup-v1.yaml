id: node-cgroup-v1
summary: From 1.35 the kubelet does not start on a node with cgroup v1
target: object
kinds: [Node]
once: true
needs: [kubeVersion]
preflight: breaks
let:
  osImage: object.?status.?nodeInfo.?osImage.orValue('')
  isLinux: object.?status.?nodeInfo.?operatingSystem.orValue('') != 'windows'
  isAllowed: kubeletConfigs.exists(config, _asText(config.?failCgroupV1.orValue('')) == 'false')
# eks-amazon-linux-2 reports Amazon Linux 2.
when: targetVersion.atLeast('1.35') && nodeKubelet.below('1.35') && isLinux && osImage != 'Amazon Linux 2' && !isAllowed
objectsTo: "[]"
help: >-
  on the node, `stat -fc %T /sys/fs/cgroup` must print cgroup2fs; if it does not, change the image, or set
  `failCgroupV1: false` for now
arms:
  - when: nodeKernel.below('4.15')
    severity: warning
    at: object.status.nodeInfo.kernelVersion
    message: kernel {{ nodeKernel.release() }} is too old for cgroup v2, without which kubelet 1.35 does not start
  - when: table('_cgroup-v1-images').exists(row, osImage.matches(row.os_image))
    severity: info
    at: object.status.nodeInfo.osImage
    message: "{{ osImage }} uses cgroup v1 by default, on which kubelet 1.35 does not start"

note:
  title: The kubelet refuses cgroup v1
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/5573-remove-cgroup-v1
  what: The node is drained and its kubelet upgraded. The kubelet then exits at start, and the node stays NotReady.
  why: >-
    From 1.35 failCgroupV1 is true by default. No field of a Node gives its cgroup version, so the rule goes by signs. A
    kernel below 4.15 is too old for runc to use cgroup v2. An image's default is only a hint, since a boot option can
    change it either way.
  versions: Kubelets below 1.35, where the cluster runs or will run 1.35 or later.
  fix: >-
    Check with `stat -fc %T /sys/fs/cgroup` on the node, and move to an image with cgroup v2. As a stopgap, set
    `failCgroupV1: false` in the kubelet's config.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/5573-remove-cgroup-v1
    - https://github.com/kubernetes/kubernetes/pull/134298
    - https://github.com/opencontainers/runc/blob/main/docs/cgroup-v2.md

examples:
  - name: too old for cgroup v2
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.34.3
          osImage: CentOS Linux 7 (Core)
          kernelVersion: 3.10.0-1160.el7.x86_64  # <- warning: kernel 3.10 is too old for cgroup v2
  - name: cgroup v2 by default
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo: {kubeletVersion: v1.34.3, osImage: Ubuntu 22.04.4 LTS, kernelVersion: 5.15.0-1057-aws}
  - name: cgroup v1 by default
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo:
          kubeletVersion: v1.34.3
          osImage: Ubuntu 20.04.6 LTS  # <- info: Ubuntu 20.04.6 LTS uses cgroup v1 by default
  - name: allowed on purpose
    upgradeTo: "1.35"
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: worker}
      status:
        nodeInfo: {kubeletVersion: v1.34.3, osImage: Ubuntu 20.04.6 LTS}
      ---
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      failCgroupV1: false
