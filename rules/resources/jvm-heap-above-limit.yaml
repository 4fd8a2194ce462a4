id: jvm-heap-above-limit
summary: A JVM's heap may grow to the container's memory limit or beyond
severity: warning
target: container
fragments: true
let:
  limit: container.resources.limits.memory
  options: >-
    commandLine(container).filter(word, word.contains('-X')).map(word, {'value': word, 'place': word})
    + variablesOf(container, _envConfigMaps).filter(variable,
      variable.value.contains('-X') && variable.name.upperAscii().matches('(OPTS|OPTIONS|ARGS|FLAGS)$'))
  heaps: >-
    options.map(option, (jvmSizes(option.value, '-Xmx') + jvmSizes(option.value, '-XX:MaxHeapSize='))
      .map(heap, {'size': heap, 'option': option})).flatten()
  # Which of several wins depends on the image's start script.
  smallest: heaps.filter(heap, heap.size.bytes == leastBytes)[0]
  leastBytes: heaps.map(heap, heap.size.bytes).min()
  isInContainer: smallest.option.value + '' == smallest.option.place + ''
when: >-
  container.?resources.?limits.?memory.hasValue() && size(heaps) > 0 && heaps.all(heap, has(heap.size.bytes))
  && isQuantity(string(limit)) && !quantity(string(limit)).isLessThan(quantity('1Mi'))
  && !quantity(string(leastBytes)).isLessThan(quantity(string(limit)))
at: "isInContainer ? smallest.option.place : limit"
objectsTo: smallest.size.text + ' in ' + string(limit)
message: the heap may grow to {{ smallest.size.text }}, but the container is killed at {{ limit }}
labels:
  - {at: limit, text: for the heap and all else, when: isInContainer}
  - {at: smallest.option.value, text: sets the heap, when: "!isInContainer"}
help: leave about a quarter of the limit free, as `-XX:MaxRAMPercentage=75` does in place of -Xmx

note:
  title: A Java heap as large as the memory limit
  url: https://github.com/bitnami/charts/issues/29670
  what: The pod runs well at first, and is OOMKilled under load. The log shows no OutOfMemoryError.
  why: >-
    A JVM that is allowed a large heap grows it rather than collect, and needs memory for classes, threads and buffers
    besides. The kernel kills the container before the JVM meets its own bound. A JVM's g is 2^30 bytes, which is more
    than a limit's G.
  versions: All.
  fix: Lower -Xmx or raise the limit. Or remove -Xmx, and size the heap from the limit with -XX:MaxRAMPercentage.
  sources:
    - https://github.com/bitnami/charts/issues/29670

examples:
  - name: the heap is the whole limit
    container: |
      env:
        - name: JAVA_TOOL_OPTIONS
          value: -Xms512m -Xmx1024m  # <- warning: may grow to 1024m, but the container is killed at 1Gi
      resources: {limits: {memory: 1Gi}}
  - name: room is left
    container: |
      env:
        - name: JAVA_TOOL_OPTIONS
          value: -Xms512m -Xmx768m
      resources: {limits: {memory: 1Gi}}
  - name: a ConfigMap sets it
    container: |
      envFrom: [{configMapRef: {name: java}}]
      resources: {limits: {memory: 2G}}  # <- warning: may grow to 2g
    manifest: |
      apiVersion: v1
      kind: ConfigMap
      metadata: {name: java}
      data: {ES_JAVA_OPTS: -Xmx2g}
  - name: another size may win
    container: |
      command: [java, -Xmx4g, -Xmx$(HEAP), -jar, app.jar]
      resources: {limits: {memory: 1Gi}}
