id: service-link-env-collision
summary: A Service's link puts a URL into a variable that the container reads as a port number
target: container
data:
  # By the last segment of the repository. Most read the variable in an entry script, which `command` may skip.
  knownReaders:
    cp-kafka: {variable: KAFKA_PORT}
    cp-schema-registry: {variable: SCHEMA_REGISTRY_PORT}
    cp-kafka-rest: {variable: KAFKA_REST_PORT}
    kibana: {variable: SERVER_PORT}
    paperless-ngx: {variable: PAPERLESS_PORT}
    redis-commander: {variable: REDIS_PORT}
    vllm-openai: {variable: VLLM_PORT, withAnyCommand: true}
each:
  variable: "linksOn ? (referredTo + readByImage + besideHost).distinct() : []"
let:
  referredTo: >-
    variableReferences.map(reference, reference.variables).flatten()
    .filter(name, name.endsWith('_PORT') && !commandLineHolds(name + '='))
  # Not image(), whose unknown name for a placeholder would silence the other arms too.
  imageName: last(container.?image.orValue('').split('/')).split('@')[0].split(':')[0]
  readByImage: >-
    [?knownReaders[?imageName]]
    .filter(reader, has(reader.withAnyCommand) || size(container.?command.orValue([])) == 0)
    .map(reader, reader.variable)
  hostEntries: container.?env.orValue([]).filter(e, e.?name.orValue('').endsWith('_HOST'))
  besideHost: hostEntries.map(e, e.name.substring(0, size(e.name) - 4) + 'PORT')
  collides: "!hasEnvEntry(container, variable) && isLinkUrl(variable) && !mayDefine(variable)"
  service: servicesBehind(variable)[0]
  url: "'tcp://<cluster IP>:' + string(service.?spec.?ports[?0].?port.orValue('<port>'))"
labels:
  - {at: service.metadata.name, text: "its link sets {{ variable }}"}
objectsTo: variable
help: define {{ variable }} in env, rename the Service, or {{ linksOffAdvice }}
fix:
  - when: has(podSpec.enableServiceLinks)
    refuse: the pod spec states that it wants service links
  - when: size(linkVariablesRead) > 0
    refuse: the pod reads {{ linkVariablesRead }}, which a service link sets
  - when: variable == 'KUBERNETES_PORT'
    refuse: KUBERNETES_PORT is set even with links off
  - set: podSpec.enableServiceLinks
    value: "false"
    risk: a program that reads a link variable, such as DB_SERVICE_HOST, no longer finds it
arms:
  - when: variable in referredTo && collides
    severity: warning
    at: variableReferences.filter(reference, variable in reference.variables)[0].place
    message: Service {{ nameOf(service) }} sets {{ variable }} to {{ url }}, so this expands to a URL, not a port number
    label: reads {{ variable }}
    help: define {{ variable }} in env; turning links off alone would leave it unset
    fix:
      - refuse: with links off {{ variable }} would be unset, so it needs a value of your choice
  - when: variable in readByImage && !(variable in referredTo) && collides
    severity: warning
    at: container.image
    message: >-
      Service {{ nameOf(service) }} sets {{ variable }} to {{ url }}, which {{ imageName }} is known to take for its
      own setting and fail on at start
    label: reads {{ variable }}
  - when: "!(variable in readByImage) && !(variable in referredTo) && collides"
    severity: info
    at: hostEntries[besideHost.indexOf(variable)]
    message: >-
      Service {{ nameOf(service) }} sets {{ variable }} to {{ url }}, so a program that counts on a default port gets
      a URL instead
    label: "{{ variable }} is not set beside it"

note:
  title: Environment variables added for every Service
  fieldNotes:
    - heading: Service 公開時に自動で追加される環境変数
      date: 2025-01-17
  url: https://github.com/kubernetes/kubernetes/issues/59552
  what: >-
    A program reads REDIS_PORT, finds tcp://10.0.0.11:6379 where it wants a number, and most often crashes as it starts.
    The first rollout may well succeed, because only containers that start after the Service exists get the variable.
    The failure then comes with some later restart.
  why: >-
    Unless enableServiceLinks is false, the kubelet sets NAME_PORT to a URL for each Service of the namespace that has
    a cluster IP, whether or not it selects the pod. The container's own env and envFrom take precedence. The rule warns
    where the manifest refers to the variable or the image is known to read it. A NAME_HOST entry with no NAME_PORT
    beside it is only a hint, and gives an info.
  versions: >-
    All. Observed on a 1.34 node: a shell's default for REDIS_PORT gave way to the URL, and an entry in env won over
    it. It is unconfirmed whether the newest release of each listed image still fails.
  fix: >-
    Define the variable yourself, rename the Service, or turn links off. If the manifest itself refers to the variable,
    it needs a definition in any case.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/59552
    - https://github.com/uselagoon/lagoon/issues/1254
    - https://github.com/spring-attic/spring-cloud-dataflow/pull/3548
    - https://github.com/confluentinc/schema-registry/issues/689
    - https://github.com/confluentinc/cp-docker-images/issues/286
    - https://github.com/elastic/cloud-on-k8s/issues/1987
    - https://github.com/paperless-ngx/paperless-ngx/issues/264
    - https://github.com/joeferner/redis-commander/issues/267
    - https://github.com/vllm-project/vllm/issues/34199

examples:
  - name: the shell's default is never used
    container: |
      command:
        - sh
        - -c
        - redis-cli -h redis -p ${REDIS_PORT:-6379} ping  # <- warning: sets REDIS_PORT to tcp://<cluster IP>:6379
    manifest: &redis |
      apiVersion: v1
      kind: Service
      metadata: {name: redis}
      spec:
        ports: [{port: 6379}]
  - name: the container's own entry wins
    container: |
      command:
        - sh
        - -c
        - redis-cli -h redis -p ${REDIS_PORT:-6379} ping
      env:
        - {name: REDIS_PORT, value: "6379"}
    manifest: *redis
  - name: an image that reads the variable, reported once
    container: |
      image: ghcr.io/joeferner/redis-commander:0.9.0  # <- warning: redis-commander is known to take
      env:
        - {name: REDIS_HOST, value: redis}
    manifest: *redis
  - name: a host with no port, and a ConfigMap that does not give one
    container: |
      env:
        - {name: REDIS_HOST, value: redis}  # <- info: counts on a default port
      envFrom:
        - configMapRef: {name: settings}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: redis}
      spec:
        ports: [{port: 6379}]
      ---
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {PORT: "8080"}
  - name: a Secret that is not in the input may define it
    container: |
      args: [--port=$(REDIS_PORT)]
      envFrom:
        - {prefix: REDIS_, secretRef: {name: elsewhere}}
    manifest: *redis
  - name: a shared name, a numeric variable and an escaped reference
    container: |
      image: redis:7.4
      args: [--port=$(REDIS_SERVICE_PORT), $$(REDIS_PORT)]
    manifest: *redis
  - name: links are off
    podSpec: |
      enableServiceLinks: false
    container: |
      image: ghcr.io/joeferner/redis-commander:0.9.0
    manifest: *redis
  - name: a headless Service has no link
    container: |
      args: [--port=$(REDIS_PORT)]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: redis}
      spec:
        clusterIP: None
        ports: [{port: 6379}]
  - name: a patch does not show whether the Service is headless
    server: skip
    container: |
      args: [--port=$(REDIS_PORT)]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: redis}
      spec: {$patch: merge, publishNotReadyAddresses: true}
