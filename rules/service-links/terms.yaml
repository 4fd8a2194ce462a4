linksOn: podSpec.?enableServiceLinks.orValue(true)
isLinkedService(service): >-
  service.?spec.?type.orValue('') != 'ExternalName' && service.?spec.?clusterIP.orValue('') != 'None'
  && !('None' in service.?spec.?clusterIPs.orValue([]))

# The Service whose link sets a variable such as REDIS_PORT, with its patches.
servicesBehind(variable): named('Service', variable.substring(0, size(variable) - 5).lowerAscii().replace('_', '-'))
isLinkUrl(variable): >-
  variable.endsWith('_PORT') && variable.matches('^[A-Z0-9_]+$')
  && includesWhole(servicesBehind(variable)) && servicesBehind(variable).all(service, isLinkedService(service))
# Names that only a link would have. Those of the API server are set even with links off.
isLinkName(variable): >-
  variable.matches('^[A-Z0-9_]+_(SERVICE_(HOST|PORT(_[A-Z0-9_]+)?)|PORT_[0-9]+_(TCP|UDP|SCTP)(_ADDR|_PORT|_PROTO)?)$')
  && !variable.startsWith('KUBERNETES_SERVICE_') && !variable.startsWith('KUBERNETES_PORT_')

envValuesOf(c): c.?env.orValue([]).filter(e, has(e.value)).map(e, e.value)
# The command line, and the commands of probes and hooks.
scriptsOf(c): >-
  commandLine(c)
  + [?c.?startupProbe.?exec.?command, ?c.?readinessProbe.?exec.?command, ?c.?livenessProbe.?exec.?command,
     ?c.?lifecycle.?postStart.?exec.?command, ?c.?lifecycle.?preStop.?exec.?command].flatten()

# The kubelet expands $(X), unless it is written $$(X). A shell expands $X and ${X}.
kubeletVariablesIn(text): >-
  text.findAll('[$]+[(]\\w+[)]').filter(found, !found.startsWith('$$')).map(found, found.find('\\w+'))
shellVariablesIn(text): text.findAll('[$][{]?\\w+').map(found, found.find('\\w+'))
# The texts of the container that refer to variables, each {place, variables}.
variableReferences: >-
  commandLine(container).filter(text, text.contains('$'))
  .map(text, {'place': text, 'variables': (kubeletVariablesIn(text) + shellVariablesIn(text)).distinct()})
  + envValuesOf(container).filter(text, text.contains('$('))
  .map(text, {'place': text, 'variables': kubeletVariablesIn(text).distinct()})
commandLineHolds(part): commandLine(container).exists(text, text.contains(part))

hasEnvEntry(c, variable): c.?env.orValue([]).exists(e, e.?name.orValue('') == variable)
mayDefine(variable): >-
  hasEnvEntry(container, variable)
  || container.?envFrom.orValue([]).exists(source,
    isPlaceholder(source.?prefix.orValue('')) || variable.startsWith(source.?prefix.orValue(''))
    && mayHoldKey(envSourceObjects(source), variable.substring(size(source.?prefix.orValue('')))))
envSourceObjects(source): >-
  has(source.configMapRef) ? named('ConfigMap', source.configMapRef.?name.orValue(''))
  : named('Secret', source.?secretRef.?name.orValue(''))
# An object from a cluster may have been read without its data.
mayHoldKey(found, key): >-
  !includesWhole(found) || found.exists(o,
    key in o.?data.orValue({}) || key in o.?stringData.orValue({}) || !has(o.data) && o.?metadata.?uid.hasValue())

# Those of a reference that only a link can set: the container neither defines them nor gives a default.
_linkVariablesIn(reference): >-
  reference.variables.filter(variable, isLinkName(variable)
    && !commandLineHolds(variable + '=') && !commandLineHolds('${' + variable + ':-') && !mayDefine(variable))

# The link variables that turning links off would take from the pod. Unlike a finding, this also looks into probes,
# hooks and ConfigMaps, and does not count on envFrom. A script in a ConfigMap may name a variable without a `$`.
linkVariablesRead: >-
  (containers.map(c,
    (scriptsOf(c) + envValuesOf(c)).filter(text, text.contains('$'))
    .map(text, kubeletVariablesIn(text) + shellVariablesIn(text)).flatten()
    .filter(variable, !hasEnvEntry(c, variable) && (isLinkName(variable) || isLinkUrl(variable)))
  ).flatten()
  + _configMapTexts.filter(text, text.contains('_SERVICE_HOST') || text.contains('_PORT'))
    .map(text, text.findAll('[A-Z0-9_]+_(SERVICE_HOST|PORT)[A-Z0-9_]*')).flatten().distinct()
    .filter(variable, !containers.all(c, hasEnvEntry(c, variable)) && (isLinkName(variable) || isLinkUrl(variable)))
  ).distinct()
linksOffAdvice: >-
  (size(linkVariablesRead) > 0 ? 'stop relying on the link for ' + linkVariablesRead.join(', ') + ', then ' : '')
  + 'set `enableServiceLinks: false`'
