id: service-links-many
summary: Hundreds of Services make the containers' environment too large
severity:
  warning: linked >= 1000
  info: otherwise
target: podSpec
let:
  linked: size(inNamespace('Service').filter(service, isLinkedService(service)))
when: linksOn && linked >= 300
at: podSpec.enableServiceLinks
objectsTo: "[]"
message: >-
  {{ linked }} Services put thousands of variables into each container, which can slow its start or make a program fail
  with "argument list too long"
label: service links are on
help: "{{ linksOffAdvice }}"
fix:
  - when: has(podSpec.enableServiceLinks)
    refuse: the pod spec states that it wants service links
  - when: size(linkVariablesRead) > 0
    refuse: the pod reads {{ linkVariablesRead }}, which a service link sets
  - set: podSpec.enableServiceLinks
    value: "false"
    risk: a program that reads a link variable, such as DB_SERVICE_HOST, no longer finds it

note:
  title: Environment variables added for every Service
  fieldNotes:
    - heading: Service 公開時に自動で追加される環境変数
      date: 2025-01-17
  url: https://github.com/kubernetes/kubernetes/issues/92615
  what: >-
    As a namespace gains Services, its containers start slowly and then fail with "argument list too long". In a
    public report, an nginx entry script broke at about 375 Services. The figures here are not from the field note.
  why: >-
    Each Service with a cluster IP adds at least seven variables to every container of its namespace, and a process can
    be handed only so much environment. This is an info from 300 such Services, and a warning from 1,000. Headless and
    ExternalName Services add nothing and are not counted.
  versions: >-
    All. Observed on a 1.34 node: containers started in 0.6, 1.2 and 3.1 seconds with 300, 1,000 and 2,000 Services,
    and did not start with 5,000.
  fix: Set enableServiceLinks to false, and reach Services by their DNS names.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/92615
    - https://github.com/kubernetes/kubernetes/issues/84539
    - https://github.com/DependencyTrack/helm-charts/pull/240
    - https://github.com/kubevirt/containerized-data-importer/issues/4059

examples:
  - name: 300 Services in the namespace
    server: skip
    podSpec: |
      enableServiceLinks: true  # <- info: 300 Services
    repeat:
      count: 300
      manifest: &service |
        apiVersion: v1
        kind: Service
        metadata:
          name: shop-{n}
        spec:
          ports: [{port: 80}]
  - name: links are on by default
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop}
      spec:  # <- info: 300 Services
        containers: [{name: app, image: example.com/shop:1}]
    repeat: {count: 300, manifest: *service}
  - name: links are off
    server: skip
    podSpec: |
      enableServiceLinks: false
    repeat: {count: 300, manifest: *service}
  - name: 1,000 Services
    server: skip
    podSpec: |
      enableServiceLinks: true  # <- warning: 1000 Services
    repeat: {count: 1000, manifest: *service}
  - name: a headless Service does not count
    server: skip
    container: |
      name: app
    repeat: {count: 299, manifest: *service}
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: db}
      spec: {clusterIP: None}
