apiVersion: v1
kind: Pod
metadata: {name: shop, namespace: demo}
spec:
  enableServiceLinks: false
  dnsPolicy: Default
  containers:
    - name: app
      image: k8s.gcr.io/pause:3.1
      securityContext: {capabilities: {drop: [CAP_KILL, CAP_KILL]}}
  volumes:
    - {name: code, gitRepo: {repository: https://example.com/code.git}}
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: db, namespace: demo}
spec: {chart: {spec: {chart: db}}}
