id: kube-proxy-udp-conntrack
summary: This kube-proxy mishandles the conntrack entries of UDP Services such as DNS
severity: warning
target: container
kinds: [DaemonSet, Pod]
fragments: true
data:
  faultyReconciler:
    - {from: "1.32.0", fixed: "1.32.3"}
  staleEntries:
    - {from: "1.29.0", fixed: "1.29.10"}
    - {from: "1.30.0", fixed: "1.30.6"}
    - {from: "1.31.0", fixed: "1.31.2"}
arms:
  - each: {range: "affected(versionIfKubeProxy, faultyReconciler)"}
    objectsTo: "[_imageWithoutTag(container), 'faulty reconciler']"
    message: >-
      kube-proxy {{ versionIfKubeProxy }} leaks memory, burns CPU and deletes the conntrack entries of unrelated UDP
      traffic (fixed in {{ range.fixed }})
  - each: {range: "affected(versionIfKubeProxy, staleEntries)"}
    objectsTo: "[_imageWithoutTag(container), 'stale entries']"
    message: >-
      kube-proxy {{ versionIfKubeProxy }} keeps the UDP conntrack entries of deleted pods, so DNS lookups time out when
      CoreDNS restarts (fixed in {{ range.fixed }})
at: container.image
help: >-
  update kube-proxy to {{ range.fixed }} or later, unless your vendor has backported the fix; on EKS it is an add-on
  with its own version

note:
  title: Excessive conntrack cleanup
  fieldNotes:
    - heading: Excessive conntrack cleanup causes high memory (12GB) and CPU usage when any Pod with a UDP port changes
      date: 2025-02-05
    - heading: kube-proxy 1.32 の UDP conntrack reconciler のバグ - その 2
      date: 2025-02-28
    - heading: DNS latency when a CoreDNS pod is deleted
      date: 2025-03-16
  url: https://github.com/kubernetes/kubernetes/issues/129982
  what: >-
    On early 1.32, kube-proxy grows (to 12 GB in one case), uses much CPU and cuts UDP flows that belong to no
    Service, such as Flannel's VXLAN when a load balancer shares a node's address. On the affected 1.29 to 1.31, DNS
    lookups time out after a CoreDNS pod is replaced.
  why: >-
    UDP has no end of connection, so kube-proxy must itself remove the conntrack entries that lead to a pod that is
    gone. The older bug left them in place. The reconciler that came with 1.32 removed too many, as it did not compare
    the Service's port, and it had a leak as well. Cluster DNS is a UDP Service, so every cluster is exposed.
  versions: >-
    kube-proxy 1.32.0 to 1.32.2 for the reconciler. 1.29.0 to 1.29.9, 1.30.0 to 1.30.5 and 1.31.0 to 1.31.1 for the
    stale entries. The version is the image's tag, which does not show a vendor's backport.
  fix: >-
    Move kube-proxy to 1.29.10, 1.30.6, 1.31.2, 1.32.3 or a later patch. On EKS, update the add-on: upgrading the
    control plane leaves it as it is.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/129982
    - https://github.com/kubernetes/kubernetes/pull/130034
    - https://github.com/kubernetes/kubernetes/pull/130505
    - https://github.com/kubernetes/kubernetes/issues/130170
    - https://github.com/kubernetes/kubernetes/pull/127780
    - https://github.com/kubernetes/kubernetes/issues/129617

examples:
  - name: the first release with the reconciler
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - name: kube-proxy
            image: registry.k8s.io/kube-proxy:v1.32.0  # <- warning: kube-proxy 1.32.0 leaks memory
  - name: the fixed patch
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - name: kube-proxy
            image: registry.k8s.io/kube-proxy:v1.32.3
  - name: the bounds of each range, as vendors spell them
    manifest: |
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: proxies}
      spec:
        selector: {matchLabels: {app: proxies}}
        template:
          metadata: {labels: {app: proxies}}
          spec:
            containers:
              - {name: a, image: "kube-proxy:v1.28.15"}
              - {name: b, image: "kube-proxy:v1.29.0"}  # <- warning: keeps the UDP conntrack entries
              - {name: c, image: "mirror.example.com:5000/kube-proxy:v1.29.9"}  # <- warning: fixed in 1.29.10
              - {name: d, image: "kube-proxy:v1.29.10"}
              - {name: e, image: "gke.gcr.io/kube-proxy-amd64:v1.30.5-gke.1014001"}  # <- warning: fixed in 1.30.6
              - {name: f, image: "kube-proxy:v1.30.6"}
              - {name: kube-proxy, image: "rancher/hardened-kubernetes:v1.31.1-rke2r1"}  # <- warning: fixed in 1.31.2
              - {name: g, image: "kube-proxy:v1.31.2"}
              - {name: h, image: "eks/kube-proxy:v1.32.2-minimal-eksbuild.2"}  # <- warning: fixed in 1.32.3
              - {name: i, image: "eks/kube-proxy:v1.32.3-eksbuild.7"}
              - {name: j, image: "kube-proxy:v1.32"}
  - name: other programs, and no version
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: others}
      spec:
        initContainers:
          - {name: setup, image: "kube-proxy:v1.32.1"}
        containers:
          - {name: kube-proxy, image: "example.com/kube-rbac-proxy:v1.32.1"}
          - {name: kube-apiserver, image: "rancher/hardened-kubernetes:v1.32.1-rke2r1"}
          - {name: exporter, image: "example.com/kube-proxy/exporter:v1.32.1"}
          - {name: untagged, image: registry.k8s.io/kube-proxy}
