id: secret-trailing-newline
summary: A Secret's value ends in a newline, which becomes part of a variable
severity: warning
target: object
kinds: [Secret]
each:
  field: "[?object.?data, ?object.?stringData]"
  key: field.transformList(key, value, endsInNewline(value), key)
let:
  # `NAME/KEY` for each key that a variable of the namespace takes, and `NAME/` for all keys of a Secret.
  taken: >-
    inNamespace('workload').map(w, podSpecs(w).map(spec, containersOf(spec)).flatten()).flatten().map(c,
      c.?env.orValue([]).map(e, [?e.?valueFrom.?secretKeyRef]).flatten()
      + c.?envFrom.orValue([]).map(from, [?from.?secretRef]).flatten()).flatten()
    .map(source, source.?name.orValue('') + '/' + source.?key.orValue(''))
  isEncoded: "!(key in object.?stringData.orValue({}))"
  # stringData wins.
  value: "isEncoded ? object.data[key] : object.stringData[key]"
when: endsInNewline(value) && (nameOf(object) + '/' + key in taken || nameOf(object) + '/' in taken)
at: value
objectsTo: key
message: the value of `{{ key }}` ends in a newline, which becomes part of the variable
help: >-
  {{ isEncoded ? 'encode it again with `printf %s VALUE | base64`' : 'write `|-` in place of `|`' }}, unless the
  server that checks it was set up with the newline

note:
  title: A newline at the end of a Secret
  url: https://kubernetes.io/docs/tasks/configmap-secret/managing-secret-using-kubectl/
  what: Authentication fails with a password or token that looks right wherever it is printed.
  why: >-
    `echo VALUE | base64` encodes the newline that echo adds, YAML's `|` keeps the last line break, and so does a file
    that an editor saved. The kubelet hands the variable over byte for byte. Only a value of one word is reported, and
    only if a variable takes it. The reader notes that one fact and overwrites the value, so no rule sees it. Secrets
    are never read from a cluster.
  versions: >-
    All. Observed on a 1.34 node: the variable kept the newline.
  fix: >-
    Encode with `printf %s`, or write `|-`. A database that was created with this Secret may have the newline in its
    password; change that too.
  sources:
    - https://kubernetes.io/docs/tasks/configmap-secret/managing-secret-using-kubectl/

examples:
  - name: encoded with echo
    container: &variable |
      env: [{name: TOKEN, valueFrom: {secretKeyRef: {name: api, key: token}}}]
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: api}
      data:
        token: c2FtcGxlCg==  # <- warning: the value of `token` ends in a newline
  - name: encoded with printf
    container: *variable
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: api}
      data:
        token: c2FtcGxl
  - name: a block scalar, beside a text of several lines
    container: |
      envFrom: [{secretRef: {name: api}}]
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: api}
      stringData:
        TOKEN: |  # <- warning: `TOKEN`
          sample
        HOSTS: |
          first
          second
  - name: no variable takes it
    container: *variable
    manifest: |
      apiVersion: v1
      kind: Secret
      metadata: {name: api}
      stringData: {token: sample, file: "sample\n"}
