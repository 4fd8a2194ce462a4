apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
  namespace: demo
spec:
  replicas: 3
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: shop}
    spec:
      containers:
        - name: app
          image: registry.example.com/shop:1.0.0
          env:
            - name: PAYMENT_URL
              value: https://payments.example.com/v1
          readinessProbe:
            httpGet: {path: /ready, port: 8080}
            initialDelaySeconds: 5
            periodSeconds: 60
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              add: [SYS_ADMIN]
      volumes:
        - name: site
          gitRepo:
            repository: https://git.example.com/site.git
---
apiVersion: v1
kind: Service
metadata:
  name: shop
  namespace: demo
spec:
  type: LoadBalancer
  externalTrafficPolicy: Local
  selector: {app: shop}
  ports:
    - port: 80
      targetPort: 8080
