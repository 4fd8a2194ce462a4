id: user-namespaces-unsupported
summary: The cluster or its container runtime does not give the pod the user namespace that it asks for
severity:
  error: kubeVersion.below('1.25')
  warning: otherwise
target: podSpec
fragments: true
once: true
let:
  oldRuntime: allContainerdBelow('2.0.0')
at: podSpec.hostUsers
label: asks for a user namespace
arms:
  - when: inUserNamespace && kubeVersion.below('1.25') && !stored
    message: Kubernetes {{ kubeVersion.release() }} has no hostUsers field, so the pod cannot get a user namespace
    help: remove the field and run as a user other than root, or upgrade to 1.33
  - when: inUserNamespace && kubeVersion.below('1.33') && !stored
    message: >-
      by default Kubernetes {{ kubeVersion.release() }} drops hostUsers without a warning, so root in the container is
      root on the node
    help: do not count on the isolation until you upgrade to 1.33; run as a user other than root
  - when: inUserNamespace && oldRuntime
    message: every node runs a containerd older than 2.0, which gives no user namespace, so the pod may never start
    help: upgrade containerd to 2.0, or remove the field and run as a user other than root

note:
  title: User namespaces on by default
  fieldNotes:
    - heading: "KEP-127: update beta to be on by default"
      date: 2025-02-04
    - heading: Revert userns kernel check
      date: 2025-02-19
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/127-user-namespaces
  what: >-
    You believe that root in the pod is an unprivileged user on the node, and it is not. Later, an upgrade to 1.33
    brings the field to life, and a manifest that also has hostNetwork or hostPID is rejected from then on.
  why: >-
    While the UserNamespacesSupport gate is off, the API server removes hostUsers in silence. The node has to play its
    part too: with containerd 1.6 and a current kubelet the pod never starts, and 1.7 fails it too. Linux 6.3 is needed
    as well, but vendors backport, so the rule does not judge kernel versions.
  versions: >-
    The field came with 1.25, is on by default from 1.33 and is stable in 1.36. It needs containerd 2.0. Observed on a
    1.34 node with containerd 1.6: the pod stayed in ContainerCreating.
  fix: Upgrade the cluster and the runtime. Until then, secure the pod as if the field were not there.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/127-user-namespaces

examples:
  - name: the gate is off
    kubeVersion: "1.32"
    podSpec: |
      hostUsers: false  # <- warning: 1.32 drops hostUsers
  - name: on by default
    kubeVersion: "1.33"
    podSpec: |
      hostUsers: false
  - name: no such field yet
    kubeVersion: "1.24"
    podSpec: |
      hostUsers: false  # <- error: 1.24 has no hostUsers field
  - name: the runtime is too old
    podSpec: |
      hostUsers: false  # <- warning: older than 2.0
    manifest: |
      apiVersion: v1
      kind: Node
      metadata: {name: node-1}
      status:
        nodeInfo: {containerRuntimeVersion: "containerd://1.7.27"}
  - name: a stored object that kept the field shows that the gate is on
    kubeVersion: "1.32"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop, uid: 7c1f0a52-5d0b-4a39-9f43-2b6a1c0e8d11}
      spec:
        hostUsers: false
        containers:
          - {name: app, image: example.com/app:1.0}
