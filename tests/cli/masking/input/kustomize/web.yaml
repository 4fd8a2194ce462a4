apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: app
          image: registry.example.com/app:1
          env:
            - {name: MODE, value: VISIBLE}
            - {name: A, value: x}
            - {name: B, value: x}
            - {name: C, value: x}
            - {name: D, value: x}
            - {name: E, value: x}
