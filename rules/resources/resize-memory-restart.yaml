id: resize-memory-restart
summary: Kubernetes 1.33 refuses to lower a memory limit in place
severity: info
target: container
let:
  restartsForMemory: >-
    container.resizePolicy.exists(policy,
      policy.?resourceName.orValue('') == 'memory' && policy.?restartPolicy.orValue('') == 'RestartContainer')
when: >-
  kubeVersion.atLeast('1.33') && kubeVersion.below('1.34')
  && hasResizePolicy && container.?resources.?limits.?memory.hasValue() && !restartsForMemory
at: container.resizePolicy
objectsTo: "[]"
message: >-
  Kubernetes 1.33 refuses any resize that lowers this container's memory limit of
  {{ container.resources.limits.memory }}
label: no restart for memory
help: >-
  {{ podSpec.?restartPolicy.orValue('') == 'Never' ? 'replace the pod to lower the limit'
  : 'give memory the restartPolicy RestartContainer in resizePolicy' }}, or upgrade to 1.34

note:
  title: Forbid memory limit decrease
  fieldNotes:
    - heading: "[FG:InPlacePodVerticalScaling] Forbid memory limit decrease"
      date: 2025-02-18
    - heading: "KEP-1287: Allow memory limit decreases"
      date: 2025-06-04
    - heading: "[FG:InPlacePodVerticalScaling] Support reducing memory limits"
      date: 2025-07-18
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/1287-in-place-update-pod-resources
  what: You can raise the container's memory limit in place, but the API server rejects the resize that would take it back down.
  why: >-
    In 1.33 a memory limit may only shrink if the container restarts for it. 1.34 lifts the ban. Its kubelet looks at
    the memory in use before it lowers the limit, which makes an OOM kill unlikely without ruling it out. The rule takes
    a resizePolicy as the sign that you plan to resize.
  versions: API server 1.33 only.
  fix: >-
    Upgrade, or put `{resourceName: memory, restartPolicy: RestartContainer}` into resizePolicy. A pod whose
    restartPolicy is Never cannot have that entry.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/1287-in-place-update-pod-resources

examples:
  - name: memory is to be resized without a restart
    kubeVersion: "1.33"
    container: |
      resources: {limits: {memory: 1Gi}}
      resizePolicy:  # <- info: memory limit of 1Gi
        - {resourceName: memory, restartPolicy: NotRequired}
  - name: the container restarts for it
    kubeVersion: "1.33"
    container: |
      resources: {limits: {memory: 1Gi}}
      resizePolicy:
        - {resourceName: memory, restartPolicy: RestartContainer}
  - name: 1.34 allows it
    kubeVersion: "1.34"
    container: |
      resources: {limits: {memory: 1Gi}}
      resizePolicy:
        - {resourceName: memory, restartPolicy: NotRequired}
  - name: no limit to lower
    kubeVersion: "1.33"
    container: |
      resizePolicy:
        - {resourceName: cpu, restartPolicy: NotRequired}
