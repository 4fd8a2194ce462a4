apiVersion: v1
kind: Pod
metadata: {name: tool}
spec:
  containers: [{name: tool, image: example.com/tool:1.0}]
