id: cron-every-minute
summary: A CronJob's schedule runs every minute of an hour in which once was meant
severity: warning
target: object
kinds: [CronJob]
fragments: true
each:
  fields: "[?cron(object.?spec.?schedule.orValue(''))]"
let:
  schedule: object.spec.schedule
  isOneHour: fields.hour.matches('^[0-9]{1,2}$')
  hour: "size(fields.hour) == 1 ? '0' + fields.hour : fields.hour"
# A range or a list of hours is a window that someone chose, and so is the minute `*/1`.
when: >-
  fields.minute == '*' && (isOneHour || fields.hour.matches('^[*0]/([2-9]|[1-9][0-9])$')) && !isPlaceholder(schedule)
  && !object.spec.?suspend.orValue(false)
at: schedule
message: >-
  `{{ schedule }}` runs 60 times {{ isOneHour ? 'between ' + hour + ':00 and ' + hour + ':59'
  : 'in a row every ' + fields.hour.substring(2) + ' hours' }}, not once
help: write the minute as `0`, or as `0-59` if every minute is meant
fix:
  - replace: schedule
    value: schedule.replace('*', '0', 1)
    risk: the job runs once in that hour, not every minute

note:
  title: A star in the minute of a schedule
  url: https://kubernetes.io/docs/concepts/workloads/controllers/cron-jobs/
  what: A nightly job runs sixty times. Mails repeat, and a backup that keeps a few copies rotates the older ones away.
  why: The first field is the minute, and a star means each of its values. Naming an hour does not make the minute 0.
  versions: >-
    All. Observed on a 1.34 node: a Job each minute.
  fix: Give the minute a number.
  sources:
    - https://kubernetes.io/docs/concepts/workloads/controllers/cron-jobs/

examples:
  - name: meant as nightly
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: backup}
      spec:
        schedule: "* 3 * * *"  # <- warning: runs 60 times between 03:00 and 03:59
        jobTemplate:
          spec:
            template:
              spec: {restartPolicy: Never, containers: [{name: app, image: "example.com/app:1.0"}]}
  - name: nightly
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: backup}
      spec:
        schedule: "0 3 * * *"
        jobTemplate:
          spec:
            template:
              spec: {restartPolicy: Never, containers: [{name: app, image: "example.com/app:1.0"}]}
  - name: a patch
    server: skip
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: backup}
      spec: {schedule: "* */6 * * *"}  # <- warning: in a row every 6 hours
