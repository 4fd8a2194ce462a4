id: webhook-unreachable
summary: A fail-closed webhook cannot be called, so the requests that it matches are refused
severity: error
target: object
kinds: [ValidatingWebhookConfiguration, MutatingWebhookConfiguration]
each:
  webhook: object.?webhooks
let:
  ref: webhook.?clientConfig.?service.orValue({})
  home: ref.?namespace.orValue('')
  hasService: has(ref.name) && home != ''
  services: named('Service', ref.name, home)
  port: ref.?port.orValue(443)
when: _failsClosed(webhook) && size(_unpatched(_configurationsOfThisName)) > 0 && !isUnbuilt(object)
arms:
  - when: hasService && complete('Service', home) && size(services) == 0 && _covered(home) && !_hasOperator(home)
    at: ref.name
    objectsTo: home + '/' + ref.name
    message: there is no Service {{ home }}/{{ ref.name }}, so every request that this webhook matches is refused
    help: correct the name or namespace, or delete this configuration if its program was uninstalled

  - when: >-
      hasService && _unpatched(services).exists(service, !_isExternalName(service)
      && !_servicePorts(service).exists(p, p.?port.orValue(0) == port))
    at: [ref.port, ref.name]
    objectsTo: home + '/' + ref.name + ':' + string(port)
    message: >-
      Service {{ ref.name }} has no port {{ port }}{{ has(ref.port) ? '' : ' (the default)' }}, so every request that
      this webhook matches is refused
    labels:
      - {at: "services[0].spec.ports", text: the Service's ports}
    help: set clientConfig.service.port to a port of the Service, not to its targetPort

  - let:
      expiries: certificateExpiries(webhook.?clientConfig.?caBundle.orValue(''))
      updatable: >-
        ['ValidatingWebhookConfiguration', 'MutatingWebhookConfiguration'].filter(kind,
        everywhere('ClusterRole').exists(role, role.?rules.orValue([]).exists(rule,
        ['update', 'patch'].exists(verb, grants(rule, verb, 'admissionregistration.k8s.io', kind.lowerAscii() + 's')))))
      mayBeReplaced: >-
        object.?metadata.?annotations.orValue({}).exists(key, key.contains('inject')) || object.kind in updatable
    when: size(expiries) > 0 && expiries.all(expiry, _isOlderThan(expiry, '0s')) && (stored || !mayBeReplaced)
    at: webhook.clientConfig.caBundle
    objectsTo: webhook.?name.orValue('')
    message: >-
      the CA certificate expired on {{ expiries.max().substring(0, 10) }}, so every request that this webhook matches is
      refused{{ stored ? '' : ', assuming that nothing replaces the bundle in the cluster' }}
    help: renew the CA and the webhook's certificate, and have a tool such as cert-manager keep caBundle current

note:
  title: A webhook that cannot be reached
  url: https://github.com/open-policy-agent/gatekeeper/issues/747
  what: >-
    Writes that seem unrelated fail with "failed calling webhook", and then "service not found", a missing service port
    or "x509: certificate has expired". Often an uninstall left the configuration behind, or a certificate that was
    made at install time has run out.
  why: >-
    With failurePolicy Fail, the default, a request is refused when the webhook cannot be called, and nothing checks a
    configuration against its Service. A missing Service is reported only with --complete or on a cluster. An expired
    bundle in a file is not reported if an annotation asks for injection, or if a ClusterRole may update the
    configuration. This rule reads the clock.
  versions: All.
  fix: Delete the leftover configuration, correct the Service's name or port, or renew the certificate.
  sources:
    - https://github.com/open-policy-agent/gatekeeper/issues/747
    - https://github.com/open-policy-agent/gatekeeper/issues/1775

examples:
  - name: the pod's port in place of the Service's
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: guard, namespace: policy}
      spec: {ports: [{port: 443, targetPort: 9443}]}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
        - name: guard.example.com
          clientConfig:
            service: {namespace: policy, name: guard, port: 9443}  # <- error: Service guard has no port 9443
          rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets]}]
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: the Service's port, which is the default
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: guard, namespace: policy}
      spec: {ports: [{port: 443, targetPort: 9443}]}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
        - name: guard.example.com
          clientConfig:
            service: {namespace: policy, name: guard}
          rules: [{operations: [CREATE], apiGroups: [example.com], apiVersions: [v1], resources: [widgets]}]
          admissionReviewVersions: [v1]
          sideEffects: None
  - name: a Service that is gone, and a certificate that has expired
    complete: true
    server: skip
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: policy}
      ---
      apiVersion: admissionregistration.k8s.io/v1
      kind: MutatingWebhookConfiguration
      metadata: {name: guard}
      webhooks:
        - name: gone.example.com
          clientConfig: {service: {namespace: policy, name: guard}}  # <- error: there is no Service policy/guard
          rules: &rules [{operations: [CREATE], apiGroups: [""], apiVersions: [v1], resources: [configmaps]}]
        - {name: elsewhere.example.com, clientConfig: {service: {namespace: other, name: guard}}, rules: *rules}
        - {name: open.example.com, failurePolicy: Ignore, clientConfig: {service: {namespace: policy, name: a}}, rules: *rules}
        - name: expired.example.com
          rules: *rules
          clientConfig:
            url: https://guard.example.com
            caBundle: LS0tLS1CRUdJTiBDRVJUSUZJQ0FURS0tLS0tCk1JSUJFVENCdDZBREFnRUNBZ0VITUFvR0NDcUdTTTQ5QkFNQ01CSXhFREFPQmdOVkJBTU1CM1JsYzNRdFkyRXcKSGhjTk1URXdNVEF4TURBd01EQXdXaGNOTVRZd01UQXhNREF3TURBd1dqQVNNUkF3RGdZRFZRUUREQWQwWlhOMApMV05oTUZrd0V3WUhLb1pJemowQ0FRWUlLb1pJemowREFRY0RRZ0FFR1N5OE1MNUhhTEU3SFRySTBKQ01Ra0lECnduUkJBbnBtVmNZTnk0SHpsbm5QSXkwcWQrVnFBS0t2VUd2MlBZKzV1R2NWNzQ5SnhEVk9GY2ZXYW1TTEtUQUsKQmdncWhrak9QUVFEQWdOSkFEQkdBaUVBMENyRG5EVTgvVnE5N3Y5Q0FVSWdxSzVyQ0VINDJad1VGUkV6MHljOQpJVmtDSVFDMDhlbmtIeWFUTFV4eEcyT2dkT1B0WENUZjVwZlJLVnRPeWltRDJEa0pWZz09Ci0tLS0tRU5EIENFUlRJRklDQVRFLS0tLS0K  # <- error: expired on 2016-01-01
