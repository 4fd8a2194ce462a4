id: rbac-wrong-api-group
summary: A role names resources under an API group that does not have them
severity: warning
target: object
kinds: [Role, ClusterRole]
data:
  groupOf:
    configmaps: ""
    endpoints: ""
    limitranges: ""
    namespaces: ""
    nodes: ""
    persistentvolumeclaims: ""
    persistentvolumes: ""
    pods: ""
    replicationcontrollers: ""
    resourcequotas: ""
    secrets: ""
    serviceaccounts: ""
    services: ""
    controllerrevisions: apps
    daemonsets: apps
    deployments: apps
    replicasets: apps
    statefulsets: apps
    cronjobs: batch
    jobs: batch
    horizontalpodautoscalers: autoscaling
    poddisruptionbudgets: policy
    ingressclasses: networking.k8s.io
    ingresses: networking.k8s.io
    networkpolicies: networking.k8s.io
    clusterrolebindings: rbac.authorization.k8s.io
    clusterroles: rbac.authorization.k8s.io
    rolebindings: rbac.authorization.k8s.io
    roles: rbac.authorization.k8s.io
    endpointslices: discovery.k8s.io
    leases: coordination.k8s.io
    storageclasses: storage.k8s.io
    customresourcedefinitions: apiextensions.k8s.io
  # Any other group may have a resource of the same name, as metrics.k8s.io has pods.
  knownGroups: ["", core, extensions, apps, batch, autoscaling, policy, networking.k8s.io, rbac.authorization.k8s.io,
    discovery.k8s.io, coordination.k8s.io, storage.k8s.io, apiextensions.k8s.io]
  onceInExtensions: [daemonsets, deployments, horizontalpodautoscalers, ingresses, jobs, networkpolicies, replicasets,
    replicationcontrollers]
each:
  rule: object.?rules
let:
  groups: rule.?apiGroups.orValue([])
  resources: rule.?resources.orValue([]).map(resource, resource.split('/')[0])
  denied: >-
    resources.filter(resource, !('extensions' in groups && resource in onceInExtensions)
    && !object.rules.exists(other, holdsOrWildcard(other.?apiGroups, groupOf[resource])
    && other.?resources.orValue([]).exists(named, named.split('/')[0] in [resource, '*'])))
when: >-
  rule.?resources.orValue([]).all(resource,
  resource.split('/')[0] in groupOf && !(groupOf[resource.split('/')[0]] in groups))
  && size(groups) > 0 && groups.all(group, group in knownGroups || group.matches('(^|/)v[0-9]+((alpha|beta)[0-9]+)?$'))
  && size(denied) > 0 && !builtInRbac
at: rule.apiGroups
objectsTo: denied
message: >-
  {{ denied[0] }} are in the API group "{{ groupOf[denied[0]] }}", not "{{ groups.join('" or "') }}", so this rule
  grants nothing
help: write "{{ groupOf[denied[0]] }}" under apiGroups, which does grant the access, or remove the rule

note:
  title: An RBAC rule with the wrong API group
  url: https://github.com/apache/pulsar-helm-chart/pull/543
  what: >-
    The role looks right and applies cleanly, and the program gets "forbidden: cannot list resource in API group",
    perhaps only when it first needs that right.
  why: >-
    Nothing validates the names in a rule, since they may belong to an API that is installed later. The core group is
    the empty string, and a group never includes a version. The rule reports only an RBAC rule that grants nothing at
    all, and not if the role grants the resource elsewhere. Leftovers under extensions are passed over.
  versions: All.
  fix: Write the group that `kubectl api-resources` shows for the resource, without the version.
  sources:
    - https://github.com/apache/pulsar-helm-chart/pull/543
    - https://github.com/dask/helm-chart/pull/153

examples:
  - name: Jobs under apps
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: runner}
      rules:
        - apiGroups: [apps]  # <- warning: jobs are in the API group "batch", not "apps"
          resources: [jobs]
          verbs: [create]
  - name: Jobs under batch
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: Role
      metadata: {name: runner}
      rules:
        - apiGroups: [batch]
          resources: [jobs]
          verbs: [create]
  - name: other spellings, and rules that do no harm
    manifest: |
      apiVersion: rbac.authorization.k8s.io/v1
      kind: ClusterRole
      metadata: {name: reader}
      rules:
        - {apiGroups: [core, v1], resources: [pods/log], verbs: [get]}  # <- warning: group "", not "core" or "v1"
        - {apiGroups: [apps/v1], resources: [statefulsets], verbs: [get]}  # <- warning: not "apps/v1"
        - {apiGroups: [extensions], resources: [ingresses], verbs: [get]}
        - {apiGroups: [metrics.k8s.io], resources: [nodes], verbs: [get]}
        - {apiGroups: [""], resources: [daemonsets], verbs: [get]}
        - {apiGroups: [apps], resources: [daemonsets, secrets], verbs: [get]}
        - {nonResourceURLs: [/healthz], verbs: [get]}
