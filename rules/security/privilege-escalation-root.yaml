id: privilege-escalation-root
summary: "allowPrivilegeEscalation: false does little for a container that starts as root"
severity: info
target: container
let:
  user: container.?securityContext.?runAsUser.or(podSpec.?securityContext.?runAsUser)
when: forbidsEscalation && user.orValue(-1) == 0 && !dropsCapability('ALL') && !runsPrivileged && !inUserNamespace
at: [container.securityContext.runAsUser, podSpec.securityContext.runAsUser]
message: >-
  the container starts as root with the default capabilities, which leaves allowPrivilegeEscalation: false almost
  nothing to prevent
label: root from the start
labels:
  - {at: container.securityContext.allowPrivilegeEscalation, text: only blocks further gains}
help: run as another user, or drop ALL capabilities and add back those that are needed

note:
  title: Misunderstandings about allowPrivilegeEscalation
  fieldNotes:
    - heading: allowPrivilegeEscalation の誤解について
      date: 2025-04-22
  url: https://github.com/kubernetes/kubernetes/issues/131336
  what: The container seems locked down, but its process is root and holds every capability that the runtime gives by default.
  why: >-
    The field keeps a process from gaining more than it started with, as through a setuid program. A process that starts
    as root with those capabilities has hardly anything more to gain. The rule needs a runAsUser of 0 in the manifest,
    since it cannot see an image's own user.
  versions: >-
    All. Observed on a 1.34 node: root had the runtime's 14 default capabilities, and user 1000 had none.
  fix: Choose a runAsUser other than 0. If the program must be root, drop ALL and add back only the capabilities it uses.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/131336

examples:
  - name: root with the default capabilities
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        runAsUser: 0  # <- info: starts as root
  - name: another user
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        runAsUser: 1000
  - name: root comes from the pod
    podSpec: |
      securityContext:
        runAsUser: 0  # <- info
    container: |
      securityContext: {allowPrivilegeEscalation: false}
  - name: the container overrides the pod
    podSpec: |
      securityContext: {runAsUser: 0}
    container: |
      securityContext: {allowPrivilegeEscalation: false, runAsUser: 1000}
  - name: root without capabilities
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        runAsUser: 0
        capabilities: {drop: [all]}
  - name: a placeholder might be ALL
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        runAsUser: 0
        capabilities: {drop: ["${DROP}"]}
