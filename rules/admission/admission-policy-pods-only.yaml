id: admission-policy-pods-only
summary: An admission policy checks pods but not the workloads that make them
severity: info
target: object
kinds: [ValidatingAdmissionPolicy]
let:
  rules: object.?spec.?matchConstraints.?resourceRules.orValue([])
  podRules: rules.filter(rule, matchesCreation(rule, '', 'pods'))
  matchesWorkloads: >-
    rules.exists(rule,
    ['deployments', 'statefulsets', 'daemonsets'].exists(resource, matchesCreation(rule, 'apps', resource))
    || ['jobs', 'cronjobs'].exists(resource, matchesCreation(rule, 'batch', resource)))
when: size(podRules) > 0 && !matchesWorkloads
at: podRules[0].resources
objectsTo: "[]"
message: a Deployment that breaks policy {{ nameOf(object) }} is accepted, and only its pods are checked later
help: keep this rule, match the workload kinds too, and test their pod templates

note:
  title: Admission policies for pods must repeat themselves for each workload kind
  fieldNotes:
    - heading: Kubernetes の VAP で Pod に対するルールを書くときに
      date: 2025-02-02
      otherSubject: true
  url: https://kubernetes.io/docs/reference/access-authn-authz/validating-admission-policy/
  what: >-
    kubectl apply succeeds, and then the rollout makes no pods. Only an event names the policy. If the policy merely
    warns, no person sees the warning at all.
  why: >-
    Pods are created by controllers, so it is a controller that gets the policy's answer. The author of a Deployment or
    Job hears of it only if the policy matches that kind too.
  versions: All that have ValidatingAdmissionPolicy.
  fix: >-
    Also match the workload kinds, and test spec.template.spec (for a CronJob, spec.jobTemplate.spec.template.spec).
    Keep the rule for pods.
  sources:
    - https://kubernetes.io/docs/reference/access-authn-authz/validating-admission-policy/

examples:
  - name: pods only
    manifest: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: no-host-network}
      spec:
        matchConstraints:
          resourceRules:
            - operations: [CREATE]
              apiGroups: [""]
              apiVersions: [v1]
              resources: [pods]  # <- info: a Deployment that breaks policy no-host-network is accepted
        validations:
          - expression: "!object.spec.?hostNetwork.orValue(false)"
  - name: workloads too
    manifest: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: no-host-network}
      spec:
        matchConstraints:
          resourceRules:
            - operations: [CREATE, UPDATE]
              apiGroups: ["", apps]
              apiVersions: [v1]
              resources: [pods, deployments, statefulsets, daemonsets]
        variables:
          - name: pod
            expression: "object.kind == 'Pod' ? object.spec : object.spec.template.spec"
        validations:
          - expression: "!variables.pod.?hostNetwork.orValue(false)"
  - name: a policy on exec
    manifest: |
      apiVersion: admissionregistration.k8s.io/v1
      kind: ValidatingAdmissionPolicy
      metadata: {name: no-exec}
      spec:
        matchConstraints:
          resourceRules:
            - {operations: [CONNECT], apiGroups: [""], apiVersions: [v1], resources: [pods/exec]}
        validations:
          - expression: "false"
