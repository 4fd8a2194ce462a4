id: job-sidecar-never-exits
summary: A database proxy beside a Job's container keeps the Job from completing
severity: warning
target: container
kinds: [Job, CronJob]
data:
  proxies: [cloud-sql-proxy, gce-proxy, alloydb-auth-proxy]
let:
  runsProxy: >-
    imageText(container).contains('-proxy') && image(container.image).name in proxies
    && container.?command.orValue([])[?0].orValue('cloud-sql-proxy').matches('(^|/)(cloud.sql.proxy|alloydb-auth-proxy)$')
  mayBeStopped: >-
    mentions(object, 'quitquitquit') || _configMapTexts.exists(text, text.contains('quitquitquit'))
    || podSpec.?shareProcessNamespace.orValue(false) || podSpec.?hostPID.orValue(false)
    || [podLabels(object), _podAnnotations].exists(entries,
      entries.exists(key, key.lowerAscii().contains('sidecar') && !key.contains('istio')))
when: "!isInit && size(podSpec.containers) > 1 && runsProxy && !mayBeStopped && !object.?status.?completionTime.hasValue()"
at: container.image
objectsTo: image(container.image).name
message: >-
  the proxy never exits, so {{ object.kind == 'Job' ? 'this Job never completes' : 'no Job of this CronJob completes' }}
help: >-
  {{ targetVersion.below('1.29') ? 'start it with --quitquitquit, and have the work call that endpoint when it is done'
  : 'move it to initContainers, with `restartPolicy: Always`' }}

note:
  title: A sidecar that outlives a Job's work
  url: https://github.com/kubernetes/kubernetes/issues/25908
  what: >-
    The work ends, and the pod goes on running. A CronJob's pods pile up, or with concurrencyPolicy Forbid no further
    run starts. A Helm hook times out.
  why: >-
    A pod is done when all its regular containers have ended, and the Cloud SQL and AlloyDB proxies serve until they
    are stopped. The rule is silent where something may stop the proxy: its quitquitquit endpoint, a shared process
    namespace, or a controller for sidecars.
  versions: >-
    All. Native sidecars are on by default from 1.29. Observed on a 1.34 node: with a stand-in for the proxy the Job
    stayed active, and with a native sidecar it completed.
  fix: Make the proxy a native sidecar, which the kubelet stops when the work has ended.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/25908
    - https://github.com/GoogleCloudPlatform/cloud-sql-proxy/pull/2371

examples:
  - name: a regular container
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - {name: migrate, image: "example.com/app:1.0"}
              - name: proxy
                image: gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.18.2  # <- warning: this Job never completes
  - name: a native sidecar
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: migrate}
      spec:
        template:
          spec:
            restartPolicy: Never
            containers:
              - {name: migrate, image: "example.com/app:1.0"}
            initContainers:
              - name: proxy
                image: gcr.io/cloud-sql-connectors/cloud-sql-proxy:2.18.2
                restartPolicy: Always
