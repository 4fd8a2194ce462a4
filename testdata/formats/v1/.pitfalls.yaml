kubeVersion: 1.30
failOn: error
exclude: [vendor/**]
rules: {no-host-port: error, cpu-limit-throttling: off}
overrides:
  - {path: k8s/**, rules: {no-host-port: info}}
ignore:
  - {rule: gitrepo-volume, path: legacy/**, object: Pod/db, namespace: old, reason: replaced in spring}
  - {rule: no-host-port, container: proxy}
baseline: known.json
ruleDirs: [policy]
charts: [{path: chart, values: [chart/values.yaml]}]
workloads: [{group: example.com, kind: Worker, podSpecs: [spec.pod], whole: true}]
