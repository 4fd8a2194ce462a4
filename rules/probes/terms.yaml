# Only long-running containers have probes.
probeKinds: "['startup', 'readiness', 'liveness'].filter(kind, longRunning && kind + 'Probe' in container)"

# The server turns 0 into the default too.
orDefault(number, fallback): "number.orValue(0) == 0 ? fallback : number.value()"
delayOf(probe): probe.?initialDelaySeconds.orValue(0)
periodOf(probe): orDefault(probe.?periodSeconds, 10)
timeoutOf(probe): orDefault(probe.?timeoutSeconds, 1)
failuresOf(probe): orDefault(probe.?failureThreshold, 3)

# The pod gets no traffic until this probe has passed.
gatesTraffic(kind): kind == 'startup' || kind == 'readiness' && !has(container.startupProbe)

# Handlers are equal if they are so once the server has filled in its defaults.
textOrDefault(text, fallback): "text.orValue('') == '' ? fallback : text.value()"
sameHttpGet(a, b): >-
  textOrDefault(a.?path, '/') == textOrDefault(b.?path, '/') && a.?port.orValue(0) == b.?port.orValue(0)
  && textOrDefault(a.?scheme, 'HTTP') == textOrDefault(b.?scheme, 'HTTP') && a.?host.orValue('') == b.?host.orValue('')
  && a.?httpHeaders.orValue([]) == b.?httpHeaders.orValue([])
  && textOrDefault(a.?protocol, 'HTTP1') == textOrDefault(b.?protocol, 'HTTP1')
sameExec(a, b): a.?command.orValue([]) == b.?command.orValue([])
sameGrpc(a, b): >-
  a.?port.orValue(0) == b.?port.orValue(0) && a.?service.orValue('') == b.?service.orValue('')
  && a.?mode.orValue('') == b.?mode.orValue('')
