image: k8s.gcr.io/db:1
