id: privilege-escalation-capabilities
summary: "allowPrivilegeEscalation: false takes away none of the capabilities that are added beside it"
severity:
  warning: size(nearRoot) > 0 && !declaredNonRoot
  info: otherwise
target: container
fragments: true
data:
  # Powerful too, but agents often add them on purpose.
  agentCapabilities: [SYS_PTRACE, NET_ADMIN, DAC_READ_SEARCH, BPF, PERFMON, SYS_BOOT, SYS_TIME, MAC_ADMIN, MAC_OVERRIDE]
let:
  nearRoot: addedCapabilities.filter(name, name.upperAscii() in nearRootCapabilities && !dropsCapability(name))
  powerful: addedCapabilities.filter(name, name.upperAscii() in agentCapabilities && !dropsCapability(name))
  worst: "size(nearRoot) > 0 ? nearRoot : powerful"
  # As text, so that a placeholder counts as unstated.
  user: string(container.?securityContext.?runAsUser.or(podSpec.?securityContext.?runAsUser).orValue(''))
  nonRoot: string(container.?securityContext.?runAsNonRoot.or(podSpec.?securityContext.?runAsNonRoot).orValue(''))
  declaredNonRoot: user.matches('^[1-9][0-9]*$') || nonRoot.startsWith('true') && !user.startsWith('0')
when: forbidsEscalation && size(worst) > 0 && !runsPrivileged && !inUserNamespace
at: worst[0]
objectsTo: nearRoot + powerful
message: >-
  allowPrivilegeEscalation: false does not take away {{ worst.join(', ') }}, {{ declaredNonRoot
  ? 'but as the container is not root, only a program with that file capability gets it'
  : 'so the container is less confined than it looks' }}
label: added all the same
labels:
  - {at: container.securityContext.allowPrivilegeEscalation, text: only sets no_new_privs}
help: "remove the capability, or treat the container as privileged; keep `allowPrivilegeEscalation: false` either way"

note:
  title: Misunderstandings about allowPrivilegeEscalation
  fieldNotes:
    - heading: allowPrivilegeEscalation の誤解について
      date: 2025-04-22
  url: https://github.com/kubernetes/kubernetes/issues/131336
  what: >-
    A container passes review as hardened because it forbids privilege escalation, while a capability in the same
    securityContext gives it far-reaching power over the node.
  why: >-
    The field sets one kernel flag, no_new_privs, under which a program cannot gain more than the process that started
    it has. What the container is given at its start is untouched. The API's own description of the field suggests that
    it cannot be combined with SYS_ADMIN, but the server accepts that, and ALL too. Dropping ALL does not undo a
    capability that is added by name. A process that is not root gets the capability only if it is the container's entry
    point and has it as a file capability, so a container that is declared non-root gives an info.
  versions: >-
    All. Observed on a 1.34 node: root with SYS_ADMIN could mount a file system, also after dropping ALL. User 1000 had
    no capability, unless the entry point had it as a file capability.
  fix: >-
    Take the capability out. If the program needs it, review and isolate the container as you would a privileged one.
    Leave allowPrivilegeEscalation false in both cases.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/131336
    - https://github.com/kubernetes/kubernetes/issues/119568

examples:
  - name: hardened in looks only
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
          add:
            - NET_ADMIN
            - SYS_ADMIN  # <- warning: does not take away SYS_ADMIN
  - name: only a modest capability
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          drop: [ALL]
          add:
            - NET_BIND_SERVICE
  - name: not root
    podSpec: &nonRoot |
      securityContext: {runAsUser: 1000}
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          add: [SYS_ADMIN]  # <- info: only a program with that file capability gets it
  - name: not root, by the image's user
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        runAsNonRoot: true
        capabilities:
          add: [SYS_ADMIN]  # <- info: only a program with that file capability gets it
  - name: the container's own user beats the pod's
    podSpec: *nonRoot
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        runAsUser: 0
        capabilities:
          add: [SYS_ADMIN]  # <- warning: less confined than it looks
  - name: an agent's capability, in lower case
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities:
          add: [net_admin]  # <- info: net_admin
  - name: dropped again by name
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {add: [SYS_ADMIN], drop: [sys_admin]}
  - name: confined to a user namespace
    podSpec: |
      hostUsers: false
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {add: [SYS_ADMIN]}
  - name: no claim to be hardened
    container: |
      securityContext:
        capabilities: {add: [SYS_ADMIN]}
