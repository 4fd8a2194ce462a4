id: kubernetes-end-of-life
summary: This Kubernetes version gets no more fixes from upstream
severity: info
target: cluster
once: true
data:
  # Moved on with each release of the tool. The rule never reads the clock, so one input always gives one result.
  newestEndOfLife: "1.34"
  asOf: "2026-12-25"
  endDates:
    "1.27": "2024-07-16"
    "1.28": "2024-10-28"
    "1.29": "2025-02-28"
    "1.30": "2025-07-15"
    "1.31": "2025-11-11"
    "1.32": "2026-02-28"
    "1.33": "2026-06-28"
    "1.34": "2026-10-27"
    "1.35": "2027-02-28"
    "1.36": "2027-06-28"
    "1.37": "2027-10-28"
each: {server: serverVersions}
let:
  lastEnded: version(newestEndOfLife).minor()
  ended: "server.release() in endDates ? 'ended on ' + endDates[server.release()] : 'has ended'"
when: server.minor() <= lastEnded
message: >-
  upstream support for Kubernetes {{ server.release() }}{{ ifTarget(server) }} {{ ended }}, so it gets no more security
  fixes (as of {{ asOf }})
help: upgrade to 1.{{ lastEnded + 1 }} or later, or check how long your vendor supports this version

note:
  title: Kubernetes versions past their end of life
  url: https://kubernetes.io/releases/patch-releases/
  what: The Kubernetes project makes no further patch releases for this minor version, not even for a vulnerability.
  why: >-
    Upstream maintains only its most recent minor versions. A vendor may go on for longer, as EKS does for 26 months
    with extended support, which is why this is an info.
  versions: >-
    1.34 and older, as of 2026-12-25; the date for 1.34 is the scheduled one. 1.35 is due to follow on 2027-02-28, 1.36
    on 2027-06-28 and 1.37 on 2027-10-28. These dates ship with the tool, and this rule does not look at the clock.
    Nodes are not checked.
  fix: Upgrade one minor version at a time. A scan with --upgrade-to shows what each step will break.
  sources:
    - https://kubernetes.io/releases/patch-releases/
    - https://github.com/endoflife-date/endoflife.date/blob/master/products/kubernetes.md

examples:
  - name: a version that has ended
    kubeVersion: "1.31.14"
    expect: ["info: Kubernetes 1.31 ended on 2025-11-11"]
  - name: a maintained version
    kubeVersion: "1.35.0"
  - name: both versions have ended, and one finding is enough
    kubeVersion: "1.26"
    upgradeTo: "1.27"
    expect: ["info: Kubernetes 1.26 has ended"]
  - name: the newest version that has ended
    upgradeTo: "1.34"
    expect: ["info: Kubernetes 1.34 (the upgrade target) ended on 2026-10-27"]
  - name: a version that the table does not know
    kubeVersion: "1.99"
