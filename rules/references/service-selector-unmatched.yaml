id: service-selector-unmatched
summary: A Service selects no pods
severity:
  info: mayBeAddedAtRunTime
  warning: otherwise
target: object
kinds: [Service]
let:
  selector: object.?spec.?selector.orValue({})
  selectsPods: size(selector) > 0 && object.spec.?type.orValue('') != 'ExternalName'
  nearMiss: nearlySelectedBy(selector)
  absentKeys: "size(nearMiss) == 0 ? [] : selector.filter(key, !(key in podLabels(nearMiss[0])))"
  # Vault and Patroni label their leader. A selector of one label is no near miss of anything.
  mayBeAddedAtRunTime: >-
    size(selector) > 1 && size(absentKeys) > 0
    && selector.all(key, key in absentKeys || podLabels(nearMiss[0])[key] == selector[key])
when: complete('workload') && selectsPods && !hasOwner && size(selectedBy(selector)) == 0 && !operatorNamespace
at: object.spec.selector
message: >-
  no pod has the labels {{ labelPairs(selector) }}, so the Service has no endpoints{{ mayBeAddedAtRunTime
  ? ', unless the program adds ' + absentKeys.join(', ') + ' at run time' : ' and refuses its clients' }}
labels:
  - when: size(nearMiss) > 0
    at: podLabels(nearMiss[0])
    text: the pods of {{ nearMiss[0].kind }} {{ nameOf(nearMiss[0]) }} differ in one label
help: >-
  {{ mayBeAddedAtRunTime ? 'check that the running pods get that label; if nothing adds it, put it in the pod template'
  : 'make the selector agree with the labels of the pod template' }}

note:
  title: A Service that selects nothing
  url: https://kubernetes.io/docs/concepts/services-networking/service/
  what: The Service applies cleanly and gets an address, but every connection to it is refused.
  why: >-
    Nothing checks that a selector matches. It is compared with the labels of the pods, so labels on a Deployment's own
    metadata do not count. The rule needs --complete or a cluster, and keeps quiet beside a custom resource whose
    operator may make the pods. Files cannot show a label that a program puts on its own pod, such as a leader's, so
    the finding is an info if a workload has all the labels but for a key that it lacks altogether.
  versions: All.
  fix: Correct the selector, or the labels of the pod template.
  sources:
    - https://kubernetes.io/docs/concepts/services-networking/service/

examples:
  - name: a typo
    complete: true
    container: &app |
      ports: [{containerPort: 80}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: exmaple}  # <- warning: no pod has the labels app=exmaple
        ports: [{port: 80}]
  - name: the pods' label
    complete: true
    container: *app
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: example}
        ports: [{port: 80}]
  - name: the program may label its leader
    complete: true
    container: *app
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: leader}
      spec:
        selector: {app: example, active: "true"}  # <- info: unless the program adds active at run time
        ports: [{port: 80}]
  - name: the pods may be in other files
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]
  - name: a label that a controller adds, and an ExternalName Service
    complete: true
    container: *app
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: canary}
      spec:
        selector: {app: example, pod-template-hash: 5d59d67564}
        ports: [{port: 80}]
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: db}
      spec:
        type: ExternalName
        externalName: db.example.com
        selector: {app: db}
  - name: an operator makes the pods
    complete: true
    server: skip
    manifest: |
      apiVersion: monitoring.coreos.com/v1
      kind: Prometheus
      metadata: {name: main}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: prometheus}
      spec:
        selector: {prometheus: main}
        ports: [{port: 9090}]
  - name: a ServiceMonitor makes none
    complete: true
    server: skip
    manifest: |
      apiVersion: monitoring.coreos.com/v1
      kind: ServiceMonitor
      metadata: {name: web}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}  # <- warning: has no endpoints
        ports: [{port: 80}]
