# Which resolver the pod gets.
onWindows: >-
  podSpec.?os.?name.orValue('') == 'windows' || podSpec.?nodeSelector[?'kubernetes.io/os'].orValue('') == 'windows'
onHostNetwork: podSpec.?hostNetwork.orValue(false)
hasDefaultDnsPolicy: podSpec.?dnsPolicy.orValue('') in ['', 'ClusterFirst']
usesClusterDns: >-
  (hasDefaultDnsPolicy && !onHostNetwork || podSpec.?dnsPolicy.orValue('') == 'ClusterFirstWithHostNet') && !onWindows

# Ask `ndotsIsKnown` before `ndots`.
ndotsOptions: podSpec.?dnsConfig.?options.orValue([]).filter(option, option.?name.orValue('') == 'ndots')
ndotsIsKnown: size(ndotsOptions) == 0 || string(last(ndotsOptions).?value.orValue('')).matches('^[0-9]{1,9}$')
ndots: "size(ndotsOptions) == 0 ? 5 : int(last(ndotsOptions).value)"

# A container's settings, each {name, value, place}. Only values that contain `part` are read, which saves time.
envSettingsOf(c, part): >-
  c.?env.orValue([]).filter(e, has(e.value) && e.value.contains(part))
  .map(e, {'name': e.?name.orValue(''), 'value': e.value, 'place': e.value})
argumentSettingsIn(line, part): >-
  line.transformList(i, argument, argument.contains(part), argumentSetting(argument, i > 0 ? line[i - 1] : ''))
argumentSetting(argument, before): >-
  argument.startsWith('-')
  ? {'name': argument.split('=')[0], 'value': argument.substring(argument.indexOf('=') + 1), 'place': argument}
  : {'name': before.startsWith('-') && !before.contains('=') ? before : '', 'value': argument, 'place': argument}
wordsOfSetting(name): name.upperAscii().replace('-', '_').replace('.', '_').split('_')

# The host in `scheme://user@host:port/path`, in `host:port`, or alone in a setting that is named as one.
hostInPiece(piece, settingName): >-
  piece.contains('://') ? hostInUrl(piece)
  : piece.contains(':') ? (piece.matches('^[^:]+:[0-9]+$') ? piece.split(':')[0] : '')
  : last(wordsOfSetting(settingName)) in hostSettingWords ? piece
  : ''
hostInUrl(url): last(url.split('://')[1].find('^[^/?#]*').split('@')).split(':')[0]
hostSettingWords: "['HOST', 'HOSTS', 'ADDR', 'ADDRESS', 'SERVER', 'SERVERS', 'ENDPOINT', 'ENDPOINTS', 'BROKERS']"
aliasedHosts: podSpec.?hostAliases.orValue([]).map(alias, alias.?hostnames.orValue([])).flatten()
hostsOfSetting(setting): >-
  setting.value.lowerAscii().split(',').map(piece, hostInPiece(piece, setting.name))
  .filter(host, host != '' && host.matches('^[a-z0-9][a-z0-9.-]*$') && !setting.value.matches('\\s')
    && !(host in aliasedHosts))

# The hosts that containers name, each {host, setting, place, container}. Never print `place`: it may hold a password.
hostUsesIn(someContainers, part): >-
  someContainers.map(c,
    (envSettingsOf(c, part) + argumentSettingsIn(commandLine(c), part)).map(setting,
      hostsOfSetting(setting).map(host,
        {'host': host, 'setting': setting.name, 'place': setting.place, 'container': c})
    ).flatten()
  ).flatten()
hostUses: hostUsesIn(containers, '')
longRunningDottedHostUses: hostUsesIn(longRunningContainers, '.')
dottedHostUses: >-
  longRunningDottedHostUses + hostUsesIn(podSpec.?initContainers.orValue([]).filter(c, !isSidecar(c)), '.')
dotsIn(host): size(host.split('.')) - 1
# Not `dev` or `app`: api.dev is more likely a Service in the namespace dev.
hasPublicDomain(host): >-
  last(host.split('.')) in ['com', 'net', 'org', 'io', 'gov', 'edu', 'co', 'jp', 'uk', 'de', 'fr', 'cn']

# A name that only the search list completes: `*.svc`, `[pod.]service` or `[pod.]service.namespace`.
isShortClusterName(host): host.endsWith('.svc') || namesAService(host.split('.'))
namesAService(parts): >-
  size(parts) <= 2 && size(named('Service', last(parts))) > 0
  || size(parts) in [2, 3] && hasServiceIn(parts[size(parts) - 2], last(parts))
# A Service with no namespace is taken to be in the workload's, or `grafana` would claim grafana.com.
hasServiceIn(name, ns): >-
  named('Service', name, ns).exists(service, namespaceOf(service) == ns || namespaceOf(object) == ns)

# The names that would stop resolving on musl with a lower ndots. Unlike a finding, this also looks into scripts, and
# takes `a.b` for a Service and its namespace even if the input does not show them.
namesBrokenByNdots(lower): >-
  (dottedHostUses.map(use, use.host).filter(host, dotsIn(host) >= lower && mayBeShortClusterName(host))
   + shortNamesInTexts.filter(host, dotsIn(host) >= lower)).distinct()
mayBeShortClusterName(host): >-
  isShortClusterName(host) || !hasPublicDomain(host)
  && (dotsIn(host) == 1 || dotsIn(host) == 2 && size(named('Service', host.split('.')[1])) > 0)
shortNamesInTexts: >-
  containers.map(c, envValuesOf(c) + scriptsOf(c)).flatten()
  .filter(text, text.contains('.svc') || text.contains('kubernetes.default'))
  .map(text, text.findAll('[a-z0-9.-]+')).flatten()
  .filter(word, word.endsWith('.svc') || word == 'kubernetes.default')
