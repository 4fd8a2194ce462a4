id: scheduler-resize-panic
summary: The scheduler of early 1.33 can crash on a container that has requests only in its status
severity: info
target: cluster
once: true
data:
  ranges:
    - {from: "1.33.0", fixed: "1.33.4"}
each:
  server: serverVersions
  range: affected(server, ranges)
message: >-
  one pod can put the scheduler of Kubernetes {{ server }}{{ ifTarget(server) }} into a crash loop, and then nothing is
  scheduled (fixed in {{ range.fixed }})
help: take the control plane to {{ range.fixed }} or later, unless your vendor has backported the fix

note:
  title: Scheduler nil panic on empty init container requests
  fieldNotes:
    - heading: Fixes scheduler nil panic due to empty init container request&limit
      date: 2025-07-30
  url: https://github.com/kubernetes/kubernetes/pull/132895
  what: kube-scheduler panics each time that it starts, and new pods stay Pending all over the cluster.
  why: >-
    1.33 turned on in-place resize, so the scheduler compares the requests in a container's spec with those in its
    status. When a container or sidecar has them in the status alone, the code writes into a nil map. Nobody knows what
    puts a pod in that state, so the version is all that the rule can go by, and it is an info.
  versions: 1.33.0 to 1.33.3. The scheduler is assumed to have the version of the API server.
  fix: Upgrade the control plane to 1.33.4 or later.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/132895
    - https://github.com/kubernetes/kubernetes/pull/133285

examples:
  - name: the last affected patch
    kubeVersion: "1.33.3"
    expect: ["info: scheduler of Kubernetes 1.33.3 into a crash loop"]
  - name: the fixed patch
    kubeVersion: "1.33.4"
  - name: an upgrade into the range
    kubeVersion: "1.32.9"
    upgradeTo: "1.33.0"
    expect: ["info: Kubernetes 1.33.0 (the upgrade target)"]
  - name: both versions are affected, and one finding is enough
    kubeVersion: "1.33.1"
    upgradeTo: "1.33.2"
    expect: ["info: Kubernetes 1.33.1 into"]
  - name: a version with no patch stands for the newest
    kubeVersion: "1.33"
