id: probe-grpc-tls
summary: A gRPC probe speaks plain text to a TLS port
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
  asksForTls: probe.grpc.?mode.orValue('') == 'TLS'
  # The field survives only where its gate is on. Unlike `stored`, this holds in an admission policy too.
  serverKeptIt: object.?metadata.?uid.hasValue()
when: has(probe.grpc) && has(probe.grpc.port)
help: probe a separate plain-text health port, or use an exec probe that runs `grpc_health_probe -tls`
arms:
  - when: "!asksForTls && size(tlsPorts) > 0"
    severity: warning
    at: probe.grpc.port
    message: >-
      the {{ kind }} probe speaks plain text, so it never passes if port {{ probe.grpc.port }} ({{ tlsPorts[0].name }})
      serves TLS
    label: probed without TLS
    labels:
      - {at: "tlsPorts[0].name", text: named as a TLS port}
  - when: asksForTls && !serverKeptIt && kubeVersion.below('1.37')
    severity: warning
    at: probe.grpc.mode
    message: >-
      Kubernetes {{ kubeVersion.release() }} has no grpc.mode, so the manifest is refused or the {{ kind }} probe speaks
      plain text
    label: new in 1.37
  - when: asksForTls && !serverKeptIt && !kubeVersion.below('1.37')
    severity: info
    at: probe.grpc.mode
    message: the {{ kind }} probe speaks TLS only where the gate GRPCContainerProbeTLS is on, which by default it is not
    label: needs Kubernetes 1.37 and a feature gate

note:
  title: "KEP-4939: TLS in gRPC probes"
  fieldNotes:
    - heading: "KEP-4939: Support TLS in gRPC probe"
      date: 2025-02-08
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4939-grpc-probe-with-tls
  what: The probe fails every time against a healthy server. The pod never gets ready, or is restarted without end.
  why: >-
    The kubelet's gRPC client does not use TLS. A manifest does not say what a port serves, so the rule goes by the
    port's name; the number 443 alone does not count.
  versions: >-
    All that have gRPC probes, which are on by default from 1.24. 1.37 adds `grpc.mode: TLS` behind the gate
    GRPCContainerProbeTLS, which is off by default; a stored object that has the field shows that it is on. Observed on
    a 1.34 server: the field is refused.
  fix: Serve the health service on a second port without TLS, or run grpc_health_probe with -tls from an exec probe.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-node/4939-grpc-probe-with-tls
    - https://github.com/kubernetes/kubernetes/issues/137762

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
  - name: the TLS mode before 1.37
    kubeVersion: "1.34"
    server: rejects
    container: |
      readinessProbe:
        grpc:
          port: 8443
          mode: TLS  # <- warning: 1.34 has no grpc.mode
  - name: the TLS mode needs its gate
    kubeVersion: "1.37"
    container: |
      readinessProbe:
        grpc:
          port: 8443
          mode: TLS  # <- info: GRPCContainerProbeTLS
  - name: a stored object that kept the mode
    server: skip
    manifest: |
      apiVersion: v1
      kind: Pod
      metadata: {name: shop, uid: 7c1f0a52-5d0b-4a39-9f43-2b6a1c0e8d11}
      spec:
        containers:
          - name: app
            image: example.com/app:1.0
            ports: [{name: grpc-tls, containerPort: 8443}]
            readinessProbe:
              grpc: {port: 8443, mode: TLS}
