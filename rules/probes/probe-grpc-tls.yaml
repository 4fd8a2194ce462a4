id: probe-grpc-tls
summary: A gRPC probe speaks plain text to a TLS port
severity: warning
target: container
data:
  tlsWords: [tls, mtls, https, grpcs]
  negations: ["no", non]
each: {kind: probeKinds}
let:
  probe: container[kind + 'Probe']
  tlsPorts: >-
    container.?ports.orValue([]).filter(port,
      has(port.name) && port.?containerPort.orValue(0) == probe.grpc.port
      && port.name.split('-').exists(word, word in tlsWords) && !port.name.split('-').exists(word, word in negations))
when: has(probe.grpc) && has(probe.grpc.port) && probe.grpc.?mode.orValue('') != 'TLS' && size(tlsPorts) > 0
at: probe.grpc.port
message: >-
  the {{ kind }} probe speaks plain text, so it never passes if port {{ probe.grpc.port }} ({{ tlsPorts[0].name }})
  serves TLS
label: probed without TLS
labels:
  - {at: "tlsPorts[0].name", text: named as a TLS port}
help: probe a separate plain-text health port, or use an exec probe that runs `grpc_health_probe -tls`

note:
  title: "KEP-4939: TLS in gRPC probes"
  credit: Tsubasa Nagasawa, 2025-02-08
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4939-grpc-probe-with-tls
  what: The probe fails every time against a healthy server. The pod never gets ready, or is restarted without end.
  why: >-
    The kubelet's gRPC client does not use TLS. A manifest does not say what a port serves, so the rule goes by the
    port's name; the number 443 alone does not count.
  versions: >-
    All that have gRPC probes, which are on by default from 1.24. KEP-4939 plans `grpc.mode: TLS` as an alpha for 1.37.
    It is unconfirmed that it shipped.
  fix: Serve the health service on a second port without TLS, or run grpc_health_probe with -tls from an exec probe.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4939-grpc-probe-with-tls

examples:
  - name: the probed port serves TLS
    container: |
      ports:
        - {name: grpc-tls, containerPort: 8443}
      readinessProbe:
        grpc:
          port: 8443  # <- warning: port 8443 (grpc-tls) serves TLS
  - name: a separate health port
    container: |
      ports:
        - {name: grpc-tls, containerPort: 8443}
        - {name: health, containerPort: 8081}
      readinessProbe:
        grpc:
          port: 8081
  - name: a name that denies TLS, and a number that proves nothing
    container: |
      ports:
        - {name: grpc-no-tls, containerPort: 9000}
        - {containerPort: 443}
      readinessProbe:
        grpc: {port: 9000}
      livenessProbe:
        grpc: {port: 443}
