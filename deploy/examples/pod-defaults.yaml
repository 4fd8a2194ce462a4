# An example Mutating Admission Policy: every new Pod gets `enableServiceLinks: false`, and ndots "2" unless it chose its
# own ndots. It works on Pods, so it also covers those of operators, and a GitOps tool sees no drift in its workloads.
# Running Pods change when they are next replaced.
#
# What it can break:
# - A program that reads a link variable, such as DB_SERVICE_HOST. The API server fills in `enableServiceLinks: true`
#   before admission, so a Pod cannot keep its links by saying so. Give it the label below.
# - On musl (Alpine), a short cluster name with two dots or more, such as kubernetes.default.svc or db-0.db.data.
#   With ndots "1", which also helps names such as github.com, service.namespace breaks there too.
# To see who is affected first: kubectl pitfalls scan -A --all --rule dns-ndots-default,service-link-env-stale
#
# It leaves alone kube-system, and a Pod or namespace with the label `kubectl-pitfalls/pod-defaults: "false"`.
#
# It needs Kubernetes 1.36. On 1.34 and 1.35, write v1beta1 for v1 in both objects, and start the API server with
#   --feature-gates=MutatingAdmissionPolicy=true --runtime-config=admissionregistration.k8s.io/v1beta1=true
#
# Tell a scan of files about it in .pitfalls.yaml:
#   podDefaults: {enableServiceLinks: false, dnsConfig: {options: [{name: ndots, value: "2"}]}}
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicy
metadata:
  name: pod-defaults
spec:
  # A Pod without these defaults is better than no Pod.
  failurePolicy: Ignore
  reinvocationPolicy: IfNeeded
  matchConstraints:
    resourceRules:
      - {apiGroups: [""], apiVersions: [v1], operations: [CREATE], resources: [pods]}
  matchConditions:
    # A static Pod runs as its file says, whatever its mirror in the API shows.
    - name: not-a-mirror-pod
      expression: "!object.metadata.?annotations[?'kubernetes.io/config.mirror'].hasValue()"
  variables:
    - name: usesClusterDns
      expression: >-
        (object.spec.dnsPolicy == 'ClusterFirstWithHostNet'
          || object.spec.dnsPolicy == 'ClusterFirst' && !object.spec.?hostNetwork.orValue(false))
        && object.spec.?os.?name.orValue('') != 'windows'
        && object.spec.?nodeSelector[?'kubernetes.io/os'].orValue('') != 'windows'
    - name: choseNdots
      expression: object.spec.?dnsConfig.?options.orValue([]).exists(option, option.name.startsWith('ndots'))
  mutations:
    - patchType: JSONPatch
      jsonPatch:
        expression: "[JSONPatch{op: 'add', path: '/spec/enableServiceLinks', value: false}]"
    # The list of options is atomic, so an apply configuration could not add to it.
    - patchType: JSONPatch
      jsonPatch:
        expression: >-
          !variables.usesClusterDns || variables.choseNdots ? [] :
          (has(object.spec.dnsConfig) ? [] : [JSONPatch{op: 'add', path: '/spec/dnsConfig', value: {}}])
          + (object.spec.?dnsConfig.?options.hasValue() ? []
            : [JSONPatch{op: 'add', path: '/spec/dnsConfig/options', value: []}])
          + [JSONPatch{op: 'add', path: '/spec/dnsConfig/options/-', value: {'name': 'ndots', 'value': '2'}}]
---
apiVersion: admissionregistration.k8s.io/v1
kind: MutatingAdmissionPolicyBinding
metadata:
  name: pod-defaults
spec:
  policyName: pod-defaults
  matchResources:
    namespaceSelector:
      matchExpressions:
        - {key: kubernetes.io/metadata.name, operator: NotIn, values: [kube-system]}
        - {key: kubectl-pitfalls/pod-defaults, operator: NotIn, values: ["false"]}
    objectSelector:
      matchExpressions:
        - {key: kubectl-pitfalls/pod-defaults, operator: NotIn, values: ["false"]}
