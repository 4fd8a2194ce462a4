# Terms that rules of several topics share. See docs/writing-rules.md.

# The rules' data is exact up to this release. A scan of a newer one says so.
newestKnownRelease: version('1.36')

# The version that the cluster will run: --upgrade-to if given.
targetVersion: "upgradeTo.known() ? upgradeTo : kubeVersion"
serverVersions: "[kubeVersion, upgradeTo].filter(v, v.known())"
# Follows one of `serverVersions` in a message, to say which of the two it is.
ifTarget(v): "kubeVersion.known() && v == kubeVersion ? '' : ' (the upgrade target)'"

# The ranges, each {from, fixed}, that hold a version. A range with no `from` has no lower bound.
affected(v, ranges): ranges.filter(r, v.atLeast(r.?from.orValue('0.0')) && v.below(r.fixed))

last(items): items[size(items) - 1]

nameOf(o): o.?metadata.?name.orValue('')
namespaceOf(o): o.?metadata.?namespace.orValue('')
label(o, key): o.?metadata.?labels[?key].orValue('')
annotation(o, key): o.?metadata.?annotations[?key].orValue('')
isBeingDeleted(o): o.?metadata.?deletionTimestamp.hasValue()
# `named` also finds patches. Unless the object itself is among them, a missing field proves nothing.
includesWhole(objects): objects.exists(o, !isFragment(o))
phaseOf(pod): pod.?status.?phase.orValue('')

# `kubectl apply` keeps the manifest that it was given in this annotation.
lastApplied: parseJson(annotation(object, 'kubectl.kubernetes.io/last-applied-configuration'))

containersOf(spec): spec.?containers.orValue([]) + spec.?initContainers.orValue([])
containers: containersOf(podSpec)
isSidecar(initContainer): initContainer.?restartPolicy.orValue('') == 'Always'
longRunningOf(spec): spec.?containers.orValue([]) + spec.?initContainers.orValue([]).filter(c, isSidecar(c))
longRunningContainers: longRunningOf(podSpec)
sidecar: isInit && isSidecar(container)
longRunning: "!isInit || sidecar"
commandLine(c): c.?command.orValue([]) + c.?args.orValue([])

nodes: everywhere('Node')
runtimeOf(node): node.?status.?nodeInfo.?containerRuntimeVersion.orValue('')
# Unknown for any other runtime.
containerdOf(node): "version(runtimeOf(node).startsWith('containerd://') ? runtimeOf(node) : '')"

# The autoscalers that name a workload.
autoscalersOf(w): >-
  withField('HorizontalPodAutoscaler', 'spec.scaleTargetRef.name', nameOf(w))
  .filter(h, h.spec.scaleTargetRef.?kind.orValue('') == w.kind)

# Nothing checks the types in a custom resource or a component's config, so an optional field may hold anything.
textOrEmpty(field): "type(field.orValue('')) == string ? field.orValue('') : ''"
listOrEmpty(field): "type(field.orValue([])) == list ? field.orValue([]) : []"
intOrZero(field): "!isPlaceholder(field.orValue(0)) && type(field.orValue(0)) == int ? field.orValue(0) : 0"

# Images are matched as text, by their last path segments, so that a mirror or a ${REGISTRY} in front does no harm.
imageText(c): "isPlaceholder(c.?image.orValue('')) ? c.image : textOrEmpty(c.?image)"
tagVersion(c): image(imageText(c)).version

# As isPlaceholder, in words that an admission policy has too.
awaitsSubstitution(text): text.contains('${') || text.contains('{{') || text.contains('ENC[')
