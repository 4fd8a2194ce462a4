# A kube-proxy container is known by its image. RKE2 ships all components in one image, so there the name counts too.
isKubeProxy(c): >-
  imageText(c).matches('(^|/)kube-proxy(-(amd64|arm64|arm|ppc64le|s390x))?([:@][^/]*)?$')
  || imageText(c).matches('(^|/)hardened-kubernetes([:@][^/]*)?$') && c.?name.orValue('') == 'kube-proxy'
kubeProxiesOf(o): podSpecs(o).map(spec, spec.?containers.orValue([]).filter(c, isKubeProxy(c))).flatten()
kubeProxies: (everywhere('DaemonSet') + everywhere('Pod')).map(o, kubeProxiesOf(o)).flatten()
proxyConfigs: everywhere('KubeProxyConfiguration')

# Unknown unless `container` runs kube-proxy.
versionIfKubeProxy: "!isInit && isKubeProxy(container) ? tagVersion(container) : version('')"

# The oldest kube-proxy in the scan; without one, the server's version.
kubeProxyVersions: kubeProxies.map(c, tagVersion(c)).filter(v, v.known())
kubeProxyVersion: "size(kubeProxyVersions) > 0 ? kubeProxyVersions.min() : kubeVersion"

# Flags often sit in one `sh -c` string, so the command line is split at white space and loses its quotes.
commandWords(c): >-
  commandLine(c).map(item, string(item)).join(' ').replace('"', '').replace("'", '').findAll('\\S+')
valuesAfter(words, names): >-
  words.transformList(i, word, word.split('=')[0] in names,
  word.contains('=') ? word.substring(word.indexOf('=') + 1) : words[?(i + 1)].orValue(''))
# Every value of a flag with one of these names, written `--flag=x` or `--flag x`. The last one counts.
flagValues(c, names): valuesAfter(commandWords(c), names)
flagValue(c, names): last([''] + flagValues(c, names))
mayEnableGate(c, gate): >-
  flagValues(c, ['--feature-gates']).exists(gates, gate + '=true' in gates.split(',') || isPlaceholder(gates))

# kube-proxy ignores --proxy-mode once it is given a config file.
setsModeByFlag(c): size(flagValues(c, ['--proxy-mode'])) > 0 && size(flagValues(c, ['--config'])) == 0
modeFlagValue(c): flagValue(c, ['--proxy-mode'])
modeFlagItem(c): last(commandLine(c).filter(item, string(item).contains('--proxy-mode')))

# The places that choose nftables mode; none if any place chooses another. An empty mode means iptables.
proxiesWithModeFlag: kubeProxies.filter(c, setsModeByFlag(c))
nftablesSettings: >-
  proxyConfigs.all(config, config.?mode.orValue('') == 'nftables')
  && proxiesWithModeFlag.all(c, modeFlagValue(c) == 'nftables')
  ? proxyConfigs.map(config, config.mode) + proxiesWithModeFlag.map(c, modeFlagItem(c)) : []
