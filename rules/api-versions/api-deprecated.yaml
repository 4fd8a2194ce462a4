id: api-deprecated
summary: This API version is deprecated and will be removed
severity: warning
target: object
fragments: true
needs: [kubeVersion]
preflight: advice
liveKinds: >-
  appliedKindsOf(table('api-lifecycle').filter(row, row.replacement == '-' && deprecatedNow(row) && !removedNow(row)))
each: {row: lifecycle}
let:
  # api-removed reports these.
  removed: removedNow(row) || removedByUpgrade(row) || appliedLifecycle.exists(applied, removedByUpgrade(applied))
when: deprecatedNow(row) && versionIsEvidence(row) && !removed
at: object.apiVersion
message: >-
  {{ row.apiVersion }} {{ row.kind }} is deprecated since {{ row.deprecated }} and
  {{ newestKnownRelease.atLeast(row.removed) ? 'stops' : 'is planned to stop' }} working in {{ row.removed }}
help: "{{ migrationAdvice(row) }}"
fix:
  - when: _canMove(row) && kubeVersion.known()
    replace: object.apiVersion
    value: row.replacement
  - when: _canMove(row)
    replace: object.apiVersion
    value: row.replacement
    risk: "{{ _moveRisk(row) }}"

note:
  title: Deprecated API versions
  fieldNotes:
    - heading: "[EKS] [announcement]: Temporary rollback of enforcing upgrade insights on update"
      date: 2025-03-29
      otherSubject: true
  url: https://github.com/kubernetes/api
  what: The manifest applies today, and will not once the cluster reaches the release that removes its version.
  why: >-
    A deprecated alpha or beta version has a set end. According to the field note, GKE and EKS look back on 30 days of
    calls to such APIs before an upgrade, so a change at the last minute can still delay it.
  versions: >-
    Exact up to 1.37, which is assumed if no version is given. Later removals are upstream's plans and may move.
  fix: >-
    Move to the replacement well before the upgrade. Changing apiVersion is enough for batch/v1beta1 CronJob,
    autoscaling/v2beta2, and the v1beta1 kinds of RBAC, scheduling, node and coordination. Elsewhere fields or defaults
    differ.
  sources:
    - https://github.com/kubernetes/api
    - https://github.com/FairwindsOps/pluto/blob/master/versions.yaml

examples:
  - name: two releases are left
    kubeVersion: "1.30"
    manifest: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1beta3  # <- warning: deprecated since 1.29 and stops working in 1.32
      kind: PriorityLevelConfiguration
      metadata: {name: batch}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
  - name: its replacement
    kubeVersion: "1.30"
    manifest: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: PriorityLevelConfiguration
      metadata: {name: batch}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
  - name: only apiVersion has to change
    kubeVersion: "1.22"
    manifest: |
      apiVersion: node.k8s.io/v1beta1  # <- warning: stops working in 1.25
      kind: RuntimeClass
      metadata: {name: sandbox}
      handler: runsc
  - name: a removal that is only planned
    kubeVersion: "1.35"
    manifest: |
      apiVersion: resource.k8s.io/v1beta1  # <- warning: is planned to stop working in 1.38
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
  - name: deprecated only after the upgrade
    kubeVersion: "1.28"
    upgradeTo: "1.29"
    manifest: &beta |
      apiVersion: flowcontrol.apiserver.k8s.io/v1beta3
      kind: PriorityLevelConfiguration
      metadata: {name: batch}
      spec: {type: Limited, limited: {limitResponse: {type: Reject}}}
  - name: left to api-removed
    kubeVersion: "1.31"
    upgradeTo: "1.32"
    manifest: *beta
