id: capability-cap-prefix
summary: containerd ignores a capability that is written with the CAP_ prefix
severity: warning
target: container
fragments: true
each:
  side: "['add', 'drop']"
  entry: container.?securityContext.?capabilities[?side]
let:
  prefixed: entry.upperAscii().startsWith('CAP_') && !runsPrivileged
  bare: entry.substring(4)
at: entry
label: containerd adds the prefix itself
arms:
  - when: side == 'add' && prefixed
    message: containerd does not recognize {{ entry }}, so the capability is not granted
    help: write {{ bare }} if the container needs it, or else remove the entry
    fix:
      - when: forbidsEscalation && bare.upperAscii() in nearRootCapabilities
        refuse: that would really grant {{ bare }} to a container that is meant to be hardened
      - when: bare != ''
        replace: entry
        value: bare
        risk: the container really gets the capability
  - when: side == 'drop' && prefixed
    message: containerd does not recognize {{ entry }}, so this entry drops nothing
    help: write {{ bare }}
    fix:
      - when: bare != ''
        replace: entry
        value: bare
        risk: the container really loses the capability

note:
  title: Misunderstandings about allowPrivilegeEscalation
  fieldNotes:
    - heading: allowPrivilegeEscalation の誤解について
      date: 2025-04-22
  url: https://github.com/kubernetes/kubernetes/issues/119568
  what: >-
    The entry has no effect, and nothing tells you. A capability that you add is missing, and one that you drop is
    still there.
  why: >-
    Kubernetes spells capabilities without the CAP_ that the Linux manual uses, but the API server lets any name
    through. containerd prefixes each one, and runc passes over the resulting CAP_CAP_NET_RAW. It logs a name that is
    added, and says nothing of one that is dropped. Pod Security admission does not know the prefixed names either.
  versions: >-
    All, with containerd. The field note says that the prefixed name never works; by the upstream issue, CRI-O does take
    it. Both runtimes take the bare name. Observed on a 1.34 node with containerd 1.6: a prefixed name was neither
    added nor dropped.
  fix: Remove the prefix. The entry then takes effect for the first time, so first decide whether you want what it adds.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/119568
    - https://github.com/kubernetes/kubernetes/issues/105237
    - https://github.com/containerd/containerd/blob/main/internal/cri/opts/spec_opts.go

examples:
  - name: a drop that does nothing
    container: |
      securityContext:
        capabilities:
          drop:
            - CAP_NET_RAW  # <- warning: CAP_NET_RAW, so this entry drops nothing
  - name: the bare name
    container: |
      securityContext:
        capabilities:
          drop:
            - NET_RAW
  - name: additions that do nothing
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          add:
            - cap_net_admin  # <- warning: is not granted
            - CAP_SYS_MODULE  # <- warning: CAP_SYS_MODULE
            - SETPCAP
  - name: a privileged container has them all anyway
    container: |
      securityContext:
        privileged: true
        capabilities: {add: [CAP_NET_ADMIN]}
