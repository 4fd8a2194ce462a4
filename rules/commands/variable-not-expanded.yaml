id: variable-not-expanded
summary: A reference to a variable stays as text, because nothing expands it
severity: warning
target: container
data:
  expandThemselves: otel|opentelemetry|envsubst|fluent|vector|beat|logstash
let:
  env: container.?env.orValue([])
  # `+ ''` makes a placeholder plain text.
  names: env.map(e, e.?name.orValue('') + '')
when: size(env) > 0
arms:
  - each:
      entry: >-
        env.transformList(position, e, e.?value.orValue('').contains('$('), {'position': position, 'value': e.value})
      reference: referencesIn(entry.value)
    let:
      name: reference.name
      comesFromElsewhere: >-
        container.?envFrom.orValue([]).exists(source, _mayGive(source, name)) || name.startsWith('KUBERNETES_SERVICE_')
        || linksOn && (isLinkName(name) || isLinkUrl(name))
    when: reference.byKubelet && names.indexOf(name) > entry.position && !comesFromElsewhere && !_onWindows
    at: entry.value
    objectsTo: name
    message: "`{{ reference.text }}` stays as text, because {{ name }} is defined below it"
    labels:
      - {at: "env[names.indexOf(name)].name", text: defined too late}
    help: move {{ name }} above the entry that uses it

  - each: &references
      line: _execLines
      word: line.words.filter(word, word.contains('$'))
      reference: referencesIn(word)
    let:
      name: reference.name
      definition: env[names.lastIndexOf(name)]
    # A `$` in the variable's own value hints at a tool such as envsubst, which would replace this one too.
    when: >-
      !reference.byKubelet && name in names && !word.matches('\\s') && line.words[0] + '' != word + ''
      && !_isShellLike(line.words) && !definition.?value.orValue('').contains('$')
      && !(line.words[0] + ' ' + imageText(container)).matches(expandThemselves) && _runsWordsAsWritten
    at: word
    objectsTo: name
    message: "`{{ reference.text }}` stays as text, because no shell runs this {{ line.use }}"
    help: "{{ line.use == 'command' ? 'write `$(' + name + ')`, which the kubelet expands' : 'run it with `sh -c`' }}"
    fix:
      - when: >-
          line.use == 'command' && size(referencesIn(word)) == 1 && !word.contains('$$')
          && reference.text in ['$' + name, '${' + name + '}']
        replace: word
        value: word.replace(reference.text, '$(' + name + ')')
        risk: the program gets the value of {{ name }} in place of its name

  - each: *references
    let:
      name: reference.name
    when: >-
      reference.byKubelet && line.use == 'probe' && name in names && has(env[names.lastIndexOf(name)].valueFrom)
      && !_onWindows
    at: word
    objectsTo: name
    message: "`{{ reference.text }}` is not expanded, because a probe gets only literal values and {{ name }} has valueFrom"
    help: run the probe with `sh -c`, and write "${{ name }}"

note:
  title: Where Kubernetes expands variables
  url: https://kubernetes.io/docs/tasks/inject-data-application/define-interdependent-environment-variables/
  what: The program gets the text `$(POD_IP)` or `$POD_IP` in place of an address, or a probe never passes. Nothing warns.
  why: >-
    The kubelet expands only the form $(NAME). In `env` it knows the entries above, and in a probe only those with a
    literal value. $NAME and ${NAME} are a shell's forms, and no shell runs unless the command names one. With `args`
    alone the rule is silent, since the image's entry point may be a script.
  versions: >-
    All. Observed on a 1.34 node: each of these references stayed as text, and the probe never passed.
  fix: >-
    Define a variable before its use. In `command` and `args` write $(NAME). Run a probe or a hook with `sh -c`, and
    write "$NAME" there.
  sources:
    - https://kubernetes.io/docs/tasks/inject-data-application/define-interdependent-environment-variables/
    - https://github.com/kubernetes/kubernetes/issues/40846
    - https://github.com/kubernetes/kubernetes/pull/42273

examples:
  - name: defined too late
    container: |
      env:
        - name: ADVERTISE
          value: $(POD_IP):7000  # <- warning: `$(POD_IP)` stays as text, because POD_IP is defined below it
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
  - name: defined first
    container: |
      env:
        - {name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}
        - name: ADVERTISE
          value: $(POD_IP):7000
  - name: no shell
    container: |
      env: [{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
      command: [serve]
      args:
        - --bind=$POD_IP  # <- warning: no shell runs this command
  - name: in braces, in a hook
    container: |
      env: [{name: PORT, value: "7000"}]
      lifecycle:
        preStop:
          exec: {command: [drain, "--port=${PORT}"]}  # <- warning: no shell runs this hook
  - name: a probe
    container: |
      env: [{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
      readinessProbe:
        exec: {command: [ping, -c1, $(POD_IP)]}  # <- warning: a probe gets only literal values
  - name: a probe with a shell
    container: |
      env: [{name: POD_IP, valueFrom: {fieldRef: {fieldPath: status.podIP}}}]
      readinessProbe:
        exec: {command: [sh, -c, 'ping -c1 "$POD_IP"']}
  - name: an escaped dollar, and a source that may give the variable first
    container: |
      envFrom: [{secretRef: {name: db}, prefix: DB_}]
      env:
        - {name: URL, value: "$(DB_HOST)/$$(TABLE)"}
        - {name: DB_HOST, value: db}
        - {name: TABLE, value: orders}
