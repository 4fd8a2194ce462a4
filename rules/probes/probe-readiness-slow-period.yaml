id: probe-readiness-slow-period
summary: A long probe period keeps a pod unready after one early failure
severity: info
target: container
each: {kind: probeKinds}
let:
  probe: container[kind + 'Probe']
  period: periodOf(probe)
  # The two probe-initial-delay rules report this.
  delayWithinPeriod: delayOf(probe) > 0 && delayOf(probe) <= period
when: period >= 30 && gatesTraffic(kind) && !delayWithinPeriod
at: probe.periodSeconds
message: if the first {{ kind }} check comes too early, the pod may wait {{ period }}s for the next, and a rollout with it
label: the wait after a failed check
help: >-
  {{ kind == 'startup' ? 'lower periodSeconds and raise failureThreshold' : 'add a startupProbe with a short period' }}

note:
  title: Readiness timer is shifted after a manual run
  credit: Tsubasa Nagasawa, 2025-06-06
  url: https://github.com/kubernetes/kubernetes/issues/119089
  what: >-
    The program is up within seconds, yet its pod stays unready for up to a whole period. Each step of a rollout and
    each scale-up takes that much longer.
  why: >-
    The first check often runs before the program listens, and after it fails the pod has to wait for another. From
    1.32, the extra readiness check at container start also resets the probe's timer, so the next tick can no longer
    happen to come soon. The rule fires for a period of 30 seconds or more in the probe that first lets traffic in.
  versions: All. It shows more for readiness from kubelet 1.32.
  fix: >-
    Give the container a startupProbe with a short period. The kubelet checks readiness as soon as that passes, so the
    readiness probe can keep its long period.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/119089
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/prober/prober_manager.go

examples:
  - name: a readiness check once a minute
    container: |
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
        periodSeconds: 60  # <- info: the pod may wait 60s
  - name: a quick startup probe in front of it
    container: |
      startupProbe:
        httpGet: {path: /ready, port: 8080}
        periodSeconds: 2
        failureThreshold: 60
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
        periodSeconds: 60
  - name: a slow startup probe
    container: |
      startupProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 45
        periodSeconds: 30  # <- info: first startup check
  - name: a delay within the period is another rule's, and liveness gates no traffic
    container: |
      readinessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 5
        periodSeconds: 60
      livenessProbe:
        tcpSocket: {port: 8080}
        periodSeconds: 60
