id: prestop-exceeds-grace
summary: A preStop sleep uses up the whole termination grace period, or the cluster is too old for it
target: container
data:
  shells: [sh, bash, ash]
  # `sleep N` as a script's first command.
  leadingSleep: '^\s*([\w./-]*/)?sleep[ \t]+[0-9]{1,18}s?[ \t]*($|;|&&|\r|\n)'
let:
  hook: container.lifecycle.preStop
  command: hook.?exec.?command.orValue([])
  program: last(command[0].split('/'))
  execSeconds: >-
    size(command) == 2 && program == 'sleep' && command[1].matches('^[0-9]{1,18}s?$')
    ? int(command[1].find('[0-9]+'))
    : size(command) == 3 && program in shells && command[1] == '-c' && command[2].matches(leadingSleep)
    ? int(command[2].find('sleep[ \\t]+[0-9]+').find('[0-9]+'))
    : 0
  seconds: "has(hook.sleep) ? hook.sleep.?seconds.orValue(0) : execSeconds"
  grace: podSpec.?terminationGracePeriodSeconds.orValue(30)
  usesItAll: container.?lifecycle.?preStop.hasValue() && longRunning && seconds > 0 && seconds >= grace
  rejected: has(hook.sleep) && seconds > grace
  unsupported: kubeVersion.below('1.30') && container.?lifecycle.?preStop.?sleep.hasValue() && !stored
at: "has(hook.sleep) ? hook.sleep.seconds : last(command)"
objectsTo: seconds
label: sleeps {{ seconds }}s
labels:
  - {at: podSpec.terminationGracePeriodSeconds, text: includes the hook's time}
help: set terminationGracePeriodSeconds to {{ seconds }} plus the time that the program needs to stop
arms:
  - when: unsupported
    severity: error
    at: [hook.sleep.seconds, hook.sleep]
    message: by default Kubernetes {{ kubeVersion.release() }} has no sleep action, so the API server rejects the pod
    label: needs Kubernetes 1.30
    labels: []
    help: >-
      run the image's own sleep, as in `exec: {command: [sleep, "{{ seconds }}"]}`{{
      usesItAll ? ', and raise terminationGracePeriodSeconds above that' : '' }}
  - when: "!unsupported && usesItAll && rejected"
    severity: error
    message: the API server rejects a pod whose preStop sleep of {{ seconds }}s exceeds its grace period of {{ grace }}s
  - when: "!unsupported && usesItAll && !rejected"
    severity: warning
    message: >-
      the preStop sleep of {{ seconds }}s uses up the grace period of {{ grace }}s, so the program is killed 2s after
      it is told to stop

note:
  title: preStop hooks and the termination grace period
  fieldNotes:
    - heading: Pod Termination Gate
      date: 2025-03-27
      otherSubject: true
    - heading: Connection draining for Service type LoadBalancer
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/3960-pod-lifecycle-sleep-action
  what: >-
    You added a sleep so that load balancers can stop sending traffic first, and now the requests in flight are cut off
    at each shutdown. A `sleep` action that is longer than the grace period does not even pass validation.
  why: >-
    The grace period, 30 seconds by default, starts before the preStop hook and not after it. SIGTERM is sent only when
    the hook is over or the period has run out. In the second case, SIGKILL follows within two seconds.
  versions: >-
    All. The `sleep` action needs 1.30: a 1.29.4 server refused every one. Observed on a 1.34 node: after a sleep as
    long as the grace period, the program was killed 2 seconds after SIGTERM.
  fix: >-
    Make terminationGracePeriodSeconds long enough for the sleep and for the program's own shutdown after it.
    Before 1.30, sleep in an `exec` hook.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/3960-pod-lifecycle-sleep-action

examples:
  - name: as long as the default grace period
    container: |
      lifecycle:
        preStop:
          exec:
            command: [sleep, "30"]  # <- warning: sleep of 30s uses up the grace period of 30s
  - name: time is left to stop
    podSpec: |
      terminationGracePeriodSeconds: 60
    container: |
      lifecycle:
        preStop:
          exec:
            command: [sleep, "30"]
  - name: a sleep action that is too long
    server: rejects
    container: |
      lifecycle:
        preStop:
          sleep: {seconds: 45}  # <- error: sleep of 45s exceeds its grace period of 30s
  - name: a sleep action that just passes
    podSpec: |
      terminationGracePeriodSeconds: 10
    container: |
      lifecycle:
        preStop:
          sleep: {seconds: 10}  # <- warning: grace period of 10s
  - name: at the start of a script
    container: |
      lifecycle:
        preStop:
          exec:
            command:
              - /bin/sh
              - -c
              - /bin/sleep 60s && nginx -s quit  # <- warning: sleep of 60s
  - name: a sleep that may not be reached
    container: |
      lifecycle:
        preStop:
          exec:
            command: [sh, -c, drain || sleep 60]
  - name: a sleep action before 1.30
    kubeVersion: "1.29"
    container: |
      lifecycle:
        preStop:
          sleep: {seconds: 5}  # <- error: 1.29 has no sleep action
  - name: a stored object that has it shows that the gate is on
    kubeVersion: "1.29"
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop, uid: 7c1f0a52-5d0b-4a39-9f43-2b6a1c0e8d11}
      spec:
        containers:
          - {name: app, image: "example.com/app:1.0", lifecycle: {preStop: {sleep: {seconds: 5}}}}
