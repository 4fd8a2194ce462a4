id: api-removed
summary: The cluster no longer serves this API version, or stops with the upgrade
severity: error
target: object
fragments: true
passed: {name: removed APIs}
preflight:
  breaks: removedBy(row, upgradeTo)
  advice: otherwise
liveKinds: appliedKindsOf(table('api-lifecycle').filter(row, removedByUpgrade(row)))
at: object.apiVersion
help: "{{ migrationAdvice(row) }}"
fix:
  - when: _canMove(row) && kubeVersion.known()
    replace: object.apiVersion
    value: row.replacement
  - when: _canMove(row)
    replace: object.apiVersion
    value: row.replacement
    risk: "{{ _moveRisk(row) }}"
arms:
  - each: {row: lifecycle}
    when: removedNow(row) && versionIsEvidence(row)
    message: >-
      {{ row.apiVersion }} {{ row.kind }} is gone since {{ row.removed }}, so the apply fails with "no matches for kind"
  - each: {row: lifecycle}
    when: removedByUpgrade(row) && versionIsEvidence(row)
    message: >-
      {{ row.apiVersion }} {{ row.kind }} goes away in {{ row.removed }}, so the apply fails after the upgrade
  - each: {row: appliedLifecycle}
    when: removedByUpgrade(row)
    message: >-
      this {{ row.kind }} was last applied as {{ row.apiVersion }}, which goes away in {{ row.removed }},
      so its manifest fails to apply after the upgrade

note:
  title: Removed API versions
  fieldNotes:
    - heading: "[EKS] [announcement]: Temporary rollback of enforcing upgrade insights on update"
      date: 2025-03-29
      otherSubject: true
  url: https://github.com/kubernetes/api
  what: >-
    The upgrade goes well, because stored objects are served in the newer version. The next deploy then fails with
    "no matches for kind".
  why: >-
    Alpha and beta versions of an API are served for a limited number of releases. A cluster shows every object in the
    version that is asked for, so on a cluster the rule reads the version from the last-applied annotation. The field
    note is about deprecated APIs that hold up upgrades; the releases come from the lifecycle files of kubernetes/api.
  versions: >-
    Exact up to 1.37, which is assumed if no version is given. Later removals are upstream's plans and may move.
  fix: >-
    Move to the replacement, or to the newest version of the kind that the cluster serves. Changing apiVersion is enough
    for batch/v1beta1 CronJob, autoscaling/v2beta2, and the v1beta1 kinds of RBAC, scheduling, node and coordination.
    Elsewhere fields or defaults differ.
  sources:
    - https://github.com/kubernetes/api
    - https://github.com/FairwindsOps/pluto/blob/master/versions.yaml

examples:
  - name: gone for years
    server: rejects
    manifest: |
      apiVersion: policy/v1beta1  # <- error: policy/v1beta1 PodDisruptionBudget is gone since 1.25
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        maxUnavailable: 1
        selector: {matchLabels: {app: web}}
  - name: its replacement
    manifest: |
      apiVersion: policy/v1
      kind: PodDisruptionBudget
      metadata: {name: web}
      spec:
        maxUnavailable: 1
        selector: {matchLabels: {app: web}}
  - name: it goes with the upgrade
    kubeVersion: "1.25"
    upgradeTo: "1.26"
    manifest: |
      apiVersion: autoscaling/v2beta2  # <- error: goes away in 1.26
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  - name: it outlasts the upgrade
    kubeVersion: "1.24"
    upgradeTo: "1.25"
    manifest: |
      apiVersion: autoscaling/v2beta2
      kind: HorizontalPodAutoscaler
      metadata: {name: web}
      spec:
        maxReplicas: 10
        scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: web}
  - name: stored objects, of which one was last applied long ago
    kubeVersion: "1.31"
    upgradeTo: "1.32"
    server: skip
    manifest: |
      apiVersion: flowcontrol.apiserver.k8s.io/v1  # <- error: last applied as flowcontrol.apiserver.k8s.io/v1beta3
      kind: FlowSchema
      metadata:
        name: batch
        uid: 9d41c7b2-6e08-4a5f-b3d1-7f2a0c5e8b64
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"flowcontrol.apiserver.k8s.io/v1beta3"}'
      ---
      apiVersion: flowcontrol.apiserver.k8s.io/v1
      kind: FlowSchema
      metadata:
        name: legacy
        uid: 2f7b9e13-c4a6-4d80-95e2-0a8d6b3f1c75
        annotations:
          kubectl.kubernetes.io/last-applied-configuration: '{"apiVersion":"flowcontrol.apiserver.k8s.io/v1beta1"}'
  - name: a custom resource with a like name
    server: skip
    manifest: |
      apiVersion: networking.istio.io/v1beta1
      kind: Gateway
      metadata: {name: web}
