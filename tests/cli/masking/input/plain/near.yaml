apiVersion: apps/v1
kind: Deployment
metadata:
  name: near
spec:
  selector: {matchLabels: {app: near}}
  template:
    metadata: {labels: {app: near}}
    spec:
      containers:
        - name: app
          image: registry.example.com/app:1
          env:
            - name: MODE
              value: VISIBLE
            - name: DATABASE_URL
              value: postgres://app:CANARY-above@db/shop
            - name: PORT
              value: 8080
            - name: DB_PASSWORD
              value: CANARY-below
          ports: [{containerPort: 8080}]
