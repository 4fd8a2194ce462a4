id: dra-admin-access
summary: A claim asks for admin access in a namespace that does not allow it
severity: error
target: object
kinds: [ResourceClaim, ResourceClaimTemplate]
data:
  adminLabel: resource.kubernetes.io/admin-access
each:
  request: claimSpec.?devices.?requests
let:
  claimSpec: "(object.kind == 'ResourceClaim' ? object.?spec : object.?spec.?spec).orValue({})"
  details: "object.apiVersion.endsWith('/v1beta1') ? request : request.?exactly.orValue({})"
  enforced: "!kubeVersion.below('1.34') || upgradeTo.atLeast('1.34')"
  namespaces: named('Namespace', namespaceOf(object))
when: >-
  details.?adminAccess.orValue(false) && enforced && namespaceOf(object) != ''
  && includesWhole(namespaces) && namespaces.all(n, label(n, adminLabel) != 'true')
at: details.adminAccess
message: >-
  the server refuses to create this {{ object.kind }}, because namespace {{ namespaceOf(object) }} does not allow
  admin access
labels:
  - at: ["namespaces[0].metadata.labels[adminLabel]", "namespaces[0].metadata.name"]
    text: needs the label {{ adminLabel }}=true
help: drop adminAccess, or label the namespace {{ adminLabel }}=true if its users may reach every device

note:
  title: Admin access to DRA devices
  fieldNotes:
    - heading: Cluster Autoscaler の DRA 連携の MVP 実装
      date: 2025-01-06
      otherSubject: true
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-auth/5018-dra-adminaccess
  what: The claim or template is rejected, so the monitoring or maintenance pods that need it cannot start.
  why: >-
    Admin access opens devices that are in use by other pods. The server therefore grants it only in a namespace whose
    label resource.kubernetes.io/admin-access is exactly "true". The field note describes the mode; the label is not
    from the note.
  versions: >-
    1.34 and later. In 1.33 the feature was off by default and used the label resource.k8s.io/admin-access, which 1.34
    ignores.
  fix: Drop adminAccess, or label the namespace. The label is a privilege for all who can create claims there.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-auth/5018-dra-adminaccess

examples:
  - name: the label of 1.33
    server: rejects
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: gpu-monitor
        labels: {resource.k8s.io/admin-access: "true"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: all-gpus, namespace: gpu-monitor}
      spec:
        devices:
          requests:
            - name: gpus
              exactly:
                deviceClassName: gpu.example.com
                adminAccess: true  # <- error: namespace gpu-monitor does not allow admin access
  - name: the label of 1.34
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: gpu-admin
        labels: {resource.kubernetes.io/admin-access: "true"}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: all-gpus, namespace: gpu-admin}
      spec:
        devices:
          requests:
            - name: gpus
              exactly:
                deviceClassName: gpu.example.com
                adminAccess: true
  - name: a v1beta1 template before the upgrade
    kubeVersion: "1.33"
    upgradeTo: "1.34"
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: gpu-monitor}
      ---
      apiVersion: resource.k8s.io/v1beta1
      kind: ResourceClaimTemplate
      metadata: {name: all-gpus, namespace: gpu-monitor}
      spec:
        spec:
          devices:
            requests:
              - name: gpus
                deviceClassName: gpu.example.com
                adminAccess: true  # <- error: refuses to create this ResourceClaimTemplate
  - name: the Namespace is not in the input
    server: skip
    manifest: |
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: all-gpus, namespace: gpu-admin}
      spec:
        devices:
          requests:
            - name: gpus
              exactly: {deviceClassName: gpu.example.com, adminAccess: true}
  - name: a patch of the Namespace need not repeat its labels
    server: skip
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: gpu-admin
        labels: {$patch: merge, team: ml}
      ---
      apiVersion: resource.k8s.io/v1
      kind: ResourceClaim
      metadata: {name: all-gpus, namespace: gpu-admin}
      spec:
        devices:
          requests:
            - name: gpus
              exactly: {deviceClassName: gpu.example.com, adminAccess: true}
