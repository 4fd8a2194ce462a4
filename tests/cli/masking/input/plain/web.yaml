---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
  annotations:
    example.com/api-token: CANARY-annotation
    example.com/notify: https://chat.example.com/hooks/CANARY-hook
    kubectl.kubernetes.io/last-applied-configuration: |
      {"spec":{"env":[{"name":"OLD_PASSWORD","value":"CANARY-applied"}],"args":["--token","CANARY-old"]}}
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
        - name: app
          image: registry.example.com/app:1
          command: [sh, -c, "mysql -h db -pCANARY-mysql && run --api-key CANARY-word; export TOKEN='CANARY two words'"]
          args:
            - --db-password=CANARY-flag
            - --client-secret
            - CANARY-next
            - --feed=https://api.example.com/v1?access_token=CANARY-query
            - -Dkeystore.pass=CANARY-java -Dmode=fast
          env:
            - {name: MODE, value: VISIBLE}
            - name: DB_PASSWORD
              value: CANARY-env  # was: password=CANARY-comment
            - value: "\x43ANARY-escaped"
              name: DB_PASSWORD
            - name: ADMIN_PWD
              value: 7654321
            - {name: SMTP_PASS, value: 0765432}
            - {name: apiKey, value: canary}
            - {name: FIRST, value: &shared CANARY-anchor-1}
            - {name: SIGNING_SECRET, value: *shared}
            - name: DSN
              value: postgres://app:CANARY-dsn@db/shop
            - {name: HOOK, value: "https://hooks.example.com/services/T0/B0/CANARY-path"}
            - {name: BLOB, value: "https://blob.example.net?sv=2024&sig=CANARY-sig"}
            - {name: GO_DSN, value: "app:CANARY-go@tcp(db:3306)/shop"}
            - {name: ADO, value: "Server=db;Password=CANARY-ado;Pooling=true"}
            - name: TLS_KEY
              value: |
                CANARY-line-1
                CANARY-line-2
            - name: FOLDED_TOKEN
              value: CANARY-folded-1
                CANARY-folded-2
          readinessProbe:
            httpGet:
              port: 80
              path: /health?token=CANARY-probe
              httpHeaders: [{name: Authorization, value: Basic CANARY-header}]
---
apiVersion: v1
kind: ConfigMap
metadata: {name: settings}
data:
  API_TOKEN: CANARY-config-1
  PIN: 7654321
  app.yaml: |
    db:
      host: db
      password: CANARY-nested
  app.ini: "[db]\npassword = CANARY-ini\n"
---
apiVersion: example.com/v1
kind: Database
metadata: {name: db}
spec:
  auth: {rootPassword: CANARY-field}
  objects: [{apiVersion: v1, kind: Secret, stringData: {a: CANARY-inner}}]
---
apiVersion: v1
kind: Secret
metadata: {name: db}
data: {a: Q0FOQVJZLWRhdGE=}
stringData:
  b: CANARY-secret
  b: CANARY-again
  c: 7654321
