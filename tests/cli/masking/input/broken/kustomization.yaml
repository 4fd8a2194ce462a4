secretGenerator:
  - name: s
    literals: ["password: CANARY-literal", token=CANARY-other]
