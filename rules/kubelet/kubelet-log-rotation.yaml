id: kubelet-log-rotation
summary: Container logs can outgrow containerLogMaxSize between the kubelet's checks
severity: info
target: object
kinds: [KubeletConfiguration]
let:
  interval: "has(object.containerLogMonitorInterval) ? textOrEmpty(object.?containerLogMonitorInterval) : '10s'"
  checksRarely: isDuration(interval) && duration(interval) >= duration('10s')
when: "!targetVersion.below('1.30') && checksRarely && object.?containerLogMaxWorkers.orValue(1) == 1"
at: [object.containerLogMonitorInterval, object.kind]
objectsTo: interval
message: >-
  one worker checks log sizes every {{ interval }}, so a container that logs fast can overshoot containerLogMaxSize and
  push the node into eviction
help: where bursts of logs are likely, shorten containerLogMonitorInterval and raise containerLogMaxWorkers

note:
  title: Rotate container logs under disk pressure
  fieldNotes:
    - heading: ContainerLogManager to rotate logs of all containers in case of disk pressure on host
      date: 2025-01-02
  url: https://github.com/kubernetes/kubelet/blob/v0.34.0/config/v1beta1/types.go
  what: >-
    A log file grows past containerLogMaxSize. If it fills enough of the disk, the kubelet starts to evict pods.
  why: >-
    containerLogMaxSize is the size at which a file is due for rotation, and nothing holds a container to it. By default
    a single worker looks at the files every 10 seconds, and a shortage of disk space does not make it look sooner. A
    smaller size or fewer files do not close that gap.
  versions: kubelet 1.30 and later, where the interval and the number of workers can be set.
  fix: >-
    On nodes whose containers log in bursts, set containerLogMonitorInterval below 10s and containerLogMaxWorkers to 2
    or more.
  sources:
    - https://github.com/kubernetes/kubelet/blob/v0.34.0/config/v1beta1/types.go

examples:
  - name: a small size is no cap
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration  # <- info: checks log sizes every 10s
      containerLogMaxSize: 5Mi
  - name: more frequent checks
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
      containerLogMaxSize: 5Mi
      containerLogMonitorInterval: 5s
  - name: a long interval counts unless there are more workers
    kubeVersion: "1.29"
    upgradeTo: "1.30"
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: kubelet-configs}
      data:
        slow: |
          apiVersion: kubelet.config.k8s.io/v1beta1
          kind: KubeletConfiguration
          containerLogMaxWorkers: 1
          containerLogMonitorInterval: 1m30s  # <- info: every 1m30s
        parallel: |
          apiVersion: kubelet.config.k8s.io/v1beta1
          kind: KubeletConfiguration
          containerLogMaxWorkers: 2
        templated: |
          apiVersion: kubelet.config.k8s.io/v1beta1
          kind: KubeletConfiguration
          containerLogMonitorInterval: ${INTERVAL}
  - name: the fields do not exist yet
    kubeVersion: "1.29"
    server: skip
    manifest: |
      apiVersion: kubelet.config.k8s.io/v1beta1
      kind: KubeletConfiguration
