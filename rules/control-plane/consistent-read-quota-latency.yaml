id: consistent-read-quota-latency
summary: On early 1.31 and 1.32, pods are slow to create across many namespaces that have no ResourceQuota
severity: info
target: cluster
once: true
data:
  ranges:
    - {from: "1.31.0", fixed: "1.31.7"}
    - {from: "1.32.0", fixed: "1.32.3"}
  threshold: 100
each: {server: serverVersions}
let:
  range: affected(server, ranges)[0]
  allNames: everywhere('Namespace').map(n, nameOf(n)).distinct()
  seen: allNames.filter(name, complete('ResourceQuota', name))
  withQuota: everywhere('ResourceQuota').map(quota, namespaceOf(quota)).distinct()
  # A quota that omits its namespace could be in any. Asking `name in withQuota` for each would take quadratic time.
  withoutQuota: "'' in withQuota ? 0 : size((withQuota + seen).distinct()) - size(withQuota)"
when: size(affected(server, ranges)) > 0 && withoutQuota >= threshold
message: >-
  {{ withoutQuota }} namespaces have no ResourceQuota, so on Kubernetes {{ server }}{{ ifTarget(server) }} a burst
  of new pods across them can take seconds for each pod (fixed in {{ range.fixed }})
help: take the control plane to {{ range.fixed }} or later, unless your vendor has backported the fix

note:
  title: Consistent reads slow down pod creation
  fieldNotes:
    - heading: Consistent Reads cause increased Pod creation latency
      date: 2025-02-01
  url: https://github.com/kubernetes/kubernetes/issues/129931
  what: When pods are created in many namespaces at the same time, each request takes seconds.
  why: >-
    If admission finds no quota for a namespace, it makes sure with a consistent list. From 1.31 such a list may wait
    100 ms for the watch cache, and five workers serve all namespaces, so a queue builds up. The report concerned
    several hundred namespaces; the threshold of 100 is our choice. A missing quota counts only in a cluster or with
    --complete.
  versions: 1.31.0 to 1.31.6, and 1.32.0 to 1.32.2.
  fix: Upgrade the control plane to 1.31.7, 1.32.3 or later.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/129931
    - https://github.com/kubernetes/kubernetes/pull/130113

examples:
  - name: a hundred namespaces with no quota
    kubeVersion: "1.32.2"
    complete: true
    expect: ["info: 100 namespaces have no ResourceQuota, so on Kubernetes 1.32.2"]
    repeat: &hundred
      count: 100
      manifest: |
        apiVersion: v1
        kind: Namespace
        metadata:
          name: team-{n}
  - name: the fixed patch
    kubeVersion: "1.32.3"
    complete: true
    repeat: *hundred
  - name: the last affected patch of 1.31
    kubeVersion: "1.31.6"
    complete: true
    expect: ["info: fixed in 1.31.7"]
    repeat: *hundred
  - name: one quota leaves 99
    server: skip
    kubeVersion: "1.32.2"
    complete: true
    repeat: *hundred
    manifest: |
      apiVersion: v1
      kind: ResourceQuota
      metadata: {name: pods, namespace: team-7}
      spec: {hard: {pods: "10"}}
  - name: the quotas may be kept elsewhere
    kubeVersion: "1.32.2"
    repeat: *hundred
