id: job-failure-policy-restart
summary: "A Job with a podFailurePolicy is rejected unless its pods have restartPolicy: Never"
severity: error
target: podSpec
kinds: [Job, CronJob]
let:
  job: "object.kind == 'CronJob' ? object.spec.jobTemplate.spec : object.spec"
  restartPolicy: podSpec.?restartPolicy.orValue('unset')
when: has(job.podFailurePolicy) && restartPolicy != 'Never' && !targetVersion.below('1.26')
at: [podSpec.restartPolicy, job.podFailurePolicy]
objectsTo: restartPolicy
message: the API server rejects a {{ object.kind }} that has a podFailurePolicy while restartPolicy is {{ restartPolicy }}
labels:
  - {at: job.podFailurePolicy, text: works only with Never, when: has(podSpec.restartPolicy)}
help: "set `restartPolicy: Never` in the pod template"
fix:
  - set: podSpec.restartPolicy
    value: "'Never'"
    risk: each retry is a new pod, not a restart of the container

note:
  title: A Job's podFailurePolicy needs restartPolicy Never
  fieldNotes:
    - heading: "KEP-5307: Container restart rules to customize the pod restart policy"
      date: 2025-06-15
      otherSubject: true
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-apps/3329-retriable-and-non-retriable-failures
  what: Adding a podFailurePolicy to a Job or CronJob that restarts its containers makes the apply fail.
  why: >-
    A podFailurePolicy tells the Job controller what to do about a failed pod. Under OnFailure the kubelet retries the
    container by itself, so two components would be deciding the same thing, and validation does not allow that.
  versions: API server 1.26 and later.
  fix: Set the pod's restartPolicy to Never. Each retry then gets a pod of its own.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-apps/3329-retriable-and-non-retriable-failures

examples:
  - name: the kubelet would retry too
    server: rejects
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: import}
      spec:
        podFailurePolicy:
          rules:
            - action: FailJob
              onExitCodes: {operator: In, values: [42]}
        template:
          spec:
            restartPolicy: OnFailure  # <- error: restartPolicy is OnFailure
            containers:
              - {name: app, image: example.com/app:1.0}
  - name: only the Job controller retries
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: import}
      spec:
        podFailurePolicy:
          rules:
            - action: FailJob
              onExitCodes: {operator: In, values: [42]}
        template:
          spec:
            restartPolicy: Never
            containers:
              - {name: app, image: example.com/app:1.0}
  - name: a CronJob with no restartPolicy
    server: rejects
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: import}
      spec:
        schedule: 0 3 * * *
        jobTemplate:
          spec:
            podFailurePolicy:  # <- error: CronJob that has a podFailurePolicy while restartPolicy is unset
              rules:
                - action: FailJob
                  onExitCodes: {operator: In, values: [42]}
            template:
              spec:
                containers:
                  - {name: app, image: example.com/app:1.0}
