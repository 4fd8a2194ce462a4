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
          args:
            - --with={{ .Values.licence }}
          env:
            - name: MODE
              value: VISIBLE
            - name: A
              value: {{ .Values.licence }}
            - name: B
              value: {{ .Values.password }}
            - name: DB_PASSWORD
              value: CANARY-template
            - name: C_TOKEN
              value: {{ .Values.unset | default "CANARY-fallback" }}
