id: service-link-env-stale
summary: A container finds a Service through a link variable, which is set once and only if the Service came first
severity: info
target: container
each:
  reference: "linksOn ? variableReferences : []"
let:
  linked: _linkVariablesIn(reference)
when: size(linked) > 0
at: reference.place
message: >-
  a link sets {{ linked }} only if the Service exists before the container starts, and never follows the Service
  afterwards
label: read once, at the start
objectsTo: linked
help: write the Service's DNS name and port instead

note:
  title: Environment variables added for every Service
  fieldNotes:
    - heading: Service 公開時に自動で追加される環境変数
      date: 2025-01-17
  url: https://github.com/kubernetes/kubernetes/issues/129077
  what: >-
    On a first install the pod may start before its Service exists, and the program then gets no address. If the
    Service is deleted and created again, the program goes on dialling the old address until its container restarts.
  why: >-
    The kubelet works out the link variables when it starts a container, from the Services that it knows at that
    moment. Nothing makes it wait for a Service, and a running process's environment cannot be updated.
  versions: >-
    All. Observed on a 1.34 node: after its Service was created again, a container kept the old address, while the
    DNS name led to the new one.
  fix: Name the Service and its port directly, as in db:5432. Then set enableServiceLinks to false.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/129077
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/envvars/envvars.go

examples:
  - name: the address comes from a link
    container: |
      args:
        - --db=$(DB_SERVICE_HOST):$(DB_SERVICE_PORT)  # <- info: sets DB_SERVICE_HOST, DB_SERVICE_PORT only if
  - name: the DNS name
    container: |
      args:
        - --db=db:5432
  - name: in a shell and in an env value
    container: |
      command: [sh, -c, nc -z $DB_PORT_5432_TCP_ADDR 5432]  # <- info: DB_PORT_5432_TCP_ADDR
      env:
        - {name: CACHE, value: $(CACHE_SERVICE_HOST)}  # <- info: CACHE_SERVICE_HOST
  - name: the API server's variables, and one that the container defines
    container: |
      args: [$(KUBERNETES_SERVICE_HOST), $(DB_SERVICE_HOST)]
      env:
        - {name: DB_SERVICE_HOST, value: db}
  - name: with links off it is service-link-env-reliance's
    podSpec: |
      enableServiceLinks: false
    container: |
      args: [--db=$(DB_SERVICE_HOST)]
