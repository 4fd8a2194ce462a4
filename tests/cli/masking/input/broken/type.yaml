apiVersion: apps/v1
kind: Deployment
metadata:
  name: type
spec:
  selector: {matchLabels: {app: type}}
  template:
    metadata: {labels: {app: type}}
    spec:
      containers:
        - name: app
          image: registry.example.com/app:1
          env: DB_PASSWORD=CANARY-type
---
apiVersion: v1
kind: Secret
metadata: {name: a}
data: [CANARY-list]
---
apiVersion: v1
kind: Secret
metadata: {name: b}
data: {a: CANARY-not-base64!}
