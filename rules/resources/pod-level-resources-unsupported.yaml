id: pod-level-resources-unsupported
summary: The cluster is too old for resources on the pod as a whole
target: podSpec
fragments: true
once: true
let:
  setsPodResources: >-
    size(podSpec.?resources.?requests.orValue({})) > 0 || size(podSpec.?resources.?limits.orValue({})) > 0
at: podSpec.resources
objectsTo: "[]"
label: needs Kubernetes 1.34
help: set resources on each container, or upgrade to 1.34
arms:
  - when: kubeVersion.below('1.32') && setsPodResources && !stored
    severity: error
    message: Kubernetes {{ kubeVersion.release() }} has no pod-level resources, so these requests and limits cannot apply
  - when: kubeVersion.below('1.34') && setsPodResources && !stored
    severity: warning
    message: >-
      by default Kubernetes {{ kubeVersion.release() }} drops pod-level resources without a warning, so the pod runs
      without these requests and limits

note:
  title: Pod-level resources
  fieldNotes:
    - heading: Pod Level Resources のお手伝い
      date: 2025-07-25
      otherSubject: true
  url: https://github.com/kubernetes/kubernetes/issues/132999
  what: >-
    The pod is scheduled and run as if you had not written the block. If its containers have no resources of their own,
    it is a BestEffort pod with no limits at all.
  why: >-
    While the PodLevelResources gate is off, the API server removes the pod spec's `resources` in silence. An object
    that was read from a cluster and still has the field shows that the gate is on.
  versions: The field came with 1.32 and is on by default from 1.34.
  fix: Divide the requests and limits among the containers, or upgrade to 1.34.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/132999
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/2837-pod-level-resource-spec

examples:
  - name: the gate is off
    kubeVersion: "1.33"
    podSpec: |
      resources:  # <- warning: 1.33 drops pod-level resources
        limits: {memory: 1Gi}
  - name: the limit is on the container
    kubeVersion: "1.33"
    container: |
      resources:
        limits: {memory: 1Gi}
  - name: no such field yet
    kubeVersion: "1.31"
    podSpec: |
      resources:  # <- error: 1.31 has no pod-level resources
        requests: {cpu: 1}
  - name: on by default
    kubeVersion: "1.34"
    podSpec: |
      resources:
        limits: {memory: 1Gi}
  - name: an empty block asks for nothing
    kubeVersion: "1.33"
    podSpec: |
      resources: {}
