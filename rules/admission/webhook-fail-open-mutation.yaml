id: webhook-fail-open-mutation
summary: Pods start unchanged while a fail-open mutating webhook is down
severity: info
target: object
kinds: [MutatingWebhookConfiguration]
each:
  webhook: object.?webhooks
let:
  defaultPolicy: "object.apiVersion.endsWith('/v1beta1') ? 'Ignore' : 'Fail'"
when: >-
  webhook.?failurePolicy.orValue(defaultPolicy) == 'Ignore'
  && webhook.?rules.orValue([]).exists(rule, matchesCreation(rule, '', 'pods'))
at: [webhook.failurePolicy, webhook.name]
objectsTo: webhook.?name.orValue('')
message: a pod created while webhook {{ webhook.?name.orValue('') }} is down runs without its changes for good
help: >-
  use Fail with a selector that leaves out kube-system and the webhook's own pods, or check the result with a
  validating policy

note:
  title: In-flight requests to webhook terminated abruptly on pod shutdown
  fieldNotes:
    - heading: In-Flight Requests to Webhook Terminated Abruptly on Pod Shutdown
      date: 2025-07-11
  url: https://github.com/aws/amazon-eks-pod-identity-webhook/issues/271
  what: >-
    Now and then a pod lacks what the webhook injects, and nothing reports it. With the EKS pod identity webhook, such
    pods had no credentials.
  why: >-
    With failurePolicy Ignore, the server admits the pod as it is when the call fails, even during a short restart of
    the webhook. A pod is created only once, so it is never fixed.
  versions: All. The default is Fail in admissionregistration.k8s.io/v1, and Ignore in v1beta1.
  fix: >-
    Use Fail, but only with a selector that leaves out kube-system and the webhook's own pods: without one, an outage of
    the webhook can lock the cluster. Or keep Ignore and refuse unchanged pods with a validating policy.
  sources:
    - https://github.com/aws/amazon-eks-pod-identity-webhook/issues/271

examples:
  - name: an injector that fails open
    manifest: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: injector}
      webhooks:
        - name: inject.example.com
          failurePolicy: Ignore  # <- info: while webhook inject.example.com is down
          rules:
            - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
          clientConfig: {service: {namespace: injector, name: injector}}
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: it fails closed where pods need it
    manifest: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: injector}
      webhooks:
        - name: inject.example.com
          failurePolicy: Fail
          namespaceSelector:
            matchExpressions:
              - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system, injector]}
          rules:
            - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
          clientConfig: {service: {namespace: injector, name: injector}}
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: v1beta1 fails open by default
    kubeVersion: "1.21"
    manifest: |
      apiVersion: admissionregistration.k8s.io/v1beta1
      kind: MutatingWebhookConfiguration
      metadata: {name: injector}
      webhooks:
        - name: inject.example.com  # <- info: runs without its changes
          rules:
            - {operations: ["*"], apiGroups: ["*"], apiVersions: ["*"], resources: ["*/*"]}
          clientConfig: {service: {namespace: injector, name: injector}}
  - name: no rule sees a new pod
    manifest: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: labeller}
      webhooks:
        - name: label.example.com
          failurePolicy: Ignore
          rules:
            - {operations: [UPDATE], apiGroups: [""], apiVersions: [v1], resources: [pods]}
            - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [pods/binding]}
            - {operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: ["*"], scope: Cluster}
          clientConfig: {service: {namespace: labeller, name: labeller}}
          admissionReviewVersions: [v1]
          sideEffects: None
