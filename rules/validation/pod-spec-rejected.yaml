id: pod-spec-rejected
summary: A pod spec has the right types, and the API server still refuses it
severity: error
target: podSpec
kinds: [Pod, PodTemplate, Deployment, ReplicaSet, StatefulSet, DaemonSet, ReplicationController, Job, CronJob]
fragments: true
let:
  # What Helm or Kustomize printed is no patch, whatever it lacks.
  isWhole: "!fragment || isRendered(object) && !isPatch(object)"
  # statefulset-invalid-template reports the names of mounts, containers and ports there.
  namesAreOurs: isWhole && !(object.kind == 'StatefulSet' && object.apiVersion == 'apps/v1')
  wholeContainers: "isWhole ? containers : []"
  # Before 1.34 the server stores such a StatefulSet, and refuses its pods.
  outcome: "object.kind == 'StatefulSet' ? 'no pod can be created' : 'the server refuses this ' + object.kind"
  overlayMayAdd: isUnbuilt(object) || _hasPatch(object)
  policy: podSpec.?restartPolicy.orValue('')
when: "!stored"
arms:
  # A webhook may add a volume to a Pod before it is validated.
  - each:
      mount: >-
        namesAreOurs && object.kind != 'Pod'
        ? containers.map(c, c.?volumeMounts.orValue([]) + c.?volumeDevices.orValue([])).flatten() : []
    when: >-
      !_volumeOf(mount).hasValue() && has(mount.name) && !isPlaceholder(mount.name)
      && !podVolumes.exists(volume, isPlaceholder(volume.?name.orValue('')))
      && !object.?spec.?volumeClaimTemplates.hasValue() && !overlayMayAdd
    at: mount.name
    message: "{{ outcome }}: the pod has no volume named {{ mount.name }}"
    help: use a name from `volumes`, or add the volume

  - each:
      resources: containers.filter(c, c.?resources.?limits.hasValue() && has(c.resources.requests)).map(c, c.resources)
      name: resources.requests
    let:
      request: string(resources.requests[name])
      limit: string(resources.limits[?name].orValue(''))
    when: >-
      limit != '' && limit != request && isQuantity(request) && isQuantity(limit)
      && quantity(request).isGreaterThan(quantity(limit))
    at: resources.requests[name]
    objectsTo: name + ' ' + request + ' ' + limit
    message: "{{ outcome }}: the request {{ request }} must be less than or equal to {{ name }} limit of {{ limit }}"
    labels:
      - {at: "resources.limits[name]", text: the limit}
    help: lower the request, or raise the limit

  - when: >-
      fragment && size(podSpec.?containers.orValue([])) == 0 && (has(podSpec.containers) || isRendered(object))
      && !isPatch(object)
    at: podSpec.containers
    objectsTo: "'no container'"
    message: "{{ outcome }}: the pod has no container"
    help: add a container, or leave the object out

  - each:
      list: >-
        (isWhole && size(podVolumes) > 1 ? [{'items': podVolumes, 'key': 'name', 'what': 'volume name'}] : [])
        + (namesAreOurs && size(containers) > 1 ? [{'items': containers, 'key': 'name', 'what': 'container name'}] : [])
        + wholeContainers.map(c, c.?ports[?1].hasValue(), {'items': c.ports, 'key': 'name', 'what': 'port name'})
        + wholeContainers.map(c, c.?volumeMounts[?1].hasValue(),
          {'items': c.volumeMounts, 'key': 'mountPath', 'what': 'mountPath'})
      repeat: repeatsIn(list.items, list.key)
    when: "!isPlaceholder(repeat.later)"
    at: repeat.later
    objectsTo: list.what + ' ' + repeat.later
    message: "{{ outcome }}: the {{ list.what }} {{ repeat.later }} must be unique"
    labels:
      - {at: repeat.first, text: first used here}
    help: remove one of the two, or change it

  - each:
      port: "namesAreOurs ? containers.map(c, c.?ports.orValue([])).flatten() : []"
    when: size(port.?name.orValue('')) > 15 && !isPlaceholder(port.name)
    at: port.name
    message: "{{ outcome }}: the port name {{ port.name }} must be no more than 15 characters"
    help: shorten the name, also in any Service or probe that uses it

  # job-failure-policy-restart reports a Job that has a podFailurePolicy.
  - let:
      job: "object.kind == 'CronJob' ? object.spec.jobTemplate.spec : object.spec"
    when: >-
      object.kind in ['Job', 'CronJob'] && isWhole && (policy == 'Always' || policy == '' && !overlayMayAdd)
      && !(has(job.podFailurePolicy) && !targetVersion.below('1.26'))
    at: podSpec.restartPolicy
    objectsTo: "'restartPolicy'"
    message: "{{ outcome }}: restartPolicy must be Never or OnFailure{{ policy == '' ? ', and the default is Always' : '' }}"
    help: "set `restartPolicy: Never` or `OnFailure` in the pod template"

  - when: policy in ['Never', 'OnFailure'] && isWhole && !(object.kind in ['Job', 'CronJob', 'Pod', 'PodTemplate'])
    at: podSpec.restartPolicy
    message: "the server refuses this {{ object.kind }}: restartPolicy must be Always"
    help: remove restartPolicy, or use a Job for work that ends

  - each:
      entry: wholeContainers.map(c, c.?env.orValue([]).filter(e, has(e.valueFrom) && has(e.value))).flatten()
    when: entry.value != '' && !isPlaceholder(entry.value)
    at: entry.valueFrom
    objectsTo: entry.?name.orValue('')
    message: "{{ outcome }}: valueFrom may not be specified when `value` is not empty"
    help: remove `value` or `valueFrom`

note:
  title: Pod specs that pass a schema and fail validation
  url: https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go
  what: The deploy fails halfway, with some objects of the release applied and this one not.
  why: >-
    A schema knows the type of each field, and not how fields must agree. Such mistakes often come from a merge: an
    override raises a request above a chart's default limit, or adds valueFrom to an entry that has a value. This rule
    looks for the common ones, and does not repeat the server's whole validation.
  versions: All. Up to 1.33 a StatefulSet is stored all the same, and gets no pod.
  fix: Correct the field.
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/apis/core/validation/validation.go

examples:
  - name: 1Gi is more than 1G
    server: rejects
    container: |
      resources:
        requests: {memory: 1Gi}  # <- error: must be less than or equal to memory limit of 1G
        limits: {memory: 1G}
  - name: equal in other units
    container: |
      resources:
        requests: {memory: 1024Mi}
        limits: {memory: 1Gi}
  - name: a mount with no volume
    server: rejects
    container: |
      volumeMounts: [{name: scratch, mountPath: /tmp}]  # <- error: has no volume named scratch
  - name: no container
    server: rejects
    podSpec: |
      containers: []  # <- error: the pod has no container
  - name: a port name twice
    server: rejects
    container: |
      ports:
        - {name: dns, containerPort: 53}
        - {name: dns, containerPort: 53, protocol: UDP}  # <- error: the port name dns must be unique
  - name: a path twice
    server: rejects
    podSpec: |
      volumes: [{name: a, emptyDir: {}}, {name: b, emptyDir: {}}]
    container: |
      volumeMounts:
        - {name: a, mountPath: /tmp}
        - {name: b, mountPath: /tmp}  # <- error: the mountPath /tmp must be unique
  - name: a long port name
    server: rejects
    container: |
      ports: [{name: prometheus-metrics, containerPort: 9100}]  # <- error: no more than 15 characters
  - name: a Job with the default policy
    server: rejects
    manifest: |
      apiVersion: batch/v1
      kind: Job
      metadata: {name: import}
      spec:
        template:
          spec:  # <- error: the default is Always
            containers: [{name: app, image: "example.com/app:1.0"}]
  - name: a Deployment with a Job's policy
    server: rejects
    podSpec: |
      restartPolicy: OnFailure  # <- error: restartPolicy must be Always
  - name: a value and a source
    server: rejects
    container: |
      env:
        - {name: IP, value: 0.0.0.0, valueFrom: {fieldRef: {fieldPath: status.podIP}}}  # <- error: valueFrom may not
