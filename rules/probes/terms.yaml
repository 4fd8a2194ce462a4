# Only long-running containers have probes.
probeKinds: "['startup', 'readiness', 'liveness'].filter(kind, longRunning && kind + 'Probe' in container)"

# The server turns 0 into the default too.
orDefault(number, fallback): "number.orValue(0) == 0 ? fallback : number.value()"
delayOf(probe): probe.?initialDelaySeconds.orValue(0)
periodOf(probe): orDefault(probe.?periodSeconds, 10)

# The pod gets no traffic until this probe has passed.
gatesTraffic(kind): kind == 'startup' || kind == 'readiness' && !has(container.startupProbe)
