id: field-misplaced
summary: A field is misspelt or at the wrong level, so its setting is lost
severity: warning
target: object
fragments: true
data:
  # So many maps have these that a neighbour with one proves nothing.
  commonKeys: [name, kind, type, apiVersion, metadata, spec]
each: {field: unknownFields(object)}
let:
  key: field.key
  isNewerThanOurTypes: targetVersion.known() && targetVersion.minor() > newestKnownRelease.minor()
  parent: "field.parent == '' ? 'the ' + object.kind : '`' + _shortPath(field.parent) + '`'"
  place: "field.places[0] == '' ? 'at the top level' : 'in `' + _shortPath(field.places[0]) + '`'"
when: >-
  !field.isEmpty && !stored && !key.matches('^([_.]|x-)') && !field.parent.matches('^status\\b') && !isNewerThanOurTypes
at: field.value
objectsTo: field.parent + ' ' + key
arms:
  - when: size(field.places) > 0 && !field.isAlsoInPlace && !(key in commonKeys)
    message: "`{{ key }}` is no field of {{ parent }}, so it is dropped or refused; it belongs {{ place }}"
    help: move it there; the setting then takes effect for the first time
  - when: has(field.spelling) && !field.isAlsoInPlace
    message: "`{{ key }}` is no field of {{ parent }}, so it is dropped or refused; did you mean `{{ field.spelling }}`?"
    help: write `{{ field.spelling }}`; the setting then takes effect for the first time

note:
  title: A field in the wrong place
  url: https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation
  what: A limit, a probe or a security setting is missing in the cluster, although the file shows it.
  why: >-
    The API server drops a field that it does not know, unless the client asks for strict validation. kubectl does
    ask, and then fails; Helm 3 only warns. Only an unknown field that is close to a real one is reported: one level
    off, in the other securityContext, or one letter away. Any other may be newer than this tool's types.
  versions: >-
    All. The rule is silent for a cluster that is newer than this tool knows. Observed on a 1.34 node: a delay under
    httpGet was dropped, and the probe killed the container.
  fix: Move or rename the field. Check its value, which has never been in force.
  sources:
    - https://kubernetes.io/docs/reference/using-api/api-concepts/#field-validation

examples:
  - name: indented too far
    server: rejects
    container: |
      livenessProbe:
        httpGet:
          port: 8080
          initialDelaySeconds: 40  # <- warning: it belongs in `containers[0].livenessProbe`
  - name: in its place
    container: |
      livenessProbe:
        httpGet:
          port: 8080
        initialDelaySeconds: 40
  - name: other slips
    server: rejects
    podSpec: |
      replicas: 3  # <- warning: it belongs in `spec`
      annotations: {team: shop}  # <- warning: it belongs in `spec.template.metadata`
      securityContext:
        readOnlyRootFilesystem: true  # <- warning: it belongs in `containers[*].securityContext`
    container: |
      securityContext:
        fsGroup: 10001  # <- warning: it belongs in `spec.template.spec.securityContext`
      resources:
        memory: 1Gi  # <- warning: it belongs in `containers[0].resources.limits`
      readynessProbe: {tcpSocket: {port: 8080}}  # <- warning: did you mean `readinessProbe`?
      image_pull_policy: Always  # <- warning: did you mean `imagePullPolicy`?
  - name: near no field, empty, or also in its place
    server: rejects
    podSpec: |
      securityContext: {fsGroup: 10001}
    container: |
      readinessProbe: {enabled: true, tcpSocket: {port: 8080}}
      tolerations: []
      securityContext: {fsGroup: 10001}
