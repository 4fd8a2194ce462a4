namespace: us
resources: [../../base]
patches: [{path: patch.yaml}]
images: [{name: k8s.gcr.io/web, newTag: "2"}]
