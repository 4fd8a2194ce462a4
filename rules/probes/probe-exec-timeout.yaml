id: probe-exec-timeout
summary: An exec probe has one second to start a whole language runtime
severity: info
target: container
data:
  slowTools: [rabbitmqctl, rabbitmq-diagnostics, mongosh, celery, nodetool, java]
each: {kind: probeKinds}
let:
  probe: container[kind + 'Probe']
  words: probe.exec.?command.orValue([]).join(' ').findAll('[A-Za-z0-9_.-]+')
  tools: words.filter(word, word in slowTools)
when: has(probe.exec) && timeoutOf(probe) == 1 && !targetVersion.below('1.20') && size(tools) > 0
at: [probe.timeoutSeconds, probe.exec]
objectsTo: "[kind] + tools"
message: "{{ tools[0] }} has only 1s to start and answer, so the {{ kind }} probe can fail while the service is healthy"
label: times out after 1s
help: raise timeoutSeconds, or use a TCP or HTTP probe

note:
  title: How probes work and what to consider
  fieldNotes:
    - heading: Kubernetes の Probe の仕組みと考慮点
      url: https://zenn.dev/toversus/articles/5d1292160f5035
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/1972-kubelet-exec-probe-timeouts
  what: The probe times out although the service is well, and the pod loses its traffic or is restarted.
  why: >-
    timeoutSeconds, 1 by default, covers the start of the probe's process too. Some tools first bring up an Erlang,
    Node.js, Python or Java runtime, and share the container's CPU limit while they do. The article only touches on the
    topic. The list of tools is our judgement, not a measurement of their start times.
  versions: >-
    Kubelet 1.20 and later, which enforce the timeout. The ExecProbeTimeout gate could turn that off until it was locked
    in 1.35. Observed on a 1.34 node: a command that took 2 seconds failed the probe until the timeout was raised.
  fix: Allow the tool several seconds, or ask the service over TCP or HTTP, which starts no process.
  sources:
    - https://github.com/ietf-tools/datatracker/pull/9030

examples:
  - name: an Erlang VM within the default second
    container: |
      livenessProbe:
        exec:  # <- info: rabbitmq-diagnostics has only 1s
          command: [rabbitmq-diagnostics, -q, ping]
  - name: time enough
    container: |
      livenessProbe:
        exec:
          command: [rabbitmq-diagnostics, -q, ping]
        timeoutSeconds: 15
  - name: in a script, with the timeout written out
    container: |
      readinessProbe:
        exec:
          command: [sh, -c, /usr/bin/celery -A shop inspect ping]
        timeoutSeconds: 1  # <- info: celery
  - name: a light command
    container: |
      livenessProbe:
        exec:
          command: [cat, /tmp/celery.pid]
  - name: a kubelet that does not enforce the timeout
    kubeVersion: "1.19"
    container: |
      livenessProbe:
        exec:
          command: [nodetool, status]
