id: helm-float-integer
summary: Helm has printed a whole number in scientific notation
severity: warning
target: object
kinds: [workload, ConfigMap]
fragments: true
data:
  # As Go prints a float from a million on. People write 1e6.
  float: '[1-9](\.\d*[1-9])?e\+(0[6-9]|1\d)'
  # These formats read it as a number.
  typedFiles: '\.(ya?ml|json|rules|py|js|lua)$'
each:
  # Each {place, texts}, where a text ends in the number.
  found: "object.kind == 'ConfigMap' ? inData : inContainers"
  number: found.texts.map(text, last(text.findAll(float)))
let:
  inContainers: >-
    podSpecs(object).map(spec, containersOf(spec)).flatten().map(c, envValuesOf(c) + commandLine(c)).flatten()
    .filter(text, text.contains('e+')).map(text, {'place': text, 'texts': text.findAll('^(-[\\w.-]+=)?' + float + '$')})
  inData: >-
    object.?data.orValue({}).transformList(key, text, text.contains('e+'), {'place': text, 'texts':
      text.trim().matches('^' + float + '$') ? [text]
      : key.matches(typedFiles) || parseJson(text).hasValue() ? []
      : text.findAll('(?m)^[ \\t]*(export )?\\w[\\w.-]*([ \\t]*=[ \\t]*|[ \\t]+)["\']?' + float + '["\']?;?[ \\t\\r]*$')})
  digits: number.split('e+')[0].replace('.', '')
  zeros: int(number.split('e+')[1]) + 1 - size(digits)
  whole: digits + '0000000000000000000'.substring(0, zeros)
when: zeros >= 0
at: found.place
objectsTo: number
message: "`{{ number }}` is how Helm prints {{ whole }}, and a program that wants a whole number refuses it"
help: add `| int64` in the template, or put the number in quotes in the values

note:
  title: Helm prints large numbers as floats
  url: https://github.com/helm/helm/issues/13254
  what: A size, a timeout or an account number arrives as 1.048576e+07. The program fails at its start, or uses its default.
  why: >-
    Helm reads every number of a values file as a float, and Go prints a float in scientific notation from a million
    on, also through `quote`. Smaller values work, so the template looks right. A live scan does not read ConfigMap
    values of more than 4 KiB.
  versions: >-
    Helm 3 and 4. Observed on a 1.34 node: 10485760 reached the container as 1.048576e+07, and whole with int64.
  fix: Write `{{ .Values.size | int64 }}` in the template. In another's chart, give the value as a string.
  sources:
    - https://github.com/helm/helm/issues/13254
    - https://github.com/helm/helm/issues/6431
    - https://github.com/roxy-wi/IncidentRelay/issues/79

examples:
  - name: a variable and a flag
    container: |
      env:
        - name: UPLOAD_LIMIT
          value: "1.048576e+07"  # <- warning: `1.048576e+07` is how Helm prints 10485760
      args:
        - --max-series=2e+06  # <- warning: prints 2000000
  - name: digits
    container: |
      env:
        - name: UPLOAD_LIMIT
          value: "10485760"
      args:
        - --max-series=2000000
  - name: a ConfigMap
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: broker}
      data:
        account: "1.23456789012e+11"  # <- warning: prints 123456789012
        server.properties: |  # <- warning: prints 1073741824
          num.partitions=3
          log.segment.bytes=1.073741824e+09
        limits.yaml: "maxMessages: 1e+06"
        query: sum(bytes_total) / 1e+06
        fraction: "1.23456789e+06"
