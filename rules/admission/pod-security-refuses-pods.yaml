id: pod-security-refuses-pods
summary: The namespace's Pod Security level refuses a workload's pods
severity: error
target: podSpec
once: true
data:
  hostNamespaces: [hostNetwork, hostPID, hostIPC]
  capabilities:
    baseline: [AUDIT_WRITE, CHOWN, DAC_OVERRIDE, FOWNER, FSETID, KILL, MKNOD, NET_BIND_SERVICE, SETFCAP, SETGID,
      SETPCAP, SETUID, SYS_CHROOT]
    restricted: [NET_BIND_SERVICE]
  restrictedVolumes: [configMap, csi, downwardAPI, emptyDir, ephemeral, image, persistentVolumeClaim, projected, secret]
let:
  home: _unpatched(named('Namespace', namespaceOf(object)))
  level: "size(home) == 0 ? '' : label(home[0], 'pod-security.kubernetes.io/enforce')"
  # The restricted level had other checks before 1.25, and has fewer for Windows.
  strict: >-
    level == 'restricted' && podSpec.?os.?name.orValue('') != 'windows'
    && !isPlaceholder(label(home[0], 'pod-security.kubernetes.io/enforce-version'))
    && !version(label(home[0], 'pod-security.kubernetes.io/enforce-version')).below('1.25')
  checksUser: strict && podSpec.?hostUsers.orValue(true)
  contexts: containers.map(c, [?c.?securityContext]).flatten()
  allContexts: "[?podSpec.?securityContext] + contexts"
  podAnnotations: >-
    (object.kind == 'Pod' ? object.?metadata : dyn(object).?spec.?template.?metadata
    .or(dyn(object).?spec.?jobTemplate.?spec.?template.?metadata)).?annotations.orValue({})
  forbidden: >-
    hostNamespaces.filter(key, podSpec[?key].orValue(false)).map(key, {'field': podSpec[key], 'what': key})
    + contexts.filter(s, s.?privileged.orValue(false)).map(s, {'field': s.privileged, 'what': 'privileged containers'})
    + podSpec.?volumes.orValue([]).map(v, v.filter(key,
      key == 'hostPath' || strict && key != 'name' && !(key in restrictedVolumes))
      .map(key, {'field': v[key], 'what': key + ' volumes'})).flatten()
    + containers.map(c, c.?ports.orValue([])).flatten().filter(p, p.?hostPort.orValue(0) > 0)
      .map(p, {'field': p.hostPort, 'what': 'hostPort'})
    + contexts.map(s, s.?capabilities.?add.orValue([])).flatten()
      .filter(name, !(name in capabilities[strict ? 'restricted' : 'baseline']))
      .map(name, {'field': name, 'what': 'the capability ' + name})
    + allContexts.map(s, [?s.?seccompProfile.?type, ?s.?appArmorProfile.?type]).flatten()
      .filter(kind, kind == 'Unconfined').map(kind, {'field': kind, 'what': 'an Unconfined profile'})
    + podAnnotations.transformList(key, value,
      key.startsWith('container.apparmor.security.beta.kubernetes.io/') && value == 'unconfined',
      {'field': value, 'what': 'an Unconfined profile'})
    + contexts.filter(s, strict && s.?allowPrivilegeEscalation.orValue(false))
      .map(s, {'field': s.allowPrivilegeEscalation, 'what': 'privilege escalation'})
    + allContexts.filter(s, checksUser && !s.?runAsNonRoot.orValue(true))
      .map(s, {'field': s.runAsNonRoot, 'what': 'running as root'})
    + allContexts.filter(s, checksUser && s.?runAsUser.orValue(1) == 0)
      .map(s, {'field': s.runAsUser, 'what': 'running as root'})
  incomplete: >-
    containers.map(c, {'field': c, 'lacks':
      (c.?securityContext.?allowPrivilegeEscalation.hasValue() ? [] : ['allowPrivilegeEscalation: false'])
      + ('ALL' in c.?securityContext.?capabilities.?drop.orValue([]) ? [] : ['capabilities.drop: [ALL]'])
      + (!checksUser || c.?securityContext.?runAsNonRoot.or(podSpec.?securityContext.?runAsNonRoot).hasValue()
        ? [] : ['runAsNonRoot: true'])
      + (c.?securityContext.?seccompProfile.?type.or(podSpec.?securityContext.?seccompProfile.?type).hasValue()
        ? [] : ['seccompProfile.type: RuntimeDefault'])})
    .filter(entry, size(entry.lacks) > 0)
  # OpenShift's admission fills in security contexts.
  mayBeCompleted: >-
    everywhere('MutatingWebhookConfiguration').exists(o, o.?webhooks.orValue([]).exists(w, _seesNewPods(w)))
    || size(everywhere('MutatingAdmissionPolicy')) > 0
    || everywhere('any').exists(o, o.apiVersion.contains('openshift.io')
    || _mapOrEmpty(o.?metadata.?annotations).exists(key, key.contains('openshift.io')))
# The API server's own exemptions cannot be seen. They are usually kube-system or a runtime class.
when: >-
  !(namespaceOf(object) in ['', 'kube-system']) && level in ['baseline', 'restricted']
  && podSpec.?runtimeClassName.orValue('') == '' && _makesPods(object) && !_hasPatch(object)
labels:
  - {at: "home[0].metadata.labels['pod-security.kubernetes.io/enforce']", text: the level}
arms:
  - when: size(forbidden) > 0
    at: forbidden[0].field
    objectsTo: forbidden.map(entry, entry.what)
    message: >-
      namespace {{ namespaceOf(object) }} enforces {{ level }}, which forbids
      {{ forbidden.map(entry, entry.what).distinct() }}, so {{ _refusal }}
    help: do without it, or run the workload in a namespace with a lower level

  - when: >-
      strict && complete('Namespace') && !isUnbuilt(object) && size(incomplete) > 0
      && listable('MutatingWebhookConfiguration') && !mayBeCompleted
    severity: warning
    at: ["incomplete[0].field.securityContext", "incomplete[0].field.name"]
    objectsTo: incomplete.map(entry, entry.lacks).flatten()
    message: >-
      namespace {{ namespaceOf(object) }} enforces restricted, which requires more in the securityContext, so
      {{ _refusal }}, assuming that no admission plugin adds it
    help: "set {{ incomplete[0].lacks.map(text, '`' + text + '`') }}"

note:
  title: Pods that Pod Security admission refuses
  url: https://kubernetes.io/docs/concepts/security/pod-security-admission/#workload-resources-and-pod-templates
  what: >-
    The apply succeeds, at most with a warning, and no pod appears. Only the controller's FailedCreate events say
    "violates PodSecurity". Pods that ran before the label was set keep running until they are replaced.
  why: >-
    The label pod-security.kubernetes.io/enforce acts on pods, not on the workloads that make them. A forbidden field
    is an error. A field that restricted requires and the pod omits is a warning, needs --complete or a cluster, and is
    not reported beside a mutating webhook or policy that could add it. The scan cannot see the API server's exemptions,
    so it passes over kube-system and pods with a runtime class. Sysctls, SELinux options, procMount and probe hosts
    are not checked.
  versions: All with Pod Security admission. An enforce-version below v1.25 gets only the checks of baseline.
  fix: Change the pod to meet the level, or lower the namespace's level.
  sources:
    - https://kubernetes.io/docs/concepts/security/pod-security-admission/#workload-resources-and-pod-templates

examples:
  - name: an agent that reads the node's logs
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: agents
        labels: {pod-security.kubernetes.io/enforce: baseline}
      ---
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: logs, namespace: agents}
      spec:
        selector: {matchLabels: {app: logs}}
        template:
          metadata: {labels: {app: logs}}
          spec:
            containers: [{name: agent, image: "registry.example.com/agent:1.0"}]
            volumes:
              - name: logs
                hostPath: {path: /var/log}  # <- error: enforces baseline, which forbids hostPath volumes
  - name: a namespace for such agents
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata:
        name: node-agents
        labels: {pod-security.kubernetes.io/enforce: privileged}
      ---
      apiVersion: apps/v1
      kind: DaemonSet
      metadata: {name: logs, namespace: node-agents}
      spec:
        selector: {matchLabels: {app: logs}}
        template:
          metadata: {labels: {app: logs}}
          spec:
            containers: [{name: agent, image: "registry.example.com/agent:1.0"}]
            volumes:
              - name: logs
                hostPath: {path: /var/log}
  - name: what restricted forbids and requires
    complete: true
    server: skip
    manifest: |
      apiVersion: v1
      kind: Namespace
      metadata: {name: shop, labels: {pod-security.kubernetes.io/enforce: restricted}}
      ---
      apiVersion: v1
      kind: PodList
      items:
        - metadata: {name: root, namespace: shop}
          spec:
            securityContext: {runAsUser: 0}  # <- error: forbids running as root, so this pod is refused
            containers: [{name: app, image: app}]
        - metadata: {name: network, namespace: shop}
          spec:
            hostNetwork: true  # <- error: forbids hostNetwork, nfs volumes, hostPort, the capability CHOWN
            volumes: [{name: data, nfs: {server: nas, path: /}}]
            containers:
              - {name: app, image: app, ports: [{containerPort: 80, hostPort: 80}], securityContext: {capabilities: {add: [CHOWN]}}}
        - metadata: {name: init, namespace: shop}
          spec:
            securityContext: &pod {runAsNonRoot: true, seccompProfile: {type: RuntimeDefault}}
            initContainers: [{name: setup, image: app}]  # <- warning: requires more in the securityContext
            containers: &hardened
              - {name: app, image: app, securityContext: {allowPrivilegeEscalation: false, capabilities: {drop: [ALL]}}}
        - metadata: {name: hardened, namespace: shop}
          spec: {securityContext: *pod, containers: *hardened}
        - metadata: {name: sandboxed, namespace: shop}
          spec: {runtimeClassName: sandbox, containers: [{name: app, image: app}]}
