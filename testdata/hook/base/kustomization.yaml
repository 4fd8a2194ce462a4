resources: [deployment.yaml, pod.yaml]
