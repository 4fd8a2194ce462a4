id: api-off-by-default
summary: Clusters do not serve this alpha or beta API unless told to
severity: info
target: object
fragments: true
needs: [kubeVersion]
each: {row: lifecycle}
let:
  # The last beta that was on by default came with 1.26.
  optIn: row.apiVersion.contains('alpha') || row.apiVersion.contains('beta') && version(row.introduced).atLeast('1.27')
  reportedByOthers: removedNow(row) || removedByUpgrade(row) || kubeVersion.below(row.introduced)
  stable: servedVersions.filter(served, served.apiVersion == row.replacement && served.apiVersion.endsWith('/v1'))
when: optIn && !stored && !reportedByOthers
at: object.apiVersion
message: "{{ row.apiVersion }} is off by default, so this {{ row.kind }} applies only where the cluster has turned it on"
help: >-
  {{ size(stable) > 0 ? 'use ' + stable[0].apiVersion + ', which is served from ' + stable[0].introduced
  : 'check that `kubectl api-versions` lists it' }}

note:
  title: Alpha and beta APIs are off by default
  fieldNotes:
    - heading: "[KEP-3962]Promote MutatingAdmissionPolicy to Beta"
      date: 2025-07-18
      otherSubject: true
    - heading: EKS 1.33 で DRA サポート開始
      date: 2025-07-12
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-architecture/3136-beta-apis-off-by-default
  what: The release notes announce a beta, the cluster runs that release, and the apply fails with "no matches for kind".
  why: >-
    Like alpha APIs, new beta APIs must be turned on with the API server's --runtime-config, most of them with a feature
    gate as well. Managed clusters do that for few of them.
  versions: >-
    All. The policy for betas dates from 1.24; flowcontrol.apiserver.k8s.io/v1beta3 was the last one to be on by default.
  fix: Look for the version in `kubectl api-versions`, and prefer the stable one where the cluster has it.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-architecture/3136-beta-apis-off-by-default

examples:
  - name: a new beta
    kubeVersion: "1.34"
    server: skip
    manifest: |
      apiVersion: resource.k8s.io/v1beta2  # <- info: resource.k8s.io/v1beta2 is off by default
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
  - name: the stable version
    kubeVersion: "1.34"
    manifest: |
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
  - name: an alpha
    kubeVersion: "1.30"
    manifest: |
      apiVersion: storage.k8s.io/v1alpha1  # <- info: this VolumeAttributesClass applies only where
      kind: VolumeAttributesClass
      metadata: {name: fast}
      driverName: disk.example.com
      parameters: {iops: "4000"}
  - name: the last beta that was on
    kubeVersion: "1.28"
    manifest: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
      kind: PriorityLevelConfiguration
      metadata: {name: batch}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
  - name: left to api-not-yet-served
    kubeVersion: "1.32"
    manifest: |
      apiVersion: resource.k8s.io/v1beta2
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
