apiVersion: v1
kind: Secret
metadata: {name: a}
stringData:
  a: "CANARY-open
---
apiVersion: v1
kind: ConfigMap
data:
  password: *CANARY
---
apiVersion: v1
kind: ConfigMap
data: {password: !!int CANARY}
