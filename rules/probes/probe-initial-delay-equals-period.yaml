id: probe-initial-delay-equals-period
summary: A probe whose initial delay equals its period can wait twice as long for its first run
severity:
  warning: kind == 'startup' && period >= 30
  info: otherwise
target: container
fragments: true
each: {kind: probeKinds}
let:
  probe: container[kind + 'Probe']
  delay: delayOf(probe)
  period: periodOf(probe)
when: delay == period && (!fragment || has(probe.periodSeconds))
at: probe.initialDelaySeconds
message: the first {{ kind }} check may not run until {{ delay + period }}s, not {{ delay }}s
label: ends just after the first tick
labels:
  - {at: probe.periodSeconds, text: checks run on this tick}
help: make periodSeconds clearly smaller than the delay, and raise failureThreshold to match

note:
  title: Startup probe only starts after periodSeconds
  credit: Tsubasa Nagasawa, 2025-07-08
  url: https://github.com/kubernetes/kubernetes/issues/130393
  what: >-
    The first check comes after about twice the delay that you wrote. In one report, a delay and a period of 60 seconds
    each put it at 120 seconds.
  why: >-
    The kubelet starts a probe's timer a moment before the container, and skips any tick on which the container is
    younger than initialDelaySeconds. With equal numbers the first tick misses by that moment, and the check waits for
    the second. The period is 10 unless you set it, so a lone delay of 10 is enough.
  versions: >-
    All. From 1.32 the kubelet resets a readiness probe's timer when the container starts, which should mostly cure this
    for readiness. That is read from the source and unconfirmed by a run. Only a startup probe with a period of 30
    seconds or more gives a warning.
  fix: Choose a period well below the delay, and raise failureThreshold so that its product with the period stays the same.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/130393
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/prober/worker.go

examples:
  - name: a minute becomes two
    container: |
      startupProbe:
        httpGet: {path: /started, port: 8080}
        initialDelaySeconds: 60  # <- warning: startup check may not run until 120s, not 60s
        periodSeconds: 60
  - name: the same tolerance with a short period
    container: |
      startupProbe:
        httpGet: {path: /started, port: 8080}
        initialDelaySeconds: 60
        periodSeconds: 5
        failureThreshold: 36
  - name: the default period is 10
    container: |
      livenessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 10  # <- info: liveness check may not run until 20s
  - name: readiness is never a warning
    container: |
      readinessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 60  # <- info: readiness check
        periodSeconds: 60
  - name: a patch, whose base may set the period
    server: skip
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: shop}
      spec:
        template:
          spec:
            containers:
              - name: app
                livenessProbe: {initialDelaySeconds: 10}
