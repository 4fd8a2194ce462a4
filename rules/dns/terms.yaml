# Which resolver the pod gets.
onWindows: >-
  podSpec.?os.?name.orValue('') == 'windows' || podSpec.?nodeSelector[?'kubernetes.io/os'].orValue('') == 'windows'
onHostNetwork: podSpec.?hostNetwork.orValue(false)
hasDefaultDnsPolicy: podSpec.?dnsPolicy.orValue('') in ['', 'ClusterFirst']
usesClusterDns: >-
  (hasDefaultDnsPolicy && !onHostNetwork || podSpec.?dnsPolicy.orValue('') == 'ClusterFirstWithHostNet') && !onWindows

# Ask `ndotsIsKnown` before `ndots`.
ndotsOptions: podSpec.?dnsConfig.?options.orValue([]).filter(option, option.?name.orValue('') == 'ndots')
ndotsIsKnown: resolverOption(podSpec, 'ndots', 5).hasValue()
ndots: resolverOption(podSpec, 'ndots', 5).value()

# The hosts that the containers name and look up, as `hostsIn` gives them. Never print `place`: it may hold a password.
aliasedHosts: podSpec.?hostAliases.orValue([]).map(alias, alias.?hostnames.orValue([])).flatten()
hostUses: containers.map(c, hostsIn(c, _envConfigMaps)).flatten().filter(use, !(use.host in aliasedHosts))
dottedHostUses: hostUses.filter(use, use.dots > 0)
longRunningDottedHostUses: dottedHostUses.filter(use, use.longRunning)

hostInUrl(text): "isURL(text) ? url(text).getHostname() : ''"
dotsIn(host): size(host.split('.')) - 1
wordsOfSetting(name): name.upperAscii().replace('-', '_').replace('.', '_').split('_')

# A setting with one of these words, also as in PUBLICHOST, holds a name that is shown or compared. BASE_URL is the
# program's own address, but STRIPE_BASE_URL=https://api.stripe.com is dialled.
_isDialled(use): >-
  !wordsOfSetting(use.setting).map(word, word.replace('HOSTNAME', '').replace('HOST', '').replace('URL', ''))
  .exists(word,
    word in ['PUBLIC', 'ADVERTISE', 'ADVERTISED', 'REDIRECT', 'CALLBACK', 'ORIGIN', 'ORIGINS', 'CORS', 'ALLOWED',
      'AUDIENCE', 'AUDIENCES', 'ISSUER', 'DOMAIN', 'DOMAINS', 'ROOT', 'SITE', 'LINK', 'DOCS', 'IMAGE', 'VIRTUAL', 'NO']
    || word in ['BASE', 'EXTERNAL'] && !_namesAnApi(use))
_namesAnApi(use): "'API' in wordsOfSetting(use.setting) || use.host.startsWith('api.')"

# Not `dev` or `app`: api.dev is more likely a Service in the namespace dev.
hasPublicDomain(host): >-
  last(host.split('.')) in ['com', 'net', 'org', 'io', 'gov', 'edu', 'co', 'jp', 'uk', 'de', 'fr', 'cn']
# With three labels or more, a country code is proof enough, and under https any public suffix is.
_isOutside(use): >-
  (hasPublicDomain(use.host)
    || use.dots >= 2 && publicSuffix(use.host) != '' && (use.scheme == 'https' || size(last(use.host.split('.'))) == 2))
  && !use.host.endsWith('.') && !isShortClusterName(use.host)

# A name that only the search list completes: `*.svc`, a StatefulSet's pod as in db-0.db-headless.data, or a Service of
# the input as `[pod.]service[.namespace]`.
isShortClusterName(host): >-
  host.endsWith('.svc') || [host.split('.')].exists(labels,
    size(labels) == 3 && labels[0].matches('-[0-9]+$') && !(labels[2] in ['', 'com', 'net', 'org'])
      && (labels[1] + '-').startsWith(labels[0].substring(0, labels[0].lastIndexOf('-') + 1))
    || size(labels) <= 2 && size(named('Service', last(labels))) > 0
    || size(labels) in [2, 3] && hasServiceIn(labels[size(labels) - 2], last(labels)))
# A Service with no namespace is taken to be in the workload's, or `grafana` would claim grafana.com.
hasServiceIn(name, ns): >-
  named('Service', name, ns).exists(service, namespaceOf(service) == ns || namespaceOf(object) == ns)
# Also takes `a.b` for a Service and its namespace, where the input does not show them.
mayBeShortClusterName(host): >-
  isShortClusterName(host) || !hasPublicDomain(host)
  && (dotsIn(host) == 1 || dotsIn(host) == 2 && size(named('Service', host.split('.')[1])) > 0)

# The names that a lower ndots would keep from the search list, and that may need it. Unlike a finding, this takes
# every dialled host that is not known to be outside, and also looks into scripts and mounted ConfigMaps.
namesBrokenByNdots(lower): >-
  (hostUses.filter(use, use.dots >= lower && !use.host.matches('[.]$|[.]svc[.]|[.]cluster[.]local$') && !isIP(use.host)
    && !_isOutside(use) && (_isDialled(use) || mayBeShortClusterName(use.host))).map(use, use.host)
   + _clusterNamesInTexts).filter(host, dotsIn(host) >= lower && (!ndotsIsKnown || dotsIn(host) < ndots)).distinct()
# Such as kubernetes.default, db.$(POD_NAMESPACE) and db.data.svc. The first search leaves little of a long script.
_clusterNamesInTexts: >-
  _textsOfPod.filter(text, text.contains('.svc') || text.contains('kubernetes.default')
    || text.contains('NAMESPACE') && text.contains('.$'))
  .map(text, text.findAll('\\S*[.](?:svc|default|[$])\\S*')).flatten()
  .map(text, text.findAll('(?:[a-z0-9.-]|[$][({][A-Z0-9_]+[)}]|[$][A-Z0-9_]+)+')).flatten()
  .filter(word, word == 'kubernetes.default' || word.matches('^[^.].*[.](svc|[$][({]?[A-Z0-9_]*NAMESPACE[)}]?)$'))
