id: probe-initial-delay-below-period
summary: A probe's first run waits for its period, not for its shorter initial delay
severity:
  warning: period - delay >= 30 && gatesTraffic(kind)
  info: otherwise
target: container
fragments: true
each: {kind: probeKinds}
let:
  probe: container[kind + 'Probe']
  delay: delayOf(probe)
  period: periodOf(probe)
  matters: period >= 10 && (kind != 'liveness' || period - delay >= 30)
when: delay > 0 && delay < period && matters && (!fragment || has(probe.periodSeconds))
at: probe.initialDelaySeconds
message: the first {{ kind }} check may not run until {{ period }}s, not {{ delay }}s
label: only a lower bound
labels:
  - {at: probe.periodSeconds, text: checks run on this tick}
help: >-
  lower periodSeconds and raise failureThreshold{{ kind == 'readiness' ? ', or drop initialDelaySeconds' : '' }}

note:
  title: Startup probe only starts after periodSeconds
  fieldNotes:
    - heading: Starup probe only starting after periodSeconds when initialDelaySeconds is lower than periodSeconds
      date: 2025-07-08
    - heading: Kubernetes の Probe の仕組みと考慮点
      url: https://zenn.dev/toversus/articles/5d1292160f5035
  url: https://github.com/kubernetes/kubernetes/issues/132793
  what: >-
    You expect the first check after initialDelaySeconds, but it can come a whole period after the container starts.
    In one report, a delay of 15 and a period of 310 left a pod unready for five minutes.
  why: >-
    The kubelet gives each probe a timer that ticks every periodSeconds, and skips any tick on which the container is
    younger than the delay. The delay thus only holds checks back; it schedules none. For readiness it also cancels the
    extra check that runs when the container starts. This is a warning where the wait keeps traffic away for 30 seconds
    or more, and an info elsewhere. A period below 10 seconds, and a liveness check that is less than 30 seconds late,
    are not reported.
  versions: >-
    All. Observed on a 1.34 node, with a delay of 5 and a period of 60: the first startup and liveness checks came
    after 60 seconds, and the first readiness check after 61 to 63.
  fix: >-
    Shorten periodSeconds and raise failureThreshold so that their product stays the same. A readiness probe can
    instead do without the delay.
  sources:
    - https://github.com/kubernetes/website/issues/48519
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/prober/worker.go

examples:
  - name: a slow readiness probe
    container: |
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
        initialDelaySeconds: 5  # <- warning: readiness check may not run until 60s, not 5s
        periodSeconds: 60
  - name: the same tolerance with a short period
    container: |
      readinessProbe:
        httpGet: {path: /ready, port: 8080}
        initialDelaySeconds: 5
        periodSeconds: 3
        failureThreshold: 60
  - name: the default period costs seconds
    container: |
      readinessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 5  # <- info: until 10s
  - name: a late liveness probe harms nobody
    container: |
      livenessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 5  # <- info: liveness check
        periodSeconds: 60
  - name: a wait of a few seconds, and a liveness check that is a little late
    container: |
      readinessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 2
        periodSeconds: 9
      livenessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 31
        periodSeconds: 60
  - name: no delay was asked for
    container: |
      startupProbe:
        tcpSocket: {port: 8080}
        periodSeconds: 60
