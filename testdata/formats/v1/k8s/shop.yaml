apiVersion: v1
kind: Pod
metadata:
  name: shop
  annotations: {kubectl-pitfalls/ignore: "capability-cap-prefix:proxy"}
spec:
  containers:
    - name: app
      image: example.com/shop:1.0
      ports: [{containerPort: 80, hostPort: 80}]
      securityContext: {capabilities: {drop: [CAP_KILL, CAP_KILL]}}
    - name: proxy
      image: example.com/proxy:1.0
      securityContext: {capabilities: {drop: [CAP_KILL]}}
  volumes:
    # pitfalls: ignore gitrepo-volume -- until the image holds the code
    - {name: code, gitRepo: {repository: https://example.com/code.git}}
    - {name: theme, gitRepo: {repository: https://example.com/theme.git}}
---
apiVersion: example.com/v1
kind: Worker
metadata: {name: worker}
spec:
  pod:
    containers: [{name: app, image: example.com/worker:1.0}]
    volumes: [{name: code, gitRepo: {repository: https://example.com/code.git}}]
