"""Generates Deployments, each with its Service, all in one namespace."""

from pathlib import Path

APPLICATION = """\
---
apiVersion: apps/v1
kind: Deployment
metadata:
  name: app-{n}
  namespace: shop
  labels:
    app.kubernetes.io/name: app-{n}
spec:
  replicas: 2
  selector:
    matchLabels:
      app.kubernetes.io/name: app-{n}
      app.kubernetes.io/part-of: shop
  template:
    metadata:
      labels:
        app.kubernetes.io/name: app-{n}
        app.kubernetes.io/part-of: shop
    spec:
      serviceAccountName: shop
      containers:
        - name: app
          image: registry.example.com/shop/app-{n}:1.4.2
          args:
            - --log-level=info
            - --listen=:8080
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: BACKEND_URL
              value: http://app-{neighbour}.shop:80/api
            - name: CACHE_SECONDS
              value: "30"
            - name: POD_NAME
              valueFrom:
                fieldRef:
                  fieldPath: metadata.name
          readinessProbe:
            httpGet:
              path: /ready
              port: http
            periodSeconds: 5
          livenessProbe:
            httpGet:
              path: /live
              port: http
            initialDelaySeconds: 15
          resources:
            requests:
              cpu: 100m
              memory: 128Mi
            limits:
              memory: 128Mi
          securityContext:
            allowPrivilegeEscalation: false
            capabilities:
              drop:
                - ALL
          volumeMounts:
            - name: data
              mountPath: /data
      volumes:
        - name: data
          emptyDir: {{}}
---
apiVersion: v1
kind: Service
metadata:
  name: app-{n}
  namespace: shop
spec:
  selector:
    app.kubernetes.io/name: app-{n}
    app.kubernetes.io/part-of: shop
  ports:
    - port: 80
      targetPort: http
"""


def application(number: int) -> str:
    return APPLICATION.format(n=number, neighbour=number + 1)


def as_one_file(path: Path, count: int) -> Path:
    path.write_text("".join(map(application, range(count))))
    return path


def as_many_files(folder: Path, count: int) -> Path:
    """One file for each application, and a hundred files in each folder."""
    for number in range(count):
        path = folder / f"team-{number // 100}" / f"app-{number}.yaml"
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(application(number))
    return folder
