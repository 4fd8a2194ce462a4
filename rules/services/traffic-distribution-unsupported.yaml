id: traffic-distribution-unsupported
summary: The cluster rejects or drops this trafficDistribution
severity: error
target: object
kinds: [Service]
data:
  newerValues: [PreferSameZone, PreferSameNode]
let:
  value: object.spec.trafficDistribution
when: object.?spec.?trafficDistribution.hasValue() && !stored
at: object.spec.trafficDistribution
arms:
  - when: kubeVersion.below('1.30')
    message: Kubernetes {{ kubeVersion.release() }} has no trafficDistribution field, so {{ value }} cannot take effect
    help: remove the field until the cluster runs 1.31 or later
  - when: kubeVersion.below('1.31')
    message: Kubernetes 1.30 drops trafficDistribution without a word, so {{ value }} has no effect
    help: remove the field until the cluster runs 1.31 or later
  - when: kubeVersion.below('1.34') && value in newerValues
    message: Kubernetes {{ kubeVersion.release() }} rejects the Service, because {{ value }} needs 1.34
    help: >-
      {{ value == 'PreferSameZone' ? 'write PreferClose, which means the same'
      : 'remove the field until the cluster runs 1.34 or later' }}
    fix:
      - when: value == 'PreferSameZone'
        replace: object.spec.trafficDistribution
        value: "'PreferClose'"
  - when: value != 'PreferClose' && !(value in newerValues)
    message: the server rejects the Service, because "{{ value }}" is no traffic distribution
    help: >-
      write {{ kubeVersion.below('1.34') ? 'PreferClose'
      : kubeVersion.known() ? 'PreferSameZone or PreferSameNode'
      : 'PreferSameZone or PreferSameNode (before 1.34, PreferClose)' }}

note:
  title: PreferSameZone/PreferSameNode traffic distribution
  fieldNotes:
    - heading: "KEP-3015: PreferSameZone/PreferSameNode traffic distribution"
      date: 2025-02-09
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/3015-prefer-same-node
  what: >-
    The Service cannot be applied. On 1.30 it can, but the field is lost and requests still cross zones.
  why: >-
    The field and its values came in steps, each behind a feature gate, and the server takes only the exact spellings
    that it knows. A Service read from a cluster is not reported: if it has the value, the gate is on.
  versions: >-
    With default gates, the field is unknown up to 1.29 and dropped in 1.30. PreferClose works from 1.31,
    PreferSameZone and PreferSameNode from 1.34.
  fix: >-
    On 1.31 to 1.33, PreferClose does what PreferSameZone does. In the other cases correct the spelling, upgrade or
    remove the field.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/4444-service-traffic-distribution
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/3015-prefer-same-node

examples:
  - name: a value from a later release
    kubeVersion: "1.33"
    server: rejects
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        trafficDistribution: PreferSameZone  # <- error: PreferSameZone needs 1.34
        ports: [{port: 80}]
  - name: its older name
    kubeVersion: "1.33"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        trafficDistribution: PreferClose
        ports: [{port: 80}]
  - name: dropped in silence
    kubeVersion: "1.30"
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        trafficDistribution: PreferClose  # <- error: 1.30 drops trafficDistribution
        ports: [{port: 80}]
  - name: an upgrade to come does not help today
    kubeVersion: "1.29"
    upgradeTo: "1.31"
    server: rejects
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        trafficDistribution: PreferClose  # <- error: 1.29 has no trafficDistribution field
        ports: [{port: 80}]
  - name: letter case matters
    server: rejects
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        trafficDistribution: preferSameZone  # <- error: "preferSameZone" is no traffic distribution
        ports: [{port: 80}]
  - name: a valid value and no version
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        trafficDistribution: PreferSameNode
        ports: [{port: 80}]
  - name: a server that stored it has the gate on
    kubeVersion: "1.33"
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web, uid: 7c1e5a52-0d4b-4c0e-9a55-1f6c2f0b8e11}
      spec:
        trafficDistribution: PreferSameNode
        ports: [{port: 80}]
