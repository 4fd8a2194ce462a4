_isPreInstallHook(o): annotation(o, 'helm.sh/hook').split(',').exists(event, event.trim().lowerAscii() == 'pre-install')
# Helm takes a weight that is no number for 0.
_hookWeightOf(o): >-
  isPlaceholder(annotation(o, 'helm.sh/hook-weight')) || annotation(o, 'helm.sh/hook-weight').matches('^[-+]?[0-9]{1,18}$')
  ? int(annotation(o, 'helm.sh/hook-weight')) : 0
