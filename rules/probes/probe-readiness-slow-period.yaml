id: probe-readiness-slow-period
summary: A long probe period keeps a pod unready long after its program is up
target: container
each: {kind: probeKinds}
let:
  probe: container[kind + 'Probe']
  delay: delayOf(probe)
  period: periodOf(probe)
  # The two probe-initial-delay rules report this.
  delayWithinPeriod: delay > 0 && delay <= period
  firstTick: (delay + period - 1) / period * period
  # From 1.32 a readiness probe's ticks come a second or two later, which is enough for a delay of 61 and a period of 60.
  tickIsShifted: kind == 'readiness' && !kubeVersion.below('1.32') && delay % period == 1
  missesTick: delay > period && firstTick - delay >= 30 && !tickIsShifted
  waitsAPeriod: kind == 'startup' && delay == 0
when: period >= 30 && gatesTraffic(kind) && !delayWithinPeriod
at: probe.periodSeconds
help: >-
  {{ kind == 'startup' ? 'lower periodSeconds and raise failureThreshold' : 'add a startupProbe with a short period' }}
arms:
  - when: missesTick
    severity: warning
    message: the first {{ kind }} check may not run until {{ firstTick }}s, not {{ delay }}s
    label: checks run on this tick
    labels:
      - {at: probe.initialDelaySeconds, text: only a lower bound}
    help: lower periodSeconds and raise failureThreshold, or make the delay a little less than a multiple of the period
  - when: waitsAPeriod
    severity: warning
    message: the first startup check comes only after {{ period }}s, however soon the program is up
    label: the wait for the first check
  - when: "!missesTick && !waitsAPeriod"
    severity: info
    message: >-
      if the first {{ kind }} check comes too early, the pod may wait {{ period }}s for the next, and a rollout with it
    label: the wait after a failed check

note:
  title: Long probe periods delay readiness
  fieldNotes:
    - heading: Add probe triggered log and shift the periodics timer after manual run
      date: 2025-06-06
      otherSubject: true
  url: https://github.com/kubernetes/kubernetes/issues/119089
  what: >-
    The program is up within seconds, yet its pod stays unready for up to a whole period. Each step of a rollout and
    each scale-up takes that much longer.
  why: >-
    A probe runs on a timer that ticks every periodSeconds, and skips the ticks before initialDelaySeconds. So a startup
    probe with no delay is first checked a whole period after the start, and a delay just above a multiple of the period
    waits for the next multiple. Both are warnings, the second if it costs 30 seconds or more. A readiness probe gets an
    extra check when the container starts, but that often runs before the program listens, and the pod then has to wait
    for another. The rule looks at a period of 30 seconds or more in the probe that first lets traffic in.
  versions: >-
    All. Observed on a 1.34 node, as delay/period: a startup probe was first checked after 30 seconds with 0/30, after
    120 with 61/60 and after 60 with 60/30, or 89 when the container was slow to start. From 1.32 the kubelet restarts a
    readiness probe's timer just after the container's start and at each sync of an unready pod. So for readiness 61/60
    and 60/30 both took 61 to 62 seconds, and neither is a warning; 65/60 took between 67 and 124, and 90/60 between 125
    and 146.
  fix: >-
    Give the container a startupProbe with a short period and a high failureThreshold. The kubelet checks readiness as
    soon as that passes, so the readiness probe can keep its long period if it has no delay.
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
  - name: a startup probe with no delay
    container: |
      startupProbe:
        httpGet: {path: /started, port: 8080}
        periodSeconds: 30  # <- warning: the first startup check comes only after 30s
  - name: a delay just above the period
    container: |
      startupProbe:
        httpGet: {path: /started, port: 8080}
        initialDelaySeconds: 61
        periodSeconds: 60  # <- warning: startup check may not run until 120s, not 61s
  - name: a delay that is a multiple of the period
    container: |
      startupProbe:
        httpGet: {path: /started, port: 8080}
        initialDelaySeconds: 60
        periodSeconds: 30  # <- info: may wait 30s
  - name: a readiness delay between two ticks
    container: |
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
        initialDelaySeconds: 90
        periodSeconds: 60  # <- warning: readiness check may not run until 120s, not 90s
  - name: a current kubelet's readiness tick comes late enough for one second more
    container: |
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
        initialDelaySeconds: 61
        periodSeconds: 60  # <- info: may wait 60s
  - name: an older kubelet's does not
    kubeVersion: "1.31"
    container: |
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
        initialDelaySeconds: 61
        periodSeconds: 60  # <- warning: until 120s, not 61s
  - name: the next tick is less than 30 seconds away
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
