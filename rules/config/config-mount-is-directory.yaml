id: config-mount-is-directory
summary: A mount that is meant to be one file of a ConfigMap or Secret becomes a directory
severity: warning
target: container
each:
  mount: _mounts.filter(mount, has(mount.subPath) || mount.?mountPath.orValue('').contains('.'))
let:
  volume: _volumeOf(mount).orValue({})
  reference: _referencesOf(volume)[0]
  items: reference.source.?items.orValue([])
  found: _objectsOf(reference)
  files: >-
    size(items) > 0 ? items.map(item, cleanPath(item.?path.orValue(''))) : found.map(o, _keysOf(o)).flatten().distinct()
  filesAreKnown: (size(items) > 0 || _keysAreKnown(found)) && !_hasPatch(object)
  subPath: mount.?subPath.orValue('')
when: (has(volume.configMap) || has(volume.secret)) && has(mount.mountPath) && !has(mount.subPathExpr)
arms:
  # The kubelet's own entries in the volume start with two dots.
  - when: >-
      subPath != '' && !files.exists(file, isWithin(file, subPath)) && !subPath.startsWith('..')
      && _isRequired(reference) && filesAreKnown
    at: mount.subPath
    message: >-
      {{ mount.mountPath }} will be an empty directory, because the volume has no file {{ subPath }}; it has
      {{ size(files) > 5 ? files.slice(0, 5) + ['…'] : files }}
    help: set subPath to the name of a file of the volume

  - let:
      path: cleanPath(mount.mountPath)
      name: last(path.split('/'))
      nested: name + '/' + name
    when: >-
      subPath == '' && name in files
      && name.matches('\\.(conf|cfg|cnf|ini|ya?ml|json|toml|xml|properties|pem|crt|key|sh|py|js|html|txt|sql|env)$')
      && filesAreKnown && !mentions(container, nested) && !_configMapTexts.exists(text, text.contains(nested))
    at: mount.mountPath
    message: "{{ path }} will be a directory, not a file: the file lands at {{ path }}/{{ name }}"
    help: "add `subPath: {{ name }}`, or mount the directory above it"
    fix:
      - set: mount.subPath
        value: name
        risk: "{{ path }} becomes a file, which no longer follows changes of the {{ reference.kind }}"

note:
  title: A mounted file that turns out to be a directory
  url: https://github.com/kubernetes/kubernetes/issues/62156
  what: >-
    The program finds a directory where its file should be, and fails or runs on its defaults. If the image has a
    file at that path, the container does not start: "not a directory".
  why: >-
    A volume is a directory, and mountPath is where that directory goes. subPath picks one entry of it. If there is no
    such entry, the kubelet makes an empty directory of that name, and no event tells.
  versions: >-
    All. Observed on a 1.34 node: a directory, both with a wrong subPath and with none.
  fix: Set subPath to the key, or to the path that `items` gives the key.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/62156

examples:
  - name: no key has that name
    podSpec: &volume |
      volumes: [{name: settings, configMap: {name: api}}]
    container: |
      volumeMounts:
        - name: settings
          mountPath: /etc/api.toml
          subPath: config.toml  # <- warning: has no file config.toml; it has api.toml
    manifest: &settings |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: api}
      data: {api.toml: debug = false}
  - name: subPath is the key
    podSpec: *volume
    container: |
      volumeMounts:
        - name: settings
          mountPath: /etc/api.toml
          subPath: api.toml
    manifest: *settings
  - name: no subPath
    podSpec: *volume
    container: |
      volumeMounts:
        - {name: settings, mountPath: /etc/api.toml}  # <- warning: lands at /etc/api.toml/api.toml
    manifest: *settings
  - name: items rename the key
    podSpec: |
      volumes: [{name: settings, secret: {secretName: api, items: [{key: api.toml, path: conf/main.toml}]}}]
    container: |
      volumeMounts:
        - {name: settings, mountPath: /etc/api.toml, subPath: api.toml}  # <- warning: it has conf/main.toml
        - {name: settings, mountPath: /etc/api, subPath: ./conf}
  - name: the program is told of the nested path
    podSpec: *volume
    container: |
      args: [--config=/etc/api.toml/api.toml]
      volumeMounts: [{name: settings, mountPath: /etc/api.toml}]
    manifest: *settings
