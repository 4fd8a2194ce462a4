id: external-traffic-local
summary: The Local traffic policy has two traps that depend on kube-proxy's version, which is not known
severity: info
target: object
kinds: [Service]
when: pollsNodes(object) && !kubeProxyVersion.known()
at: object.spec.externalTrafficPolicy
message: >-
  Local drops traffic in every rollout on kube-proxy before 1.26, and breaks a node's rules after a jump from 1.23
  to 1.28 or later
label: safe or not, depending on the version
help: pass --kube-version (and --upgrade-to), or scan the cluster, to learn whether either applies

note:
  title: Improvements to externalTrafficPolicy=Local in kube-proxy
  fieldNotes:
    - heading: kube-proxy の externalTrafficPolicy=Local の改善
    - heading: kube-proxy 1.23 → 1.28+ directly upgrade may introduce Latent failures
      date: 2025-06-25
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
  what: >-
    A load balancer with `externalTrafficPolicy: Local` lets pods see the client's address, and is a sound choice. It
    goes wrong with certain versions of kube-proxy, and this scan was given no version to check.
  why: >-
    Before 1.26, kube-proxy discards a node's traffic as soon as its last pod starts to terminate, while the load
    balancer is still sending (see external-traffic-local-rollout). And a kube-proxy that goes from 1.23 directly to
    1.28 or later inherits iptables chains that it does not know, which later block its updates (see
    external-traffic-local-upgrade).
  versions: Reported only while the version of kube-proxy is unknown. --upgrade-to alone does not make it known.
  fix: >-
    Give the version with --kube-version or with kubeVersion in .pitfalls.yaml, or scan the cluster. This finding then
    gives way to the two rules above, which are silent if you are safe.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/1669-proxy-terminating-endpoints
    - https://github.com/kubernetes/kubernetes/issues/85643
    - https://github.com/kubernetes/kubernetes/issues/132516

examples:
  - name: no version is given
    manifest: &local |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local  # <- info: every rollout on kube-proxy before 1.26
        ports: [{port: 80}]
  - name: the version is known
    kubeVersion: "1.34"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local
        ports: [{port: 80}]
  - name: a target says nothing about today
    upgradeTo: "1.35"
    manifest: *local
  - name: the version is known from kube-proxy's image
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers: [{name: kube-proxy, image: "registry.k8s.io/kube-proxy:v1.34.1"}]
  - name: images that give no version
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        type: LoadBalancer
        externalTrafficPolicy: Local  # <- info
        ports: [{port: 80}]
      ---
      apiVersion: v1
      kind: Pod
      metadata: {name: kube-proxy}
      spec:
        containers:
          - {name: kube-proxy, image: "registry.k8s.io/kube-proxy:${VERSION}"}
          - {name: other, image: "${IMAGE}"}
  - name: Services that do not depend on node health checks
    manifest: |
      apiVersion: v1
      kind: ServiceList
      items:
        - metadata: {name: default-policy}
          spec: {type: LoadBalancer, internalTrafficPolicy: Local, ports: [{port: 80}]}
        - metadata: {name: node-port}
          spec: {type: NodePort, externalTrafficPolicy: Local, ports: [{port: 80}]}
        - metadata:
            name: direct-to-pods
            annotations: {service.beta.kubernetes.io/aws-load-balancer-type: nlb-ip}
          spec: {type: LoadBalancer, externalTrafficPolicy: Local, ports: [{port: 80}]}
