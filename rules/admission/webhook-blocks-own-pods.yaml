id: webhook-blocks-own-pods
summary: A webhook must approve its own pods, and so cannot recover from an outage
severity: warning
target: object
kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
each:
  webhook: object.?webhooks
let:
  home: webhook.?clientConfig.?service.?namespace.orValue('')
  services: _unpatched(named('Service', webhook.clientConfig.service.?name.orValue(''), home))
  selector: "size(services) == 0 || _isExternalName(services[0]) ? {} : services[0].?spec.?selector.orValue({})"
  servers: >-
    inNamespace('workload', home).filter(w, _selects({'matchLabels': selector}, podLabels(w)) && !ownerInInput(w))
  seesItsNamespace: >-
    _expressionsOf(webhook.?namespaceSelector.orValue({})).all(e,
    _namespaceIsKnownFor(e, home) && _namespaceMeets(e, home))
when: >-
  _seesNewPods(webhook) && _failsClosed(webhook) && home != '' && size(webhook.?matchConditions.orValue([])) == 0
  && seesItsNamespace && size(selector) > 0 && size(servers) > 0
  && servers.all(w, _isLongRunning(w) && _selects(webhook.?objectSelector.orValue({}), podLabels(w)) && !_hasPatch(w))
  && size(_unpatched(_configurationsOfThisName)) > 0 && !isUnbuilt(object)
at: webhook.name
objectsTo: webhook.?name.orValue('')
message: >-
  this webhook must approve the pods of its own {{ servers[0].kind }} {{ nameOf(servers[0]) }}, so once they are all
  gone none can be created
labels:
  - {at: "podLabels(servers[0])", text: these pods serve the webhook}
help: >-
  leave out its namespace: add `{key: kubernetes.io/metadata.name, operator: NotIn, values: [{{ home }}]}` to
  namespaceSelector.matchExpressions

note:
  title: A webhook that blocks its own pods
  url: https://kubernetes.io/docs/concepts/cluster-administration/admission-webhooks-good-practices/#avoid-self-mutation
  what: >-
    All is well until a node upgrade or an outage takes the webhook's last replica. From then on every pod that it
    matches gets "failed calling webhook", and so does its own replacement. Someone must delete the configuration by
    hand to end the deadlock.
  why: >-
    With failurePolicy Fail, the default, a request is refused when the webhook cannot be called. The rule follows the
    webhook's Service to its workloads and tests both selectors against them. It is silent if the webhook has
    matchConditions, or if the answer depends on the labels of a Namespace that the scan does not have.
  versions: All.
  fix: Leave the webhook's namespace out in namespaceSelector, or its pods in objectSelector.
  sources:
    - https://kubernetes.io/docs/concepts/cluster-administration/admission-webhooks-good-practices/#avoid-self-mutation
    - https://book.kubebuilder.io/reference/webhook-bootstrap-problem.html

examples:
  - name: it sees every new pod
    container: &server |
      ports: [{containerPort: 9443}]
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: guard}
      spec: {selector: {app: example}, ports: [{port: 443, targetPort: 9443}]}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
        - name: guard.example.com  # <- warning: must approve the pods of its own Deployment example
          rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
          clientConfig: {service: {namespace: policy, name: guard}}
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: its namespace is left out
    container: *server
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: guard}
      spec: {selector: {app: example}, ports: [{port: 443, targetPort: 9443}]}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
        - name: guard.example.com
          namespaceSelector:
            matchExpressions: [{key: kubernetes.io/metadata.name, operator: NotIn, values: [policy]}]
          rules: [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}]
          clientConfig: {service: {namespace: policy, name: guard}}
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: selectors against the labels of the Namespace and of the pods
    server: skip
    container: *server
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: policy, labels: {tier: system}}
      ---
      apiVersion: v1
      kind: Service
      metadata: {name: guard}
      spec: {selector: {app: example}}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
        - name: unlabelled.example.com  # <- warning: none can be created
          namespaceSelector: {matchExpressions: [{key: skip-checks, operator: DoesNotExist}]}
          rules: &all [{operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*"]}]
          clientConfig: &client {service: {namespace: policy, name: guard}}
        - {name: tenants.example.com, namespaceSelector: {matchLabels: {tier: tenant}}, rules: *all, clientConfig: *client}
        - {name: opt-in.example.com, objectSelector: {matchLabels: {inject: "on"}}, rules: *all, clientConfig: *client}
        - {name: open.example.com, failurePolicy: Ignore, rules: *all, clientConfig: *client}
