id: privilege-escalation-rejected
summary: "The API server rejects allowPrivilegeEscalation: false beside privileged or CAP_SYS_ADMIN"
severity: error
target: container
fragments: true
once: true
at: container.securityContext.allowPrivilegeEscalation
label: forbids escalation
arms:
  - when: forbidsEscalation && runsPrivileged
    message: "the API server rejects a pod whose container is privileged and has allowPrivilegeEscalation: false"
    labels:
      - {at: container.securityContext.privileged, text: grants every privilege}
    help: remove one of the two fields
  - when: forbidsEscalation && 'CAP_SYS_ADMIN' in addedCapabilities
    message: "the API server rejects a pod whose container adds CAP_SYS_ADMIN and has allowPrivilegeEscalation: false"
    labels:
      - {at: "addedCapabilities[addedCapabilities.indexOf('CAP_SYS_ADMIN')]", text: not allowed with it}
    help: remove one of the two; the spelling SYS_ADMIN would pass, but really grants the capability

note:
  title: Misunderstandings about allowPrivilegeEscalation
  fieldNotes:
    - heading: allowPrivilegeEscalation の誤解について
      date: 2025-04-22
    - heading: fix pod template spec validation missing in sts
      date: 2025-07-07
  url: https://github.com/kubernetes/kubernetes/issues/131336
  what: >-
    The apply fails. A common way to get here is a chart that forbids escalation by default, with `privileged` added in
    your values. Before 1.34 a StatefulSet gets through, because its template is not validated, and then cannot create
    its pods.
  why: >-
    Validation treats both pairs as contradictions. For the capability it looks for the exact text CAP_SYS_ADMIN, which
    containerd ignores, and lets the working spelling SYS_ADMIN pass. That check therefore keeps nobody safe.
  versions: >-
    All; observed on 1.32 to 1.34 servers. 1.37 allows CAP_SYS_ADMIN here in an update, and still refuses it in a new
    object.
  fix: Decide which of the two you mean, and remove the other.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/131336
    - https://github.com/kubernetes/kubernetes/issues/138834

examples:
  - name: a chart's default meets an override
    server: rejects
    container: |
      securityContext:
        allowPrivilegeEscalation: false  # <- error: is privileged
        privileged: true
  - name: only one of the two
    container: |
      securityContext:
        allowPrivilegeEscalation: false
  - name: the one spelling that is checked
    server: rejects
    container: |
      securityContext:
        allowPrivilegeEscalation: false  # <- error: adds CAP_SYS_ADMIN
        capabilities: {add: [CAP_SYS_ADMIN]}
  - name: spellings that pass
    container: |
      securityContext:
        allowPrivilegeEscalation: false
        capabilities: {add: [SYS_ADMIN, cap_sys_admin, ALL], drop: [CAP_SYS_ADMIN]}
