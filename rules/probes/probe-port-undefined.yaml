id: probe-port-undefined
summary: A probe names a port that its container does not have
severity: error
target: container
each:
  kind: probeKinds
  handler: "['httpGet', 'tcpSocket'].filter(name, name in container[kind + 'Probe'])"
let:
  action: container[kind + 'Probe'][handler]
  port: action.port
  undefined: >-
    has(action.port) && type(port) == string
    && !container.?ports.orValue([]).exists(declared, has(declared.name) && declared.name == port)
    && !awaitsSubstitution(port)
  digits: port.matches('^[0-9]+$')
at: action.port
arms:
  - when: undefined && digits
    message: in quotes, "{{ port }}" is a port name and not a valid one, so the API server rejects the pod
    label: a string, not a number
    help: remove the quotes
    fix:
      - when: size(port) <= 5 && int(port) >= 1 && int(port) <= 65535
        replace: action.port
        value: int(port)
  - when: undefined && !digits
    message: >-
      the container has no port named "{{ port }}", so its {{ kind }} probe
      {{ kind == 'liveness' ? 'never fails and guards nothing' : 'never passes' }}
    label: no such port
    help: give one of this container's ports that name, or write the port's number

note:
  title: A probe's named port must be in its own container
  url: https://github.com/kubernetes/kubernetes/issues/139283
  what: >-
    With a readiness or startup probe, the pod never gets ready. With a liveness probe, a container that hangs is
    never restarted. Either way the pod gets Warning events.
  why: >-
    The API server does not compare a probe's port name with the container's ports. The kubelet does, finds none, and
    discards the attempt, which counts as neither success nor failure. The ports of other containers are not searched.
    A number in quotes is read as a name too, and that the server rejects.
  versions: "All. Observed on a 1.34 node: the pod stayed unready, with Warning events, until the names agreed."
  fix: Declare the port under that name in the same container, or use its number without quotes.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/139283
    - https://github.com/prometheus-community/helm-charts/issues/5856

examples:
  - name: the port has another name
    container: |
      ports:
        - {name: web, containerPort: 8080}
      readinessProbe:
        httpGet:
          port: http  # <- error: no port named "http", so its readiness probe never passes
  - name: the names agree
    container: |
      ports:
        - {name: web, containerPort: 8080}
      readinessProbe:
        httpGet:
          port: web
  - name: the port is another container's
    podSpec: |
      containers:
        - name: app
          image: example.com/app:1.0
          livenessProbe:
            tcpSocket: {port: web}  # <- error: never fails
        - name: proxy
          image: example.com/proxy:1.0
          ports: [{name: web, containerPort: 8080}]
  - name: a number in quotes
    server: rejects
    container: |
      readinessProbe:
        httpGet:
          port: "8080"  # <- error: the API server rejects
  - name: a number need not be declared
    container: |
      readinessProbe:
        httpGet: {port: 8080}
  - name: a placeholder
    server: skip
    container: |
      readinessProbe:
        httpGet:
          port: ${PORT}
