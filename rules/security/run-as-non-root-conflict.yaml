id: run-as-non-root-conflict
summary: A container runs as user 0 under runAsNonRoot, so the kubelet never starts it
severity: error
target: container
when: >-
  _securitySetting('runAsUser').orValue(1) == 0 && _securitySetting('runAsNonRoot').orValue(false) && !_onWindows
  && !_hasPatch(object)
at: [container.securityContext.runAsUser, podSpec.securityContext.runAsUser]
message: >-
  {{ container.?name.orValue('this container') }} runs as user 0 but
  {{ container.?securityContext.?runAsNonRoot.hasValue() ? 'has' : 'inherits' }} `runAsNonRoot: true`, so the kubelet
  never starts it
labels:
  - {at: [container.securityContext.runAsNonRoot, podSpec.securityContext.runAsNonRoot], text: forbids user 0}
help: "choose another user, or set `runAsNonRoot: false` on this container"

note:
  title: User 0 under runAsNonRoot
  url: https://kubernetes.io/docs/tasks/configure-pod-container/security-context/
  what: The pod stays in CreateContainerConfigError, with "container's runAsUser breaks non-root policy".
  why: >-
    Each field of a container's securityContext replaces only the same field of the pod's, so a container that sets
    runAsUser still inherits runAsNonRoot. The API server accepts the pair, and the kubelet refuses it. Typically a
    pod is hardened, and its init container that runs chown is forgotten.
  versions: >-
    All. Observed on a 1.34 node: the init container never started, and did once it opted out.
  fix: "Set `runAsNonRoot: false` on that container. To make a volume writable, fsGroup needs no root at all."
  sources:
    - https://kubernetes.io/docs/tasks/configure-pod-container/security-context/

examples:
  - name: an init container that needs root
    podSpec: |
      securityContext: {runAsNonRoot: true, runAsUser: 10001}
      initContainers:
        - name: chown
          image: example.com/tools:1.0
          securityContext:
            runAsUser: 0  # <- error: chown runs as user 0 but inherits
  - name: it opts out
    podSpec: |
      securityContext: {runAsNonRoot: true, runAsUser: 10001}
      initContainers:
        - name: chown
          image: example.com/tools:1.0
          securityContext:
            runAsUser: 0
            runAsNonRoot: false
  - name: the pod's user
    podSpec: |
      securityContext: {runAsUser: 0}  # <- error: app runs as user 0 but has
    container: |
      securityContext: {runAsNonRoot: true}
