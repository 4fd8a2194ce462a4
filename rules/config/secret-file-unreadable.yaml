id: secret-file-unreadable
summary: A container's user may not read the files of a Secret or ConfigMap volume
severity: warning
target: container
each:
  mount: "user > 0 && !podSpec.?securityContext.?fsGroup.hasValue() ? _mounts : []"
let:
  user: _securitySetting('runAsUser').orValue(0)
  volume: _volumeOf(mount).orValue({})
  references: _referencesOf(volume)
  defaultMode: volume.?secret.or(volume.?configMap).or(volume.?projected).?defaultMode.orValue(420)
  modes: >-
    references.map(reference, size(reference.source.?items.orValue([])) == 0 ? [defaultMode]
      : reference.source.items.filter(item, isWithin(item.?path.orValue(''), mount.?subPath.orValue('')))
        .map(item, item.?mode.orValue(defaultMode))).flatten()
  # Without runAsGroup the image decides, and the group is often 0.
  mayBeInRootGroup: >-
    _securitySetting('runAsGroup').orValue(0) == 0 || 0 in podSpec.?securityContext.?supplementalGroups.orValue([])
  # The kubelet gives a projected token to the pod's user.
  holdsOnlyConfig: size(references) > 0 && size(references) >= size(volume.?projected.?sources.orValue([]))
  # file-mode-decimal reports these.
  lacksZero: modes.exists(mode, mode > 511 || !stored && spelling(mode) in ['400', '440', '444', '500'])
  mayReadAnything: runsPrivileged || addedCapabilities.exists(name, name.upperAscii().matches('DAC_|^ALL$'))
  mode: modes[0]
when: >-
  holdsOnlyConfig && size(modes) > 0 && modes.all(m, m / 4 % 2 == 0 && !(mayBeInRootGroup && m / 32 % 2 == 1))
  && references.all(reference, _isRequired(reference)) && !lacksZero && !mayReadAnything
  && !_onWindows && !_onOpenShift && !_hasPatch(object)
at: mode
objectsTo: mount.name
message: >-
  the files of {{ mount.name }} belong to root with mode 0{{ mode / 64 }}{{ mode / 8 % 8 }}{{ mode % 8 }}, so user
  {{ user }} cannot read them
labels:
  - {at: user, text: "{{ container.?name.orValue('the container') }} runs as this user"}
help: set `fsGroup` in the pod's securityContext, or use a mode that lets others read

note:
  title: Secret files belong to root
  url: https://kubernetes.io/docs/concepts/configuration/secret/
  what: The pod starts, and the program gets "Permission denied" for its key or its configuration.
  why: >-
    The files of such a volume belong to user 0 and group 0, whatever runAsUser says. A strict mode therefore shuts out
    the container too. With fsGroup the kubelet gives the files to that group, and lets the group read them. OpenShift
    adds an fsGroup by itself, so the rule is silent where the scan has a sign of it.
  versions: >-
    All. Observed on a 1.34 node: user 10001 could not read a file of mode 0400, and could with fsGroup.
  fix: Set fsGroup. It also changes the group of the files on the pod's persistent volumes.
  sources:
    - https://kubernetes.io/docs/concepts/configuration/secret/

examples:
  - name: only root may read
    podSpec: |
      securityContext: {runAsUser: 10001}
      volumes:
        - name: signing
          secret:
            secretName: signing
            defaultMode: 0400  # <- warning: with mode 0400, so user 10001 cannot read them
    container: &mount |
      volumeMounts: [{name: signing, mountPath: /signing}]
  - name: with fsGroup
    podSpec: |
      securityContext: {runAsUser: 10001, fsGroup: 10001}
      volumes:
        - name: signing
          secret:
            secretName: signing
            defaultMode: 0400
    container: *mount
  - name: a projected item for the group of root
    podSpec: |
      securityContext: {runAsUser: 10001, runAsGroup: 10001}
      volumes:
        - name: signing
          projected:
            sources:
              - secret: {name: signing, items: [{key: key, path: key, mode: 0440}]}  # <- warning: mode 0440
    container: *mount
  - name: the group may be that of root
    podSpec: |
      securityContext: {runAsUser: 10001}
      volumes: [{name: signing, secret: {secretName: signing, defaultMode: 0440}}]
    container: *mount
