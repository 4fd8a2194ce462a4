id: cpu-limit-throttling
summary: A very small CPU limit stalls even a mostly idle container
severity: info
target: container
fragments: true
let:
  written: string(container.?resources.?limits.?cpu.orValue(''))
  limit: quantity(written)
  millicores: int(limit.asApproximateFloat() * 1000.0 + 0.5)
  # The kubelet never sets a quota below 1 ms.
  milliseconds: "millicores <= 10 ? 1.0 : double(millicores) / 10.0"
when: >-
  written != '' && longRunning && isQuantity(written)
  && limit.isLessThan(quantity('100m')) && limit.isGreaterThan(quantity('0'))
at: container.resources.limits.cpu
message: >-
  a CPU limit of {{ written }} stalls the container after {{ milliseconds }} ms of work in each 100 ms, even if it is
  idle most of the time
label: below 100m
help: raise the limit, or remove it and keep the request

note:
  title: CFS burst and CPU throttling
  fieldNotes:
    - heading: Use Linux CFS burst to get rid of unnecessary CPU throttling
      date: 2025-05-15
    - heading: "[KEP-4205] Concerns on using CPU PSI pressure to taint nodes"
      date: 2025-01-23
  url: https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/
  what: >-
    A container that uses hardly any CPU on average answers slowly, misses probe timeouts, and shows CPU pressure that
    the node does not have.
  why: >-
    The kernel does not enforce a limit as an average, but as an allowance for each period of 100 ms. With 50m, a task
    that needs 20 ms of CPU is spread over four periods. CFS burst is no way out, since a container can save up no more
    than one allowance. The field note's examples run from 10m to 50m; the line at 100m is our choice.
  versions: All, with the kubelet's default CFS quota and period.
  fix: Size the limit for the program's bursts, not its average, or set only a request.
  sources:
    - https://kubernetes.io/docs/concepts/configuration/manage-resources-containers/

examples:
  - name: five milliseconds at a time
    container: |
      resources:
        requests: {cpu: 10m}
        limits:
          cpu: 50m  # <- info: limit of 50m stalls the container after 5 ms
  - name: a small request and no limit
    container: |
      resources:
        requests: {cpu: 10m}
  - name: a sidecar counts, a plain init container does not
    podSpec: |
      initContainers:
        - name: proxy
          image: example.com/proxy:1.0
          restartPolicy: Always
          resources: {limits: {cpu: 0.025}}  # <- info: after 2.5 ms
        - name: setup
          image: example.com/setup:1.0
          resources: {limits: {cpu: 10m}}
  - name: exactly 100m
    container: |
      resources: {limits: {cpu: "0.1"}}
  - name: zero is no limit
    container: |
      resources: {limits: {cpu: 0}}
