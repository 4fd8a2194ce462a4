id: critical-pod-oom-score
summary: The class system-cluster-critical does not protect a pod from the kernel's OOM killer
severity: info
target: podSpec
let:
  guaranteed: containers.all(c, isGuaranteed(c, 'cpu') && isGuaranteed(c, 'memory'))
when: >-
  podSpec.?priorityClassName.orValue('') == 'system-cluster-critical' && !targetVersion.below('1.22')
  && size(podSpec.?resources.orValue({})) == 0 && !guaranteed
at: podSpec.priorityClassName
message: this critical pod is not Guaranteed, so when the node runs out of memory it can be killed before ordinary pods
label: means nothing to the OOM killer
help: give every container CPU and memory limits with equal requests, or raise the memory request

note:
  title: oom_score_adj ignores PriorityClass
  fieldNotes:
    - heading: "kubelet: oom_score_adj for Burstable pods ignores PriorityClass, causing premature kill of critical pods"
      date: 2025-04-07
  url: https://github.com/kubernetes/kubernetes/issues/131169
  what: A large application uses up the node's memory, and the kernel kills a small DNS server or agent instead of it.
  why: >-
    The kernel picks its victim by a score that the kubelet adjusts through oom_score_adj. Guaranteed pods and those of
    the class system-node-critical get a protective -997. For all others the adjustment rises as the memory request
    falls, whatever their priority, so a frugal system pod stands near the front.
  versions: Kubelet 1.22 and later. The exact first release is unconfirmed.
  fix: >-
    Make the pod Guaranteed: each container, init containers too, needs CPU and memory limits, and requests that are
    equal to them or left out. A larger memory request helps in part.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/131169
    - https://github.com/kubernetes/kubernetes/issues/99729

examples:
  - name: critical, but Burstable
    podSpec: |
      priorityClassName: system-cluster-critical  # <- info: not Guaranteed
    container: |
      resources:
        requests: {cpu: 500m, memory: 70Mi}
        limits: {cpu: 500m, memory: 170Mi}
  - name: Guaranteed
    podSpec: &critical |
      priorityClassName: system-cluster-critical
    container: |
      resources:
        requests: {cpu: 500m, memory: 170Mi}
        limits: {cpu: 500m, memory: 170Mi}
  - name: equal as quantities, or by default
    podSpec: *critical
    container: |
      resources:
        requests: {cpu: 1000m}
        limits: {cpu: 1, memory: 1Gi}
  - name: an init container without limits spoils it
    podSpec: |
      priorityClassName: system-cluster-critical  # <- info
      initContainers:
        - {name: setup, image: example.com/setup:1.0}
    container: |
      resources:
        limits: {cpu: 1, memory: 1Gi}
  - name: the node class is protected
    podSpec: |
      priorityClassName: system-node-critical
