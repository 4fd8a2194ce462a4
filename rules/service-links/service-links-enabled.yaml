id: service-links-enabled
summary: Each Service with a cluster IP in the namespace adds environment variables to the pod's containers
severity: info
target: podSpec
when: linksOn
at: podSpec.enableServiceLinks
objectsTo: "[]"
message: >-
  each Service with a cluster IP puts seven or more variables into these containers, where they can collide with the
  program's settings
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
  url: https://github.com/kubernetes/kubernetes/issues/129077
  what: >-
    A Service named redis gives each container in its namespace REDIS_SERVICE_HOST, REDIS_SERVICE_PORT, REDIS_PORT and
    four more variables for each port. REDIS_PORT holds a URL such as tcp://10.0.0.11:6379, which surprises any program
    that has a setting of that name. Headless and ExternalName Services add nothing.
  why: >-
    The kubelet still imitates Docker's container links. It sets the variables once, when a container starts, so they
    miss a Service that is created later and keep the old address of one that is recreated. Kubernetes advises against
    using them, but has to keep them on by default. The API server writes `true` into Pods by itself, so the rule does
    not take that as a choice.
  versions: >-
    All. The field came with 1.13. Observed on a 1.34 node: seven variables for a Service with one unnamed port, and
    none with links off.
  fix: >-
    Set enableServiceLinks to false and reach Services by their DNS names. Check first that the image reads none of the
    variables; `fix` refuses if a command or a ConfigMap of the pod names one. The KUBERNETES_* set, which client
    libraries need, stays. For a whole cluster, the field notes advise one Mutating Admission Policy on Pods in place of
    an edit to each workload. This project ships one as deploy/examples/pod-defaults.yaml. It turns links off in each
    new Pod, and so breaks any program that reads them. Tell a scan of files about it in .pitfalls.yaml, with
    `podDefaults: {enableServiceLinks: false}`.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/129077
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/envvars/envvars.go

examples:
  - name: links are on by default
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop}
      spec:  # <- info: seven or more variables
        containers:
          - {name: app, image: example.com/app:1.0}
  - name: links are off
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop}
      spec:
        enableServiceLinks: false
        containers:
          - {name: app, image: example.com/app:1.0}
  - name: an explicit true, in a pod that reads a link
    podSpec: |
      enableServiceLinks: true  # <- info
    container: |
      args: [--db=$(DB_SERVICE_HOST)]
