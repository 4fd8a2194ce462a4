id: upgrade-skips-minor
summary: The control plane cannot skip a minor version
severity: info
target: cluster
let:
  steps: upgradeTo.minor() - kubeVersion.minor()
  skipped: lists.range(steps - 1).map(i, '1.' + string(kubeVersion.minor() + 1 + i))
when: kubeVersion.known() && upgradeTo.known() && steps >= 2
message: >-
  going from {{ kubeVersion.release() }} straight to {{ upgradeTo.release() }} is not supported and can miss the
  migrations in {{ skipped }}
help: upgrade to {{ skipped[0] }} first, then one minor version at a time, and update the add-ons at each step

note:
  title: Version skew policy
  fieldNotes:
    - heading: kube-proxy 1.23 → 1.28+ directly upgrade may introduce Latent failures
      date: 2025-06-25
      otherSubject: true
  url: https://kubernetes.io/releases/version-skew-policy/
  what: >-
    The target is more than one minor version away, so it takes several upgrades to get there. This is only an info,
    since --upgrade-to is also a way to look far ahead.
  why: >-
    kube-apiserver has to pass through every minor version, even if only one instance runs. Code that converts or
    removes old state is kept for a few releases, and a cluster that never runs those keeps the old state.
  versions: All.
  fix: Plan one upgrade for each minor version, with the nodes and add-ons following at each.
  sources:
    - https://kubernetes.io/releases/version-skew-policy/
    - https://github.com/kubernetes/kubernetes/issues/132516

examples:
  - name: three versions in one step
    kubeVersion: "1.31.7"
    upgradeTo: "1.34"
    expect: ["info: the migrations in 1.32, 1.33"]
  - name: the next minor version
    kubeVersion: "1.31.7"
    upgradeTo: "1.32"
  - name: the smallest jump
    kubeVersion: "1.31"
    upgradeTo: "1.33.0"
    expect: ["info: from 1.31 straight to 1.33"]
  - name: the starting point is unknown
    upgradeTo: "1.36"
