id: postgres-major-changed
summary: A new major version of Postgres cannot open the data directory of the old one
severity: error
target: change
kinds: [workload]
once: true
each:
  c: serversOf([object]).filter(c, _isOfficial(c, 'postgres'))
  old: serversOf([oldObject]).filter(old, old.?name.orValue('') == c.?name.orValue('') && _isOfficial(old, 'postgres'))
let:
  # Before 10, a major version has two numbers.
  majorOf(it): image(it.image).tag.find('^([1-9][0-9]|9[.][0-9])\\b')
  hasNewLayout(it): size(majorOf(it)) == 2 && int(majorOf(it)) >= 18
  runsServer(it): >-
    size(it.?command.orValue([])) == 0
    && it.?args.orValue([]).all(i, arg, (i > 0 || arg == 'postgres' || arg.startsWith('-')) && !arg.matches('^-D|data[-_]directory'))
  settingOf(it): variablesOf(it, _envConfigMapsOf([it])).filter(variable, variable.name == 'PGDATA')
  mayBeSet(it): hasEnvEntry(it, 'PGDATA') || it.?envFrom.orValue([]).exists(source, _mayGive(source, 'PGDATA'))
  # Empty if it is unknown.
  directoryOf(it): >-
    size(settingOf(it)) > 0 ? (settingOf(it)[0].value.contains('$') ? '' : cleanPath(settingOf(it)[0].value))
    : mayBeSet(it) ? '' : hasNewLayout(it) ? '/var/lib/postgresql/' + majorOf(it) + '/docker' : '/var/lib/postgresql/data'
  # Before 18 the image has a volume of its own at the default directory, which hides a mount above it.
  mountsOver(it, directory): >-
    it.?volumeMounts.orValue([]).filter(mount, has(mount.name) && has(mount.mountPath) && isWithin(directory, mount.mountPath)
    && (hasNewLayout(it) || !isWithin(directory, '/var/lib/postgresql/data') || isWithin(mount.mountPath, '/var/lib/postgresql/data')))
  claimOf(w, mount): >-
    w.?spec.?volumeClaimTemplates.orValue([]).exists(template, nameOf(template) == mount.name) ? ['template ' + mount.name]
    : podSpecs(w)[0].?volumes.orValue([]).filter(volume, volume.?name.orValue('') == mount.name)
    .map(volume, [?volume.?persistentVolumeClaim.?claimName]).flatten()
  # The claim, and the path on it; empty if the directory is on none.
  placeOf(w, it, directory): >-
    mountsOver(it, directory).filter(mount, mountsOver(it, directory).all(other, isWithin(mount.mountPath, other.mountPath)))
    .map(mount, claimOf(w, mount).map(claim, claim + ':' + cleanPath('/' + mount.?subPath.orValue('') + '/'
      + directory.substring(size(cleanPath(mount.mountPath)))))).flatten()
  place: placeOf(object, c, directoryOf(c))
  # It may run pg_upgrade.
  hasNewInitContainer: differences(oldObject, object, 'spec').exists(it, has(it.new) && it.path.contains('initContainers'))
when: >-
  majorOf(c) != '' && majorOf(old) != '' && majorOf(c) != majorOf(old) && runsServer(c) && runsServer(old)
  && size(place) > 0 && place == placeOf(oldObject, old, before(directoryOf(old))) && !hasNewInitContainer
at: c.image
objectsTo: majorOf(c)
message: Postgres {{ majorOf(c) }} cannot open the data directory of {{ majorOf(old) }}, so this pod will not start
labels:
  - {at: old.image, text: before the change}
help: stay on {{ majorOf(old) }} until the data has been dumped and restored, or upgraded with pg_upgrade

note:
  title: Major versions of Postgres
  url: https://github.com/concourse/concourse/issues/8912
  what: The new pod exits with "database files are incompatible with server", again and again.
  why: >-
    The format of a data directory belongs to one major version, and the official image does not convert it. Update bots
    propose a new major like any other tag. The rule is silent if an init container is added or changed, since that may
    run pg_upgrade.
  versions: All.
  fix: Dump and restore the data, or run pg_upgrade, and change the tag with that.
  sources:
    - https://github.com/concourse/concourse/issues/8912
    - https://github.com/bitnami/charts/issues/9288

examples:
  - name: a new major version
    old:
      container: |
        image: postgres:15.6
        volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
      podSpec: |
        volumes: [{name: data, persistentVolumeClaim: {claimName: db}}]
    container: |
      image: postgres:16.2  # <- error: Postgres 16 cannot open the data directory of 15
      volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
    podSpec: |
      volumes: [{name: data, persistentVolumeClaim: {claimName: db}}]
  - name: a new minor version
    old:
      container: |
        image: postgres:15.6
        volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
      podSpec: |
        volumes: [{name: data, persistentVolumeClaim: {claimName: db}}]
    container: |
      image: postgres:15.7-alpine
      volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
    podSpec: |
      volumes: [{name: data, persistentVolumeClaim: {claimName: db}}]
  - name: the data is on no claim
    old:
      container: |
        image: postgres:15
        volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
      podSpec: |
        volumes: [{name: data, emptyDir: {}}]
    container: |
      image: postgres:16
      volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
    podSpec: |
      volumes: [{name: data, emptyDir: {}}]
  - name: a new claim for the new version
    old:
      container: |
        image: postgres:15
        volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
      podSpec: |
        volumes: [{name: data, persistentVolumeClaim: {claimName: db}}]
    container: |
      image: postgres:16
      volumeMounts: [{name: data, mountPath: /var/lib/postgresql/data}]
    podSpec: |
      volumes: [{name: data, persistentVolumeClaim: {claimName: db-16}}]
