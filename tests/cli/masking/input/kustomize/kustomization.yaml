resources: [web.yaml, secrets.yaml]
secretGenerator:
  - {name: generated, literals: [a=CANARY-literal]}
replacements:
  - source: {kind: Secret, name: written, fieldPath: stringData.url}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.1.value]}]
  - source: {kind: Secret, name: written, fieldPath: stringData.pair, options: {delimiter: /, index: 1}}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.2.value]}]
  - source: {kind: Secret, name: written, fieldPath: stringData.word}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.3.value]}]
  - source: {kind: Secret, name: generated, fieldPath: data.a}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.4.value]}]
  - source: {kind: Secret, name: local, fieldPath: stringData.a}
    targets: [{select: {kind: Deployment}, fieldPaths: [spec.template.spec.containers.0.env.5.value]}]
