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
  matters: >-
    kind == 'liveness' ? period >= 30 : period >= 10 && (kind == 'startup' || kubeVersion.below('1.32'))
when: delay == period && matters && (!fragment || has(probe.periodSeconds))
at: probe.initialDelaySeconds
message: the first {{ kind }} check may not run until {{ delay + period }}s, not {{ delay }}s
label: can just miss the first tick, which doubles the wait
labels:
  - {at: probe.periodSeconds, text: checks run on this tick}
help: make periodSeconds clearly smaller than the delay, and raise failureThreshold to match

note:
  title: Startup probe only starts after periodSeconds
  fieldNotes:
    - heading: Starup probe only starting after periodSeconds when initialDelaySeconds is lower than periodSeconds
      date: 2025-07-08
  url: https://github.com/kubernetes/kubernetes/issues/130393
  what: >-
    The first check can come after about twice the delay that you wrote. In one report, a delay and a period of 60
    seconds each put it at 120 seconds.
  why: >-
    The kubelet starts a probe's timer a moment before the container, and skips any tick on which the container is
    younger than initialDelaySeconds. With equal numbers the first tick can miss by that moment, and the check then
    waits for the second. It always misses if the container starts a second or more after its pod, as after an image
    pull or an init container. The period is 10 unless you set it, so a lone delay of 10 is enough. A period below 10
    seconds, or below 30 for liveness, is not reported, and only a startup probe with 30 or more gives a warning.
  versions: >-
    All for startup and liveness, and before 1.32 for readiness: from then on the kubelet resets that probe's timer when
    the container starts. Observed on a 1.34 node, with no image to pull: the wait doubled in 16 of 56 runs for startup
    and liveness, and in none of 16 for readiness.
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
      startupProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 10  # <- info: startup check may not run until 20s
  - name: a liveness check that is 30 seconds late
    container: |
      livenessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 30  # <- info: liveness check may not run until 60s
        periodSeconds: 30
  - name: waits that are too short to matter
    container: |
      startupProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 9
        periodSeconds: 9
      livenessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 10
  - name: readiness before 1.32
    kubeVersion: "1.31"
    container: |
      readinessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 60  # <- info: readiness check
        periodSeconds: 60
  - name: readiness on a current kubelet
    container: |
      readinessProbe:
        tcpSocket: {port: 8080}
        initialDelaySeconds: 60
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
                startupProbe: {initialDelaySeconds: 10}
