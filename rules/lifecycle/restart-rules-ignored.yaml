id: restart-rules-ignored
summary: A container's own restart policy or rules are dropped or rejected
severity: error
target: container
needs: [kubeVersion]
once: true
let:
  restartRules: container.?restartPolicyRules.orValue([])
  needsGate: size(restartRules) > 0 || has(container.restartPolicy) && !sidecar
  field: "size(restartRules) > 0 ? 'restartPolicyRules' : 'restartPolicy'"
  plainRestarts: restartRules.filter(rule, rule.?action.orValue('') == 'Restart')
at: container[field]
objectsTo: field
arms:
  - when: kubeVersion.below('1.34') && needsGate && !stored
    message: Kubernetes {{ kubeVersion.release() }} rejects {{ field }} on this container
    label: needs Kubernetes 1.35
    help: remove it and use the pod's restartPolicy, or upgrade to 1.35
  - when: kubeVersion.below('1.35') && needsGate && !stored
    severity: warning
    message: >-
      by default Kubernetes 1.34 drops {{ field }} without a warning, so the container is not restarted as written
    label: needs Kubernetes 1.35
    help: remove it and use the pod's restartPolicy, or upgrade to 1.35
  - when: sidecar && size(plainRestarts) > 0
    at: plainRestarts[0].action
    message: the API server rejects a pod whose sidecar has a rule with the action Restart
    label: a sidecar always restarts
    help: remove the rule
  - when: size(restartRules) > 0 && !has(container.restartPolicy)
    message: the API server rejects a pod whose container has restartPolicyRules but no restartPolicy of its own
    label: needs a restartPolicy beside it
    help: "add `restartPolicy: Never` to the container"

note:
  title: "KEP-5307: container restart rules"
  fieldNotes:
    - heading: "KEP-5307: Container restart rules to customize the pod restart policy"
      date: 2025-06-15
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/5307-container-restart-policy
  what: >-
    On 1.34 the manifest applies, but the container follows the pod's restartPolicy and not its own. Older servers
    reject the fields. Newer ones reject two ways of using them.
  why: >-
    Apart from the `Always` that makes a sidecar, a container's restartPolicy and restartPolicyRules need the
    ContainerRestartRules gate. With the gate on, rules are exceptions to a restartPolicy that the container must state,
    and a sidecar may not have a Restart rule. The field note follows an early draft, in which such a rule was ignored.
    A sidecar's RestartAllContainers rules (KEP-5532) are not reported.
  versions: The gate came with 1.34 and is on by default from 1.35.
  fix: >-
    Upgrade to 1.35. Then give each container with rules a restartPolicy, usually Never, and take Restart rules off
    sidecars.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/5307-container-restart-policy

examples:
  - name: the gate is off
    kubeVersion: "1.34"
    container: |
      restartPolicy: Never
      restartPolicyRules:  # <- warning: 1.34 drops restartPolicyRules
        - action: Restart
          exitCodes: {operator: In, values: [42]}
  - name: on by default
    kubeVersion: "1.35"
    container: |
      restartPolicy: Never
      restartPolicyRules:
        - action: Restart
          exitCodes: {operator: In, values: [42]}
  - name: older servers allow only a sidecar's Always
    kubeVersion: "1.33"
    server: rejects
    podSpec: |
      initContainers:
        - {name: proxy, image: example.com/proxy:1.0, restartPolicy: Always}
        - {name: setup, image: example.com/setup:1.0, restartPolicy: Never}  # <- error: 1.33 rejects restartPolicy
    container: |
      restartPolicy: Always  # <- error: 1.33 rejects restartPolicy
  - name: a sidecar with a Restart rule
    kubeVersion: "1.35"
    server: rejects
    podSpec: |
      initContainers:
        - name: proxy
          image: example.com/proxy:1.0
          restartPolicy: Always
          restartPolicyRules:
            - action: Restart  # <- error: whose sidecar has a rule
              exitCodes: {operator: In, values: [42]}
  - name: rules with no policy
    kubeVersion: "1.35"
    server: rejects
    container: |
      restartPolicyRules:  # <- error: no restartPolicy of its own
        - action: Restart
          exitCodes: {operator: In, values: [42]}
  - name: a sidecar may restart the whole pod
    kubeVersion: "1.36"
    podSpec: |
      initContainers:
        - name: watcher
          image: example.com/watcher:1.0
          restartPolicy: Always
          restartPolicyRules:
            - action: RestartAllContainers
              exitCodes: {operator: In, values: [42]}
