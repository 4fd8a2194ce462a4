# Terms that rules of several topics share. docs/terms.md is generated from the comment above each.
# The name of a new term starts with `_`, unless users are to rely on it.

# The Kubernetes release up to which the rules' data is exact. A scan of a newer one says so.
newestKnownRelease: version('1.37')

# The version that the cluster will run: `upgradeTo` if it is known, or else `kubeVersion`.
targetVersion: "upgradeTo.known() ? upgradeTo : kubeVersion"
# Those of `kubeVersion` and `upgradeTo` that are known.
serverVersions: "[kubeVersion, upgradeTo].filter(v, v.known())"
# For a message, after one of `serverVersions`: " (the upgrade target)" unless it is `kubeVersion`.
ifTarget(v): "kubeVersion.known() && v == kubeVersion ? '' : ' (the upgrade target)'"

# The ranges, each `{from, fixed}`, that hold the version. A range with no `from` has no lower bound.
affected(v, ranges): ranges.filter(r, v.atLeast(r.?from.orValue('0.0')) && v.below(r.fixed))

# The last item of a list, which must not be empty.
last(items): items[size(items) - 1]

# The object's name, or `''`.
nameOf(o): o.?metadata.?name.orValue('')
# The object's namespace, or `''`.
namespaceOf(o): o.?metadata.?namespace.orValue('')
# The value of one of the object's labels, or `''`.
label(o, key): o.?metadata.?labels[?key].orValue('')
# The value of one of the object's annotations, or `''`.
annotation(o, key): o.?metadata.?annotations[?key].orValue('')
# The object has a `deletionTimestamp`.
isBeingDeleted(o): o.?metadata.?deletionTimestamp.hasValue()
# One of the objects is no patch. `named` also finds patches, in which a missing field proves nothing.
includesWhole(objects): objects.exists(o, !isFragment(o))
# The pod's `status.phase`, or `''`.
phaseOf(pod): pod.?status.?phase.orValue('')

# An optional: the manifest that `kubectl apply` recorded in the object's annotation.
lastApplied: parseJson(annotation(object, 'kubectl.kubernetes.io/last-applied-configuration'))

# The pod spec's containers and init containers.
containersOf(spec): spec.?containers.orValue([]) + spec.?initContainers.orValue([])
# The containers and init containers of `podSpec`.
containers: containersOf(podSpec)
# The init container has `restartPolicy: Always`.
isSidecar(initContainer): initContainer.?restartPolicy.orValue('') == 'Always'
# The pod spec's containers and sidecars.
longRunningOf(spec): spec.?containers.orValue([]) + spec.?initContainers.orValue([]).filter(c, isSidecar(c))
# The containers and sidecars of `podSpec`.
longRunningContainers: longRunningOf(podSpec)
# `container` is a sidecar.
sidecar: isInit && isSidecar(container)
# `container` is a regular container or a sidecar.
longRunning: "!isInit || sidecar"
# The container's `command` and `args`, as one list.
commandLine(c): c.?command.orValue([]) + c.?args.orValue([])

# As `named`, but never unknown, which would hide all that a pod says itself: a placeholder matches only its own text.
_configMapsNamed(name): >-
  _aConfigMapNameIsPlaceholder ? inNamespace('ConfigMap').filter(configMap, nameOf(configMap).trim() == name.trim())
  : named('ConfigMap', name.trim())
# Only then can `named` be unknown for a plain text.
_aConfigMapNameIsPlaceholder: inNamespace('ConfigMap').exists(configMap, isPlaceholder(nameOf(configMap)))
# The ConfigMaps of the input that the containers take variables from.
_envConfigMaps: _envConfigMapsOf(containers)
_envConfigMapsOf(someContainers): >-
  someContainers.map(c, c.?envFrom.orValue([]).map(source, source.?configMapRef.?name.orValue(''))
    + c.?env.orValue([]).filter(e, has(e.valueFrom)).map(e, e.valueFrom.?configMapKeyRef.?name.orValue('')))
  .flatten().distinct().filter(name, name != '').map(name, _configMapsNamed(name)).flatten()
# Every text that a program of the pod may read: env values, commands, and the ConfigMaps that it reads or mounts.
_textsOfPod: containers.map(c, envValuesOf(c) + scriptsOf(c)).flatten() + _configMapTexts
# The values of the ConfigMaps that the pod reads or mounts.
_configMapTexts: >-
  (_envConfigMaps + podSpec.?volumes.orValue([]).map(v, [v] + v.?projected.?sources.orValue([])).flatten()
    .filter(source, source.?configMap.?name.hasValue())
    .map(source, _configMapsNamed(source.configMap.name)).flatten())
  .map(configMap, configMap.?data.orValue({}).transformList(key, value, string(value))).flatten()

# Every Node of the scan.
nodes: everywhere('Node')
# The node's container runtime, such as `containerd://1.7.27`, or `''`.
runtimeOf(node): node.?status.?nodeInfo.?containerRuntimeVersion.orValue('')
# The version of the node's containerd. It is unknown for any other runtime.
containerdOf(node): "version(runtimeOf(node).startsWith('containerd://') ? runtimeOf(node) : '')"

# The HorizontalPodAutoscalers that name the workload.
autoscalersOf(w): >-
  withField('HorizontalPodAutoscaler', 'spec.scaleTargetRef.name', nameOf(w))
  .filter(h, h.spec.scaleTargetRef.?kind.orValue('') == w.kind)

# An optional field if it holds a string, or else `''`. Nothing checks the types in a custom resource or a component's
# config.
textOrEmpty(field): "type(field.orValue('')) == string ? field.orValue('') : ''"
# An optional field if it holds a list, or else `[]`.
listOrEmpty(field): "type(field.orValue([])) == list ? field.orValue([]) : []"
# An optional field if it holds a whole number, or else 0.
intOrZero(field): "!isPlaceholder(field.orValue(0)) && type(field.orValue(0)) == int ? field.orValue(0) : 0"

# The container's image as text, placeholders included, or `''`. Match its last path segments, since a mirror or a
# `${REGISTRY}` may come first.
imageText(c): "isPlaceholder(c.?image.orValue('')) ? c.image : textOrEmpty(c.?image)"
# The version in the tag of the container's image. It is unknown for a tag such as `latest`.
tagVersion(c): image(imageText(c)).version
_imageWithoutTag(c): imageText(c).find('^([^@]*/)?[^:@]*')

# The text holds `${`, `{{` or `ENC[`, and is no field of a stored object. Unlike `isPlaceholder`, this can be exported
# in a policy.
awaitsSubstitution(text): (text.contains('${') || text.contains('{{') || text.contains('ENC[')) && !isStored(text)

# The pods are for Windows nodes.
_onWindows: >-
  podSpec.?os.?name.orValue('') == 'windows' || podSpec.?securityContext.?windowsOptions.hasValue()
  || ['kubernetes.io/os', 'beta.kubernetes.io/os'].exists(key, podSpec.?nodeSelector[?key].orValue('') == 'windows')
  || _requiredNodeExpressions.exists(e, e.?operator.orValue('') == 'In' && e.?values.orValue([]) == ['windows'])
_requiredNodeExpressions: >-
  podSpec.?affinity.?nodeAffinity.?requiredDuringSchedulingIgnoredDuringExecution.?nodeSelectorTerms.orValue([])
  .map(term, term.?matchExpressions.orValue([]) + term.?matchFields.orValue([])).flatten()
# The scan has a sign of OpenShift.
_onOpenShift: >-
  everywhere('custom').exists(o, o.apiVersion.contains('openshift.io/'))
  || nodes.exists(node, label(node, 'node.openshift.io/os_id') != '')
# The workload has a key that holds this text among its own annotations.
_hasAnnotationWith(part): object.?metadata.?annotations.orValue({}).exists(key, key.contains(part))
# The annotations of the workload's pods.
_podAnnotations: podMetadata(object).?annotations.orValue({})

# The container's `volumeMounts`.
_mounts: container.?volumeMounts.orValue([])
# An optional: the pod's volume of that name. `+ ''` makes a placeholder plain text, which matches only itself.
_volumeOf(mount): podVolumes[?_volumeNames.indexOf(mount.?name.orValue('') + '')]
_volumeNames: podVolumes.map(volume, volume.?name.orValue('') + '')
# The kubelet passes over a volume that no container uses.
_isMounted(volume): volume.?name.orValue('') + '' in _mountedNames
_mountedNames: >-
  containers.map(c, c.?volumeMounts.orValue([]) + c.?volumeDevices.orValue([])).flatten()
  .map(mount, mount.?name.orValue('') + '')

# An optional: a field of the container's `securityContext`, or else of the pod's.
_securitySetting(key): container.?securityContext[?key].or(podSpec.?securityContext[?key])
# The container runs that Docker Official Image, from Docker Hub or one of its public mirrors.
_runsOfficial(name): _isOfficial(container, name)
_isOfficial(c, name): >-
  imageText(c).contains(name) && image(c.image).name == name && image(c.image).registry + '/' + image(c.image).path in
  ['docker.io/', 'docker.io/library/', 'mirror.gcr.io/', 'mirror.gcr.io/library/', 'public.ecr.aws/docker/library/']
  .map(prefix, prefix + name)
