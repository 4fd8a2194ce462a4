id: vpa-in-place-unsupported
summary: A VerticalPodAutoscaler asks for in-place resize on a cluster without it
severity: warning
target: object
kinds: [autoscaling.k8s.io/VerticalPodAutoscaler]
let:
  mode: object.?spec.?updatePolicy.?updateMode.orValue('')
when: kubeVersion.below('1.33') && mode in ['InPlaceOrRecreate', 'InPlace']
at: object.spec.updatePolicy.updateMode
message: "{{ mode }} cannot resize a running pod, because in-place resize is off by default before 1.33"
help: choose Initial or Recreate until the cluster runs 1.33

note:
  title: "VPA: implement in-place updates support"
  fieldNotes:
    - heading: "VPA: Implement in-place updates support"
      date: 2025-05-13
  url: https://github.com/kubernetes/autoscaler/blob/master/vertical-pod-autoscaler/docs/features.md
  what: >-
    You chose the mode to spare pods a restart, but none is resized while it runs. Whether each update then evicts the
    pod is unconfirmed.
  why: The modes InPlaceOrRecreate and InPlace rely on the cluster's in-place pod resize, which is on by default only from 1.33.
  versions: Kubernetes up to 1.32. The modes also need a VPA that has them (1.4 or later), which is not checked.
  fix: Upgrade the cluster. Until then use Initial, which leaves running pods alone, or Recreate.
  sources:
    - https://github.com/kubernetes/autoscaler/blob/master/vertical-pod-autoscaler/docs/features.md

examples:
  - name: too early
    kubeVersion: "1.32"
    manifest: |
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: web}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        updatePolicy:
          updateMode: InPlaceOrRecreate  # <- warning: cannot resize a running pod
  - name: a mode that works there
    kubeVersion: "1.32"
    manifest: |
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: web}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        updatePolicy:
          updateMode: Initial
  - name: the cluster can resize
    kubeVersion: "1.33"
    manifest: |
      apiVersion: autoscaling.k8s.io/v1
      kind: VerticalPodAutoscaler
      metadata: {name: web}
      spec:
        targetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
        updatePolicy:
          updateMode: InPlaceOrRecreate
