apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: shop, namespace: shop}
spec:
  chart:
    spec:
      chart: charts/db
      sourceRef: {kind: GitRepository, name: team}
  values:
    image: k8s.gcr.io/db-shop:1
---
apiVersion: helm.toolkit.fluxcd.io/v2
kind: HelmRelease
metadata: {name: blog, namespace: blog}
spec:
  chart:
    spec:
      chart: charts/db
      sourceRef: {kind: GitRepository, name: team}
  values:
    image: k8s.gcr.io/db-blog:1
