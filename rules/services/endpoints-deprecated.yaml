id: endpoints-deprecated
summary: A hand-written Endpoints object uses a deprecated API
severity: info
target: object
kinds: [Endpoints]
let:
  deprecated: "!kubeVersion.below('1.33') || upgradeTo.atLeast('1.33')"
  marks: object.?metadata.?annotations.orValue({})
  isLock: "'control-plane.alpha.kubernetes.io/leader' in marks"
  madeByControlPlane: >-
    'endpoints.kubernetes.io/managed-by' in object.?metadata.?labels.orValue({})
    || 'endpoints.kubernetes.io/last-change-trigger-time' in marks
    || namespaceOf(object) == 'default' && nameOf(object) == 'kubernetes'
    || named('Service', nameOf(object)).exists(s, size(s.?spec.?selector.orValue({})) > 0)
when: deprecated && !isLock && !madeByControlPlane && listable('Service')
at: object.kind
message: Endpoints is deprecated from 1.33, and kube-proxy sees {{ nameOf(object) }} only while a controller mirrors it
help: write a discovery.k8s.io/v1 EndpointSlice with the label kubernetes.io/service-name={{ nameOf(object) }}

note:
  title: Mark v1.Endpoints deprecated
  fieldNotes:
    - heading: Mark v1.Endpoints deprecated
      date: 2025-02-19
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/4974-deprecate-endpoints
  what: >-
    Every request for the object is answered with a deprecation warning, and the Service behind it can have neither
    dual-stack addresses nor topology hints.
  why: >-
    kube-proxy reads EndpointSlices. A controller copies hand-written Endpoints into slices, and clusters may one day
    turn that controller off. Endpoints that the control plane keeps, and those used as locks, are not reported.
  versions: Deprecated from 1.33. No removal is planned.
  fix: Replace it with an EndpointSlice that names the Service in the label kubernetes.io/service-name.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-network/4974-deprecate-endpoints

examples:
  - name: an outside database
    manifest: &byHand |
      apiVersion: v1
      kind: Endpoints  # <- info: kube-proxy sees db only while
      metadata: {name: db}
      subsets:
        - addresses: [{ip: 192.0.2.10}]
          ports: [{port: 5432}]
  - name: the same as a slice
    manifest: |
      apiVersion: discovery.k8s.io/v1
      kind: EndpointSlice
      metadata:
        name: db
        labels: {kubernetes.io/service-name: db}
      addressType: IPv4
      endpoints: [{addresses: [192.0.2.10]}]
      ports: [{port: 5432}]
  - name: the upgrade deprecates it
    kubeVersion: "1.32"
    upgradeTo: "1.33"
    manifest: *byHand
  - name: not deprecated yet
    kubeVersion: "1.32"
    manifest: |
      apiVersion: v1
      kind: Endpoints
      metadata: {name: db}
  - name: kept by the control plane, or a lock
    server: skip
    manifest: |
      apiVersion: v1
      kind: Service
      metadata: {name: web}
      spec:
        selector: {app: web}
        ports: [{port: 80}]
      ---
      apiVersion: v1
      kind: Endpoints
      metadata: {name: web}
      ---
      apiVersion: v1
      kind: Endpoints
      metadata: {name: kubernetes, namespace: default}
      ---
      apiVersion: v1
      kind: Endpoints
      metadata:
        name: api
        labels: {endpoints.kubernetes.io/managed-by: endpoint-controller}
      ---
      apiVersion: v1
      kind: Endpoints
      metadata:
        name: lock
        annotations: {control-plane.alpha.kubernetes.io/leader: "{}"}
