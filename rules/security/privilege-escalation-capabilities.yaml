id: privilege-escalation-capabilities
summary: "allowPrivilegeEscalation: false takes away none of the capabilities that are added beside it"
severity:
  warning: size(nearRoot) > 0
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
when: forbidsEscalation && size(worst) > 0 && !runsPrivileged && !inUserNamespace
at: worst[0]
objectsTo: nearRoot + powerful
message: >-
  allowPrivilegeEscalation: false does not take away {{ worst.join(', ') }}, so the container is less confined than it
  looks
label: added all the same
labels:
  - {at: container.securityContext.allowPrivilegeEscalation, text: only sets no_new_privs}
help: "remove the capability, or treat the container as privileged; keep `allowPrivilegeEscalation: false` either way"

note:
  title: Misunderstandings about allowPrivilegeEscalation
  credit: Tsubasa Nagasawa, 2025-04-22
  url: https://github.com/kubernetes/kubernetes/issues/131336
  what: >-
    A container passes review as hardened because it forbids privilege escalation, while a capability in the same
    securityContext gives it far-reaching power over the node.
  why: >-
    The field sets one kernel flag, no_new_privs, under which setuid programs and file capabilities confer nothing.
    What the container is given at its start is untouched. The API's own description of the field suggests that it
    cannot be combined with SYS_ADMIN, but the server accepts that, and ALL too. Dropping ALL does not undo a capability
    that is added by name. If the process is not root it usually does not get the capability, and then the entry is of
    no use.
  versions: All.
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
