id: kubelet-protect-kernel-defaults
summary: With protectKernelDefaults the kubelet starts only if the host has set six sysctls
severity: info
target: object
kinds: [KubeletConfiguration]
preflight: freshNode
data:
  sysctls:
    - vm.overcommit_memory=1
    - vm.panic_on_oom=0
    - kernel.panic=10
    - kernel.panic_on_oops=1
    - kernel.keys.root_maxkeys=1000000
    - kernel.keys.root_maxbytes=25000000
when: object.?protectKernelDefaults.orValue(false) == true
at: object.protectKernelDefaults
message: after the next reboot the kubelet exits unless the host itself sets the six sysctls that it expects
help: put {{ sysctls }} in the node image, under /etc/sysctl.d

note:
  title: Why kernel.panic must be 10
  fieldNotes:
    - heading: Document why kernel tunable kernel/panic needs to be set to 10
      date: 2025-01-19
  url: https://github.com/kubernetes/component-helpers/blob/v0.34.0/node/util/sysctl/sysctl.go
  what: >-
    You turn the setting on, as hardening guides advise, and the node goes on working. After its next reboot the
    kubelet does not come up.
  why: >-
    The kubelet normally writes six kernel settings when it starts. With protectKernelDefaults it only compares them,
    and exits if one differs. On a running node the previous kubelet has already written them, which hides the problem
    until a reboot resets them. A scan cannot see the host's settings, so this is an info.
  versions: All.
  fix: >-
    Have the node image set vm.overcommit_memory=1, vm.panic_on_oom=0, kernel.panic=10, kernel.panic_on_oops=1,
    kernel.keys.root_maxkeys=1000000 and kernel.keys.root_maxbytes=25000000, in a file under /etc/sysctl.d. Once it
    does, this finding can be ignored.
  sources:
    - https://github.com/kubernetes/component-helpers/blob/v0.34.0/node/util/sysctl/sysctl.go
    - https://github.com/kubernetes/kubelet/blob/v0.34.0/config/v1beta1/types.go

examples:
  - name: the host must provide the values
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      protectKernelDefaults: true  # <- info: after the next reboot the kubelet exits
  - name: the kubelet sets them
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      protectKernelDefaults: false
  - name: JSON in a ConfigMap
    expect: ["info: six sysctls"]
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kubelet-config}
      data:
        config.json: |
          {"apiVersion": "kubelet.config.k8s.io/v1beta1", "kind": "KubeletConfiguration", "protectKernelDefaults": true}
