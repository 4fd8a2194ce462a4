id: config-reference-missing
summary: A pod needs a ConfigMap, Secret, key or claim that does not exist
target: podSpec
preflight: freshNode
data:
  # Controllers put these into every namespace.
  published: [kube-root-ca.crt, openshift-service-ca.crt, istio-ca-root-cert]
let:
  overlayMayAdd: isUnbuilt(object) || _hasPatch(object)
  absenceCounts: _makesPods(object) && !operatorNamespace && !overlayMayAdd
  # Resources that a program of the input may create. In a cluster they would be there.
  creatable: >-
    (inNamespace('Role') + clusterRoles).filter(role, !role.?metadata.?uid.hasValue())
    .map(role, role.?rules.orValue([])).flatten()
    .filter(rule, rule.?verbs.orValue([]).exists(verb, verb in ['create', '*'])
      && rule.?apiGroups.orValue([]).exists(group, group in ['', '*']))
    .map(rule, rule.?resources.orValue([])).flatten().distinct()
  clusterRoles: everywhere('ClusterRole')
  # cert-manager and OpenShift issue certificates into these.
  certificateNames: >-
    (inNamespace('Ingress').map(ingress, listOrEmpty(ingress.?spec.?tls).map(tls, tls.?secretName.orValue('') + ''))
    + inNamespace('Service').map(service, service.metadata.?annotations.orValue({}).transformList(key, value, value + '')))
    .flatten()
  assumption: "stored ? '' : ', assuming that the input is complete'"
# A stored Pod or Job is history.
when: "!(stored && object.kind in ['Pod', 'Job']) && object.kind != 'PodTemplate'"
arms:
  - each:
      reference: _configReferences
      key: reference.keys
    let:
      found: _objectsOf(reference)
      keys: found.map(o, _keysOf(o)).flatten().distinct()
    when: >-
      size(found) > 0 && !isPlaceholder(key) && !key.contains('$') && !found.exists(o, _hasKey(o, key))
      && _isRequired(reference) && _keysAreKnown(found)
    severity: error
    at: key
    objectsTo: reference.kind + '/' + reference.name + '/' + key
    message: >-
      {{ reference.kind }} {{ reference.name }} has no key `{{ key }}`, so no new pod starts; it has
      {{ size(keys) > 5 ? keys.slice(0, 5) + ['…'] : keys }}
    help: correct the key, add it to the {{ reference.kind }}, or mark the reference `optional`

  - each:
      reference: "complete('ConfigMap') || complete('Secret') ? _configReferences : []"
    let:
      # Secrets are often kept out of a repository altogether.
      wouldBeSeen: >-
        reference.kind == 'ConfigMap' ? complete('ConfigMap') && !(reference.name in published)
        : complete('Secret') && size(inNamespace('Secret')) > 0 && !(reference.name in certificateNames)
    when: >-
      _isRequired(reference) && size(_objectsOf(reference)) == 0 && wouldBeSeen && absenceCounts
      && !_hasMaker(reference.name) && !(reference.kind.lowerAscii() + 's' in creatable) && !('*' in creatable)
    severity: warning
    at: reference.name
    objectsTo: reference.kind + '/' + reference.name
    message: the namespace has no {{ reference.kind }} {{ reference.name }}, so no new pod starts{{ assumption }}
    help: create the {{ reference.kind }}, correct the name, or mark the reference `optional`

  - each:
      name: >-
        complete('PersistentVolumeClaim')
        ? podVolumes.map(volume, [?volume.?persistentVolumeClaim.?claimName]).flatten() : []
    let:
      templatedNames: >-
        inNamespace('StatefulSet').map(set,
          set.?spec.?volumeClaimTemplates.orValue([]).map(template, nameOf(template) + '-' + nameOf(set))).flatten()
      isTemplated: name.matches('-[0-9]+$') && name.substring(0, name.lastIndexOf('-')) in templatedNames
      # A claim template replaces the volume of its name.
      isReplaced: >-
        object.?spec.?volumeClaimTemplates.orValue([]).exists(template, podVolumes.exists(volume,
          volume.?name.orValue('') == nameOf(template) && volume.?persistentVolumeClaim.?claimName.orValue('') == name))
    when: >-
      size(named('PersistentVolumeClaim', name)) == 0 && absenceCounts && !isTemplated && !isReplaced
      && !('persistentvolumeclaims' in creatable) && !('*' in creatable)
    severity: warning
    at: name
    objectsTo: "'PersistentVolumeClaim/' + name"
    message: the namespace has no PersistentVolumeClaim {{ name }}, so new pods stay Pending{{ assumption }}
    help: create the claim, or correct the name

note:
  title: A ConfigMap, Secret, key or claim that is not there
  url: https://kubernetes.io/docs/concepts/configuration/secret/
  what: >-
    The apply succeeds and no new pod starts. A variable gives CreateContainerConfigError ("couldn't find key"), a
    volume gives FailedMount, and a claim leaves the pod Pending. Pods that run already hide it until they are replaced.
  why: >-
    The API server does not follow references; the kubelet does, when it starts the pod. A missing key is reported
    only if the object is in the input and nothing seems to fill it in. A missing object needs --complete or a cluster,
    where Secrets are never read.
  versions: >-
    All. Observed on a 1.34 node: no pod started without its key, ConfigMap or claim. A volume that no container mounted
    stopped nothing.
  fix: "Correct the name, or add the key or the object. If the program can do without it, set `optional: true`."
  sources:
    - https://kubernetes.io/docs/concepts/configuration/secret/

examples:
  - name: the key has another name
    container: |
      env:
        - name: RATE
          valueFrom:
            configMapKeyRef:
              name: limits
              key: rates  # <- error: ConfigMap limits has no key `rates`, so no new pod starts; it has rate
    manifest: &limits |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: limits}
      data: {rate: ten}
  - name: the key exists
    container: |
      env:
        - name: RATE
          valueFrom:
            configMapKeyRef:
              name: limits
              key: rate
    manifest: *limits
  - name: an item of a projected Secret
    podSpec: |
      volumes:
        - name: mail
          projected:
            sources:
              - secret: {name: mail, items: [{key: password, path: password}]}  # <- error: it has smtp-password
    container: |
      volumeMounts: [{name: mail, mountPath: /mail}]
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: mail}
      stringData: {smtp-password: sample}
  - name: no such ConfigMap
    complete: true
    container: |
      envFrom: [{configMapRef: {name: limit}}]  # <- warning: has no ConfigMap limit
    manifest: *limits
  - name: no such claim
    complete: true
    podSpec: |
      volumes:
        - {name: files, persistentVolumeClaim: {claimName: files}}  # <- warning: has no PersistentVolumeClaim files
  - name: optional, or mounted by no container
    complete: true
    podSpec: |
      volumes: [{name: old, configMap: {name: gone}}]
    container: |
      env: [{name: BURST, valueFrom: {configMapKeyRef: {name: limits, key: burst, optional: true}}}]
    manifest: *limits
  - name: an operator adds keys
    container: |
      env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: mail, key: token}}}]
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: mail}
      stringData: {user: shop}
      ---
      apiVersion: external-secrets.io/v1
      kind: ExternalSecret
      metadata: {name: from-vault}
      spec: {target: {name: mail, creationPolicy: Merge}}
