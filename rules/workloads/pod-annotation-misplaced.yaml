id: pod-annotation-misplaced
summary: An annotation that is read on pods is on the workload, from where it does not reach them
severity: warning
target: object
kinds: [workload]
data:
  readOnPods:
    - sidecar.istio.io/inject
    - linkerd.io/inject
    - vault.hashicorp.com/agent-inject
    - cluster-autoscaler.kubernetes.io/safe-to-evict
    - karpenter.sh/do-not-disrupt
each:
  annotations: "[?object.?metadata.?annotations, ?dyn(object).?spec.?jobTemplate.?metadata.?annotations]"
  key: annotations
let:
  podKeys: _podAnnotations.map(key, key) + podLabels(object).map(key, key)
when: object.kind != 'Pod' && !hasOwner
at: annotations[key]
objectsTo: key
help: move it to the `metadata` of the pod template; the pods then restart, and it starts to act
arms:
  - when: key in readOnPods && !(key in podKeys) && !_hasPatch(object)
    message: "`{{ key }}` is read on pods, and does not reach them from here"
  - when: >-
      key.startsWith('checksum/') && object.kind in ['Deployment', 'StatefulSet', 'DaemonSet']
      && !podKeys.exists(own, own.lowerAscii().matches('checksum|hash')) && !_hasAnnotationWith('reloader')
      && !_hasPatch(object)
    message: a new `{{ key }}` starts no rollout from here, so the pods keep their old configuration

note:
  title: Pods do not inherit a workload's annotations
  url: https://kubernetes.io/docs/concepts/workloads/pods/#pod-templates
  what: >-
    No sidecar is injected, or one is that was to be left out. A Job that was to be protected is evicted. Pods go on
    with their old configuration.
  why: >-
    Injectors and autoscalers look at pods, and a pod has only the metadata of its template. Likewise only a change to
    the template starts a rollout, which is what a checksum annotation is for.
  versions: >-
    All. Observed on a 1.34 node: the pod did not get the annotation, and a new checksum started no rollout.
  fix: Move the annotation to spec.template.metadata.annotations.
  sources:
    - https://kubernetes.io/docs/concepts/workloads/pods/#pod-templates

examples:
  - name: on the Deployment
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: web
        annotations:
          vault.hashicorp.com/agent-inject: "true"  # <- warning: is read on pods
          checksum/config: 9b2e  # <- warning: starts no rollout
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata: {labels: {app: web}}
          spec: {containers: [{name: app, image: "example.com/app:1.0"}]}
  - name: on the pod template
    manifest: |
      apiVersion: apps/v1
      kind: Deployment
      metadata: {name: web}
      spec:
        selector: {matchLabels: {app: web}}
        template:
          metadata:
            labels: {app: web}
            annotations:
              vault.hashicorp.com/agent-inject: "true"
              checksum/config: 9b2e
          spec: {containers: [{name: app, image: "example.com/app:1.0"}]}
  - name: on a CronJob's Jobs
    manifest: |
      apiVersion: batch/v1
      kind: CronJob
      metadata: {name: report}
      spec:
        schedule: 0 3 * * *
        jobTemplate:
          metadata:
            annotations: {karpenter.sh/do-not-disrupt: "true"}  # <- warning: is read on pods
          spec:
            template:
              spec: {restartPolicy: Never, containers: [{name: app, image: "example.com/app:1.0"}]}
