id: service-link-env-reliance
summary: A container refers to a service link variable, but links are off
severity: warning
target: container
each:
  reference: "linksOn ? [] : variableReferences"
let:
  unset: _linkVariablesIn(reference)
when: size(unset) > 0
at: reference.place
objectsTo: unset
message: with service links off nothing sets {{ unset }}, so the program is not told where the Service is
label: stays literal text, or is empty in a shell
labels:
  - {at: podSpec.enableServiceLinks, text: links are off}
help: write the Service's DNS name and port instead

note:
  title: Environment variables added for every Service
  fieldNotes:
    - heading: Service 公開時に自動で追加される環境変数
      date: 2025-01-17
  url: https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/envvars/envvars.go
  what: >-
    The program is handed the text $(DB_SERVICE_HOST) itself, or an empty string where a shell expands the variable,
    and tries to connect to that.
  why: >-
    Variables such as DB_SERVICE_HOST and DB_PORT_5432_TCP_ADDR come from service links. Turning links off, as the field
    note and service-links-enabled advise, takes them away, and the kubelet leaves a reference that it cannot resolve
    as it is. Only the KUBERNETES_* set remains.
  versions: "All. Observed on a 1.34 node: the program was handed the reference itself."
  fix: Name the Service and its port directly, as in db:5432. That also works if the Service is created after the pod.
  sources:
    - https://github.com/kubernetes/kubernetes/blob/master/pkg/kubelet/envvars/envvars.go

examples:
  - name: a reference that outlived the links
    podSpec: &linksOff |
      enableServiceLinks: false
    container: |
      args:
        - --db=$(DB_SERVICE_HOST):$(DB_SERVICE_PORT)  # <- warning: nothing sets DB_SERVICE_HOST, DB_SERVICE_PORT
  - name: the DNS name
    podSpec: *linksOff
    container: |
      args:
        - --db=db:5432
  - name: in a shell and in an env value
    podSpec: *linksOff
    container: |
      command: [sh, -c, nc -z db $DB_PORT_5432_TCP_PORT]  # <- warning: DB_PORT_5432_TCP_PORT
      env:
        - {name: CACHE, value: $(CACHE_SERVICE_HOST)}  # <- warning: CACHE_SERVICE_HOST
  - name: variables that are set, or have a default
    podSpec: *linksOff
    container: |
      command: [sh, -c, "A_SERVICE_HOST=a; run $A_SERVICE_HOST ${B_SERVICE_HOST:-b} $C_SERVICE_HOST"]
      args: [$(KUBERNETES_SERVICE_HOST)]
      env:
        - {name: C_SERVICE_HOST, value: c}
  - name: links are on
    container: |
      args: [--db=$(DB_SERVICE_HOST)]
  - name: a patch of the ConfigMap need not repeat its keys
    server: skip
    podSpec: *linksOff
    container: |
      args: [--db=$(DB_SERVICE_HOST)]
      envFrom:
        - configMapRef: {name: settings}
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: settings}
      data: {$patch: merge, LOG_LEVEL: debug}
