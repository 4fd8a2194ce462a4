id: cronjob-schedule-time-zone
summary: A CronJob with a time zone in its schedule cannot be created from 1.29
severity:
  info: stored
  error: otherwise
target: object
kinds: [CronJob]
fragments: true
needs: [kubeVersion]
let:
  schedule: object.?spec.?schedule.orValue('')
when: (schedule.startsWith('TZ=') || schedule.startsWith('CRON_TZ=')) && !targetVersion.below('1.29')
at: object.spec.schedule
objectsTo: "[]"
message: >-
  a CronJob with {{ schedule.split('=')[0] }} in its schedule cannot be created from 1.29{{ stored
  ? ', so this one cannot be restored' : '' }}
help: move the zone to spec.timeZone

note:
  title: Time zones in a CronJob's schedule
  url: https://github.com/kubernetes/kubernetes/pull/116252
  what: The manifest applies to the cluster that has the CronJob already, and is refused after a restore or in a new one.
  why: >-
    The prefix worked only because the cron library happened to read it. From 1.29 the server refuses it on creation,
    but still lets an existing CronJob be updated (observed from 1.25 to 1.31).
  versions: From 1.29, which is assumed if no version is given.
  fix: Take the prefix out of the schedule, and write the zone in spec.timeZone.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/116252

examples:
  - name: the zone is in the schedule
    server: rejects
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        schedule: CRON_TZ=Europe/Paris 0 3 * * *  # <- error: with CRON_TZ in its schedule
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: app, image: "example.com/app:1.0"}]
  - name: the zone has its own field
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        schedule: 0 3 * * *
        timeZone: Europe/Paris
        jobTemplate:
          spec:
            template:
              spec:
                restartPolicy: Never
                containers: [{name: app, image: "example.com/app:1.0"}]
  - name: it is stored already
    server: skip
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report, uid: 3f1c9a52-6d0e-4b7a-9c21-8e5d4a7b0c13}
      spec:
        schedule: TZ=UTC 0 3 * * *  # <- info: cannot be restored
