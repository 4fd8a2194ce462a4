id: api-not-yet-served
summary: This API version is newer than the cluster
severity: error
target: object
fragments: true
each: {row: lifecycle}
when: kubeVersion.below(row.introduced) && !live
at: object.apiVersion
message: >-
  {{ row.apiVersion }} {{ row.kind }} needs Kubernetes {{ row.introduced }}, so the apply fails on
  {{ kubeVersion.release() }} with "no matches for kind"
help: >-
  upgrade the cluster first{{ size(servedVersions) == 0 ? ''
  : ', or rewrite the object for ' + youngestOf(servedVersions).apiVersion + ' if `kubectl api-versions` lists that' }}

note:
  title: API versions that are newer than the cluster
  fieldNotes:
    - heading: "DRA API: graduation to GA"
      date: 2025-07-24
      otherSubject: true
  url: https://github.com/kubernetes/api
  what: A manifest from the current documentation fails with "no matches for kind".
  why: >-
    Documentation shows the newest version of an API, and the cluster is some releases behind. Dynamic resource
    allocation is one example: its v1 came with 1.34. An upgrade that is still to come does not silence the rule.
  versions: Exact up to 1.37. The rule is silent if the cluster's version is unknown.
  fix: Upgrade first, or write the object in an older version of its kind.
  sources:
    - https://github.com/kubernetes/api
    - https://github.com/FairwindsOps/pluto/blob/master/versions.yaml

examples:
  - name: one release early
    kubeVersion: "1.33"
    upgradeTo: "1.34"
    server: rejects
    manifest: |
      apiVersion: resource.k8s.io/v1  # <- error: needs Kubernetes 1.34, so the apply fails on 1.33
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
  - name: after the upgrade
    kubeVersion: "1.34"
    manifest: &stable |
      apiVersion: resource.k8s.io/v1
      kind: DeviceClass
      metadata: {name: gpu.example.com}
      spec: {}
  - name: the version is unknown
    manifest: *stable
