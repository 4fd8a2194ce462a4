id: statefulset-invalid-template
summary: A StatefulSet's pod template is invalid, which servers before 1.34 do not say
severity: error
target: podSpec
kinds: [StatefulSet]
each: {c: containers}
when: object.apiVersion == 'apps/v1'
arms:
  - each:
      mount: c.?volumeMounts.orValue([]) + c.?volumeDevices.orValue([])
    let:
      name: mount.?name.orValue('')
      isVolume: podSpec.?volumes.orValue([]).exists(volume, volume.?name.orValue('') == name)
      isClaim: object.spec.?volumeClaimTemplates.orValue([]).exists(claim, nameOf(claim) == name)
    when: "!isVolume && !isClaim"
    at: mount.name
    message: no pod can be created, because "{{ name }}" is neither a volume nor a claim template
    help: use a name from volumes or volumeClaimTemplates, or add the volume

  - let:
      name: c.?name.orValue('')
    when: "!name.matches('^[a-z0-9]([-a-z0-9]{0,61}[a-z0-9])?$') && !awaitsSubstitution(name)"
    at: c.name
    message: no pod can be created, because "{{ name }}" is not a valid container name
    help: use at most 63 lower-case letters, digits and dashes, with no dash at either end

  - let:
      namesakes: containers.filter(other, has(other.name) && !awaitsSubstitution(other.name) && other.name == c.name)
    when: has(c.name) && size(namesakes) > 1
    at: last(namesakes).name
    message: no pod can be created, because more than one container is named {{ c.name }}
    labels:
      - {at: "namesakes[0].name", text: the same name}
    help: give every container and init container a name of its own

  - each:
      port: c.?ports
    when: size(port.?name.orValue('')) > 15 && !awaitsSubstitution(port.name)
    at: port.name
    message: no pod can be created, because the port name {{ port.name }} is longer than 15 characters
    help: shorten the name, also in any Service or probe that uses it

note:
  title: Fix pod template spec validation missing in StatefulSet
  fieldNotes:
    - heading: fix pod template spec validation missing in sts
      date: 2025-07-07
  url: https://github.com/kubernetes/kubernetes/pull/131790
  what: The StatefulSet applies cleanly and never gets a pod. Only an event tells of the mistake.
  why: >-
    Unlike the other workload kinds, a StatefulSet did not have its pod template validated, so a mistake surfaced only
    when the controller created a pod. This rule looks for common ones in the names of mounts, containers and ports.
    It does not repeat the server's whole validation.
  versions: Up to 1.33 the StatefulSet is accepted. From 1.34 the server refuses to create it.
  fix: Correct the name.
  sources:
    - https://github.com/kubernetes/kubernetes/pull/131790
    - https://github.com/kubernetes/kubernetes/issues/81147

examples:
  - name: the mount and the claim template disagree
    server: rejects
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            containers:
              - name: db
                image: registry.example.com/db:1.0
                volumeMounts:
                  - {name: storage, mountPath: /data}  # <- error: "storage" is neither a volume nor a claim template
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - name: they agree
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            containers:
              - name: db
                image: registry.example.com/db:1.0
                volumeMounts:
                  - {name: data, mountPath: /data}
        volumeClaimTemplates:
          - metadata: {name: data}
            spec: {accessModes: [ReadWriteOnce], resources: {requests: {storage: 1Gi}}}
  - name: invalid names
    server: rejects
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            containers:
              - name: db
                image: registry.example.com/db:1.0
              - name: db_exporter  # <- error: "db_exporter" is not a valid container name
                image: registry.example.com/exporter:1.0
                ports:
                  - {name: prometheus-stats, containerPort: 9187}  # <- error: prometheus-stats is longer than 15
            initContainers:
              - name: db  # <- error: more than one container is named db
                image: registry.example.com/db:1.0
  - name: valid names
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        selector: {matchLabels: {app: db}}
        template:
          metadata: {labels: {app: db}}
          spec:
            volumes: [{name: scratch, emptyDir: {}}]
            containers:
              - name: db-exporter
                image: registry.example.com/exporter:1.0
                ports: [{name: prometheus-stat, containerPort: 9187}]
                volumeMounts: [{name: scratch, mountPath: /tmp}]
  - name: a patch need not repeat the volumes
    server: skip
    manifest: |
      apiVersion: apps/v1
      kind: StatefulSet
      metadata: {name: db}
      spec:
        template:
          spec:
            containers:
              - name: db
                volumeMounts: [{name: data, mountPath: /data}]
