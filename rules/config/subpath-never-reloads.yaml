id: subpath-never-reloads
summary: A reloader watches a volume whose changes never reach the program's subPath mount
severity: warning
target: container
each:
  mount: "size(reloaders) > 0 && longRunning && !(container in reloaders) ? _mounts : []"
let:
  reloaders: >-
    longRunningContainers.filter(c, imageText(c).contains('reload') && image(c.image).name.matches('config(map)?-?reload'))
  name: mount.?name.orValue('')
  # Those that get the changes.
  wholeMounters: >-
    longRunningContainers.filter(c, c.?volumeMounts.orValue([]).exists(other,
      other.?name.orValue('') == name && other.?subPath.orValue('') == '' && !has(other.subPathExpr)))
  podsAreReplaced: _podAnnotations.exists(key, key.contains('checksum')) || _hasAnnotationWith('reloader')
when: >-
  size(_referencesOf(_volumeOf(mount).orValue({}))) > 0
  && size(wholeMounters) > 0 && wholeMounters.all(c, c in reloaders) && !podsAreReplaced && !_hasPatch(object)
at: [mount.subPath, mount.subPathExpr]
message: >-
  {{ wholeMounters[0].?name.orValue('the reloader') }} sees changes of the volume {{ name }}, but this subPath mount
  never gets them
help: mount the whole volume as a directory, and point the program at the file in it

note:
  title: A subPath mount gets no updates
  url: https://kubernetes.io/docs/concepts/configuration/configmap/
  what: After a change the reloader tells the program to reload. The program reads the old file again, and reports success.
  why: >-
    The kubelet updates a volume by writing new files and switching a link to them. A subPath mount is bound to the
    file that was there when the container started. The rule is silent if a checksum annotation or Reloader replaces
    the pods at a change.
  versions: >-
    All. Observed on a 1.34 node: after a change the whole mount had the new text, and the subPath mount the old.
  fix: Mount the directory in place of the file.
  sources:
    - https://kubernetes.io/docs/concepts/configuration/configmap/

examples:
  - name: the program has one file of it
    podSpec: |
      volumes: [{name: rules, configMap: {name: rules}}]
      containers:
        - name: app
          image: example.com/app:1.0
          volumeMounts:
            - name: rules
              mountPath: /etc/app/rules.yml
              subPath: rules.yml  # <- warning: reload sees changes of the volume rules
        - name: reload
          image: example.com/configmap-reload:0.9
          volumeMounts: [{name: rules, mountPath: /watched}]
  - name: both have the directory
    podSpec: |
      volumes: [{name: rules, configMap: {name: rules}}]
      containers:
        - name: app
          image: example.com/app:1.0
          volumeMounts:
            - name: rules
              mountPath: /etc/app
        - name: reload
          image: example.com/configmap-reload:0.9
          volumeMounts: [{name: rules, mountPath: /watched}]
  - name: with no reloader, subPath is ordinary
    podSpec: |
      volumes: [{name: rules, configMap: {name: rules}}]
    container: |
      volumeMounts: [{name: rules, mountPath: /etc/app/rules.yml, subPath: rules.yml}]
