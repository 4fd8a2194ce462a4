id: probe-liveness-equals-readiness
summary: The liveness probe repeats the readiness check and gives up no later
severity: info
target: container
let:
  liveness: container.livenessProbe
  readiness: container.readinessProbe
  sameCheck: >-
    has(liveness.httpGet) && has(readiness.httpGet) && sameHttpGet(liveness.httpGet, readiness.httpGet)
    || has(liveness.exec) && has(readiness.exec) && sameExec(liveness.exec, readiness.exec)
    || has(liveness.grpc) && has(readiness.grpc) && sameGrpc(liveness.grpc, readiness.grpc)
  killedAfter: periodOf(liveness) * failuresOf(liveness)
  unreadyAfter: periodOf(readiness) * failuresOf(readiness)
when: >-
  has(container.livenessProbe) && has(container.readinessProbe) && longRunning
  && killedAfter <= unreadyAfter && sameCheck
at: container.livenessProbe
objectsTo: "[]"
message: >-
  {{ failuresOf(liveness) }} failed {{ failuresOf(liveness) == 1 ? 'check kills' : 'checks kill' }} the container within
  {{ killedAfter }}s, no later than it is taken out of traffic, so it gets no time to recover
label: the same check as readiness
help: give liveness a check that depends on less, or a higher failureThreshold

note:
  title: How probes work and what to consider
  fieldNotes:
    - heading: Kubernetes の Probe の仕組みと考慮点
      url: https://zenn.dev/toversus/articles/5d1292160f5035
  url: https://kubernetes.io/docs/concepts/configuration/liveness-readiness-startup-probes/
  what: >-
    Overload or a sick dependency makes the check fail, and the container is restarted where a pause in traffic might
    have been enough. Its share of the load lands on the other replicas.
  why: >-
    A readiness probe is there to give a struggling container rest, and a liveness probe to end one that is beyond
    help. If both ask the same thing and liveness is no more patient, the rest never comes. Patience here is
    periodSeconds times failureThreshold. The article raises the topic; this exact condition is ours.
  versions: >-
    All. Observed on a 1.34 node, with the default numbers: SIGTERM came 22 to 28 seconds after the check began to
    fail. With a failureThreshold of 12 the container outlived that.
  fix: Let liveness test only that the process responds, or let it fail for clearly longer than readiness.

examples:
  - name: one check for both
    container: |
      readinessProbe:
        httpGet: {path: /health, port: 8080}
      livenessProbe:  # <- info: 3 failed checks kill the container within 30s
        httpGet: {path: /health, port: 8080}
  - name: liveness waits longer
    container: |
      readinessProbe:
        httpGet: {path: /health, port: 8080}
      livenessProbe:
        httpGet: {path: /health, port: 8080}
        failureThreshold: 12
  - name: equal once the defaults are filled in
    container: |
      readinessProbe:
        httpGet: {port: 8080}
      livenessProbe:  # <- info
        httpGet: {path: /, port: 8080, scheme: HTTP}
  - name: the same command, and liveness gives up first
    container: |
      readinessProbe:
        exec: {command: [pg_isready]}
      livenessProbe:  # <- info: within 15s
        exec: {command: [pg_isready]}
        periodSeconds: 5
  - name: the same gRPC service
    container: |
      readinessProbe:
        grpc: {port: 9000}
      livenessProbe:  # <- info
        grpc: {port: 9000, service: ""}
  - name: different paths
    container: |
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
      livenessProbe:
        httpGet: {path: /live, port: 8080}
  - name: different protocols
    server: skip
    container: |
      readinessProbe:
        httpGet: {path: /health, port: 8080}
      livenessProbe:
        httpGet: {path: /health, port: 8080, protocol: HTTP2}
  - name: an open port says little about load
    container: |
      readinessProbe:
        tcpSocket: {port: 8080}
      livenessProbe:
        tcpSocket: {port: 8080}
