id: api-still-requested
summary: A client still calls an API version that the upgrade removes
target: cluster
needs: [upgradeTo]
passed: {name: clients of removed APIs, when: requestedApis.hasValue()}
preflight: breaks
when: upgradeTo.known()
arms:
  - each: {api: "requestedApis.orValue([])"}
    let:
      isResource(kind): api.resource in [kind + 's', kind + 'es', kind.substring(0, size(kind) - 1) + 'ies']
      replacements: >-
        table('api-lifecycle', 'apiVersion', api.apiVersion).filter(row, isResource(row.kind.lowerAscii()))
        .map(row, table('api-lifecycle', 'kind', row.kind)).flatten()
        .filter(row, servedNow(row) && row.apiVersion != api.apiVersion && !removedBy(row, version(api.removed)))
    when: upgradeTo.atLeast(api.removed)
    severity:
      warning: size(replacements) > 0
      info: otherwise
    objectsTo: api.apiVersion + ' ' + api.resource
    message: >-
      something has requested {{ api.apiVersion }} {{ api.resource }}, which {{ api.removed }} removes{{
      size(replacements) > 0 ? '' : '; with no later version served yet, that may be Kubernetes itself' }}
    help: >-
      find the caller in the audit log, by the annotation k8s.io/deprecated{{ size(replacements) == 0 ? ''
      : ', and move it to ' + youngestOf(replacements).apiVersion }}

note:
  title: Clients of removed APIs
  url: https://github.com/kubernetes/enhancements/tree/master/keps/sig-api-machinery/1693-warnings
  what: Every manifest is up to date. After the upgrade an operator or a script fails, as its requests get 404.
  why: >-
    Programs call APIs that no manifest shows. The API server notes each deprecated one in the metric
    apiserver_requested_deprecated_apis, which a scan with --upgrade-to reads from /metrics. The metric names no client.
    One request sets it until the server restarts, and a restart clears it. Each replica has its own, and a scan reaches
    one, so silence proves little.
  versions: >-
    Observed on 1.31 and 1.34. The scan needs `get` on the non-resource URL /metrics, which the role `view` lacks.
  fix: >-
    Find the caller in the audit log, by the annotation k8s.io/deprecated, and update it. The finding stays until the
    API server restarts, so give it an exception once the log is quiet.
  sources:
    - https://github.com/kubernetes/enhancements/tree/master/keps/sig-api-machinery/1693-warnings

examples:
  - name: two resources that go with the upgrade
    kubeVersion: "1.31"
    upgradeTo: "1.32"
    metrics: |
      apiserver_requested_deprecated_apis{group="flowcontrol.apiserver.k8s.io",removed_release="1.32",resource="flowschemas",subresource="",version="v1beta3"} 1
      apiserver_requested_deprecated_apis{group="flowcontrol.apiserver.k8s.io",removed_release="1.32",resource="flowschemas",subresource="status",version="v1beta3"} 1
      apiserver_requested_deprecated_apis{group="flowcontrol.apiserver.k8s.io",removed_release="1.32",resource="prioritylevelconfigurations",subresource="",version="v1beta3"} 1
    expect:
      - "warning: flowcontrol.apiserver.k8s.io/v1beta3 flowschemas, which 1.32 removes"
      - "warning: prioritylevelconfigurations"
  - name: no removal is planned
    kubeVersion: "1.34"
    upgradeTo: "1.35"
    metrics: |
      apiserver_requested_deprecated_apis{group="",removed_release="",resource="endpoints",subresource="",version="v1"} 1
  - name: there is nothing to move to
    kubeVersion: "1.24"
    upgradeTo: "1.25"
    metrics: |
      apiserver_requested_deprecated_apis{group="policy",removed_release="1.25",resource="podsecuritypolicies",subresource="",version="v1beta1"} 1
    expect: ["info: may be Kubernetes itself"]
