apiVersion: v1
kind: Pod
metadata: {name: db, namespace: old}
spec:
  containers: [{name: db, image: example.com/db:1.0}]
  volumes: [{name: code, gitRepo: {repository: https://example.com/code.git}}]
