id: dra-claims-dropped
summary: Before 1.34 the API server drops a pod's resourceClaims by default, so the pod runs without its device
severity: info
target: podSpec
fragments: true
let:
  # Such a class can only be stored where the feature is on. Up to 1.30 its kind was ResourceClass.
  classes: everywhere('DeviceClass') + everywhere('ResourceClass')
  gateMayBeOn: size(classes) > 0 || !listable('DeviceClass')
when: kubeVersion.below('1.34') && size(podSpec.?resourceClaims.orValue([])) > 0 && !stored && !gateMayBeOn
at: podSpec.resourceClaims
message: >-
  {{ kubeVersion.below('1.26') ? 'Kubernetes ' + kubeVersion.release() + ' has no resourceClaims field'
  : 'by default Kubernetes ' + kubeVersion.release() + ' drops resourceClaims without a warning' }}, so the pod does
  not get its device
label: on by default from 1.34
help: >-
  check that `kubectl get deviceclasses` works on the cluster; if not, upgrade to 1.34, or ask for the device through
  a device plugin in resources.limits

note:
  title: Resource claims are dropped while DRA is off
  fieldNotes:
    - heading: EKS 1.33 で DRA サポート開始
      date: 2025-07-12
      otherSubject: true
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4381-dra-structured-parameters
  what: >-
    The workload is accepted, and its pods are scheduled on any node and started without the GPU or other device that
    they claim.
  why: >-
    While the DynamicResourceAllocation gate is off, the API server removes the pod's resourceClaims and its
    containers' resources.claims in silence. This is only an info because some vendors switch the gate on, as the field
    note reports of EKS 1.33. A DeviceClass in the input or the cluster shows that it is on, and so does a stored object
    that still has the field.
  versions: >-
    The field came with 1.26 and is on by default from 1.34. Observed on a 1.34 API server that emulated 1.33: the Pod
    was accepted with no warning, and both fields were gone.
  fix: Upgrade to 1.34, or have the gate and the resource.k8s.io API switched on. Until then, use a device plugin.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4381-dra-structured-parameters

examples:
  - name: the gate is off
    kubeVersion: "1.33"
    podSpec: |
      resourceClaims:  # <- info: 1.33 drops resourceClaims without a warning
        - {name: gpu, resourceClaimTemplateName: gpu}
    container: &claim |
      resources:
        claims: [{name: gpu}]
  - name: on by default
    kubeVersion: "1.34"
    podSpec: &claims |
      resourceClaims:
        - {name: gpu, resourceClaimTemplateName: gpu}
    container: *claim
  - name: no such field yet
    kubeVersion: "1.25"
    podSpec: |
      resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]  # <- info: 1.25 has no resourceClaims field
  - name: no version is known
    podSpec: *claims
  - name: a DeviceClass shows that the gate is on
    kubeVersion: "1.33"
    podSpec: *claims
    manifest: |
      apiVersion: resource.k8s.io/v1beta1
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
  - name: so does a stored object that kept the field
    kubeVersion: "1.33"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop, uid: 7c1f0a52-5d0b-4a39-9f43-2b6a1c0e8d11}
      spec:
        resourceClaims: [{name: gpu, resourceClaimTemplateName: gpu}]
        containers:
          - {name: app, image: example.com/app:1.0}
