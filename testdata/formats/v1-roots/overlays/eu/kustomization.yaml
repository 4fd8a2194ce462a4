namespace: eu
namePrefix: eu-
resources: [../../base]
