id: api-service-unavailable
summary: An aggregated API is down, which keeps namespaces from being deleted
severity: warning
target: object
kinds: [APIService]
each:
  condition: "stored && object.?spec.?service.hasValue() ? _conditionsOf(object, 'Available') : []"
let:
  since: condition.?lastTransitionTime.orValue('')
when: condition.?status.orValue('') == 'False' && _isOlderThan(since, '1h') && !isBeingDeleted(object)
at: condition.status
objectsTo: "[]"
message: >-
  this API has been down since {{ since.substring(0, 10) }} ({{ condition.?reason.orValue('no reason given') }}), and
  until it is back no namespace can finish deleting
labels:
  - {at: object.spec.service, text: its backend}
help: repair its backend, or run `kubectl delete apiservice {{ nameOf(object) }}` if the add-on was removed

note:
  title: An APIService that is unavailable
  url: https://github.com/kubernetes/kubernetes/issues/75788
  what: >-
    Namespaces that have nothing to do with this API stay Terminating, and clients report "unable to retrieve the
    complete list of server APIs". Often an add-on was removed and its APIService was not.
  why: >-
    Before a namespace goes, its controller must ask every API whether it still has objects there, and gives up if
    discovery fails for one. The rule reads the status of a stored APIService and reports one that has been unavailable
    for over an hour. It counts to now, so an old dump can overstate the time.
  versions: All.
  fix: Bring the backend's Service and pods back, or delete the APIService.
  sources:
    - https://github.com/kubernetes/kubernetes/issues/75788
    - https://github.com/kubernetes/kubernetes/issues/60807

examples:
  - name: its Service was removed
    server: skip
    manifest: |
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: {name: v1beta1.metrics.k8s.io, uid: 4b7e2c91-0d36-4a85-9f1c-6e3a8d5b2f70}
      spec:
        service: {namespace: kube-system, name: metrics-server}
      status:
        conditions:
          - type: Available
            status: "False"  # <- warning: down since 2025-03-04 (ServiceNotFound)
            reason: ServiceNotFound
            lastTransitionTime: "2025-03-04T05:06:07Z"
  - name: it answers
    server: skip
    manifest: |
      apiVersion: apiregistration.k8s.io/v1
      kind: APIService
      metadata: {name: v1beta1.metrics.k8s.io, uid: 4b7e2c91-0d36-4a85-9f1c-6e3a8d5b2f70}
      spec:
        service: {namespace: kube-system, name: metrics-server}
      status:
        conditions:
          - {type: Available, status: "True", reason: Passed, lastTransitionTime: "2025-03-04T05:06:07Z"}
