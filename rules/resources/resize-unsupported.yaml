id: resize-unsupported
summary: The cluster is too old for resizePolicy
target: container
fragments: true
once: true
at: container.resizePolicy
objectsTo: "[]"
label: needs Kubernetes 1.33
help: remove resizePolicy, or upgrade to 1.33
arms:
  - when: kubeVersion.below('1.27') && hasResizePolicy && !stored
    severity: error
    message: Kubernetes {{ kubeVersion.release() }} has no resizePolicy field and cannot resize a pod in place
  - when: kubeVersion.below('1.33') && hasResizePolicy && !stored
    severity: warning
    message: >-
      by default Kubernetes {{ kubeVersion.release() }} drops resizePolicy without a warning, so each change of
      resources still replaces the pod

note:
  title: In-place resize graduates to beta
  fieldNotes:
    - heading: "[FG:InPlacePodVerticalScaling] Graduate to Beta"
      date: 2025-03-20
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/1287-in-place-update-pod-resources
  what: The manifest applies cleanly, yet the only way to change the container's CPU or memory is still a new pod.
  why: >-
    While the InPlacePodVerticalScaling gate is off, the API server removes resizePolicy in silence. An object that was
    read from a cluster and still has the field shows that the gate is on.
  versions: The field came with 1.27, is on by default from 1.33 and is stable in 1.35.
  fix: Upgrade to 1.33, or take the field out so that nobody relies on it.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/1287-in-place-update-pod-resources

examples:
  - name: the gate is off
    kubeVersion: "1.32"
    container: |
      resizePolicy:  # <- warning: 1.32 drops resizePolicy
        - {resourceName: cpu, restartPolicy: NotRequired}
  - name: on by default
    kubeVersion: "1.33"
    container: |
      resizePolicy:
        - {resourceName: cpu, restartPolicy: NotRequired}
  - name: no such field yet
    kubeVersion: "1.26"
    container: |
      resizePolicy:  # <- error: 1.26 has no resizePolicy field
        - {resourceName: cpu, restartPolicy: NotRequired}
  - name: an empty list asks for nothing
    kubeVersion: "1.32"
    container: |
      resizePolicy: []
