apiVersion: v1
kind: Secret
metadata: {name: written}
stringData:
  url: https://canary.example.com/x
  pair: app/CANARY-half
  word: canary
---
# Kustomize leaves this one out of its output.
apiVersion: v1
kind: Secret
metadata:
  name: local
  annotations: {config.kubernetes.io/local-config: "true"}
stringData: {a: CANARY-local}
