id: sidecar-unsupported
summary: The cluster is too old for sidecar containers
severity: error
target: container
fragments: true
when: kubeVersion.below('1.29') && sidecar && !stored
at: container.restartPolicy
message: >-
  Kubernetes {{ kubeVersion.release() }} refuses this field or drops it, and then the pod stays in Init for as long as
  the sidecar runs
label: needs Kubernetes 1.29
help: move the container to `containers` and remove its restartPolicy, or upgrade to 1.29

note:
  title: Sidecar containers on older clusters
  fieldNotes:
    - heading: "KEP-5328: Node Capabilities の動向"
      date: 2025-06-22
      otherSubject: true
    - heading: Promote SidecarContainers feature to GA
      date: 2025-02-05
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/753-sidecar-containers
  what: Either the apply fails, or the pod never gets past Init and its main containers never start.
  why: >-
    All that marks a sidecar is `restartPolicy: Always` on an init container. Where the server drops that field, an
    ordinary init container is left. The kubelet waits for it to finish, and a proxy or log shipper never does.
  versions: The SidecarContainers gate came with 1.28, is on by default from 1.29 and is stable in 1.33. 1.37 removes the gate.
  fix: Run it as a regular container until the cluster is on 1.29.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/753-sidecar-containers

examples:
  - name: a sidecar on 1.28
    kubeVersion: "1.28"
    podSpec: |
      initContainers:
        - name: proxy
          image: example.com/proxy:1.0
          restartPolicy: Always  # <- error: 1.28 refuses this field or drops it
  - name: a regular container
    kubeVersion: "1.28"
    podSpec: |
      restartPolicy: Always
      containers:
        - {name: app, image: example.com/app:1.0}
        - {name: proxy, image: example.com/proxy:1.0}
  - name: on by default
    kubeVersion: "1.29"
    podSpec: |
      initContainers:
        - {name: proxy, image: example.com/proxy:1.0, restartPolicy: Always}
