id: no-host-port
summary: A host port allows one pod on each node
severity: {warning: port.hostPort < lowestFreePort, info: otherwise}
target: container
data: {lowestFreePort: 1024}
each: {port: container.?ports}
let: {isBound: "port.?hostPort.orValue(0) > 0"}
when: isBound
at: port.hostPort
message: only one pod on each node can bind port {{ port.hostPort }}
help: use a Service
label: on the node
labels: [{at: port.containerPort, text: in the pod}]
fix: [{remove: port.hostPort, risk: clients of the node's port lose it}]
note: {title: Host ports, what: A second replica on a node stays Pending.}
examples:
  - container: |
      ports: [{containerPort: 80, hostPort: 80}]  # <- warning: bind port 80
  - container: |
      ports: [{containerPort: 80}]
