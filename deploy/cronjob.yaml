# Scans the whole cluster every night; the report is the Job's log. Apply clusterrole.yaml with it.
apiVersion: v1
kind: Namespace
metadata:
  name: kubectl-pitfalls
  labels:
    pod-security.kubernetes.io/enforce: restricted
---
apiVersion: v1
kind: ServiceAccount
metadata:
  name: kubectl-pitfalls
  namespace: kubectl-pitfalls
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata:
  name: kubectl-pitfalls
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: kubectl-pitfalls}
subjects:
  - {kind: ServiceAccount, name: kubectl-pitfalls, namespace: kubectl-pitfalls}
---
apiVersion: batch/v1
kind: CronJob
metadata:
  name: kubectl-pitfalls
  namespace: kubectl-pitfalls
spec:
  schedule: "17 3 * * *"
  concurrencyPolicy: Forbid
  jobTemplate:
    spec:
      # Findings fail the Job, and a second try would find them again.
      backoffLimit: 0
      activeDeadlineSeconds: 1800
      template:
        spec:
          serviceAccountName: kubectl-pitfalls
          restartPolicy: Never
          enableServiceLinks: false
          dnsConfig:
            options:
              - {name: ndots, value: "2"}
          securityContext:
            runAsNonRoot: true
            runAsUser: 65532
            seccompProfile: {type: RuntimeDefault}
          containers:
            - name: scan
              # Build it from the Dockerfile, push it to your registry, and name it here.
              image: registry.example.com/kubectl-pitfalls:0.1.0
              args: [scan, --all-namespaces, --strict, --output=short]
              resources:
                requests: {cpu: 100m, memory: 512Mi}
                limits: {memory: 512Mi}
              securityContext:
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities: {drop: [ALL]}
