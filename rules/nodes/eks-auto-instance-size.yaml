id: eks-auto-instance-size
summary: EKS Auto Mode never starts the instance sizes that are asked for
severity: error
target: object
kinds: [workload, karpenter.sh/NodePool]
fragments: true
preflight: freshNode
data:
  sizeKeys: [node.kubernetes.io/instance-type, eks.amazonaws.com/instance-size, eks.amazonaws.com/instance-cpu]
let:
  isAutoModePool: >-
    object.kind == 'NodePool' && object.?spec.?template.?spec.?nodeClassRef.?group.orValue('') == 'eks.amazonaws.com'
arms:
  - each:
      requirement: "isAutoModePool ? listOrEmpty(object.spec.template.spec.?requirements) : []"
    let:
      choices: listOrEmpty(requirement.?values)
    when: >-
      requirement.?operator.orValue('') == 'In' && size(choices) > 0
      && choices.all(choice, type(choice) == string && tooSmallForAutoMode(requirement.?key.orValue(''), choice))
    at: requirement.values
    message: EKS Auto Mode starts no instance this small, so the pool never gets a node and its pods stay Pending
  - each:
      spec: podSpecs(object).filter(s, s.?nodeSelector[?'eks.amazonaws.com/compute-type'].orValue('') == 'auto')
      key: sizeKeys
    when: tooSmallForAutoMode(key, textOrEmpty(spec.nodeSelector[?key]))
    at: spec.nodeSelector[key]
    message: EKS Auto Mode starts no instance this small, so the pods stay Pending
help: allow size medium or larger, with 2 or more CPUs

note:
  title: EKS Auto Mode limits
  fieldNotes:
    - heading: EKS Auto モードの制約
      date: 2025-01-08
  url: https://docs.aws.amazon.com/eks/latest/userguide/automode-learn-instances.html
  what: The NodePool or workload applies without complaint, and its pods wait for a node that never arrives.
  why: >-
    Auto Mode leaves out the sizes nano, micro and small in every instance family, and any instance with a single CPU.
    A constraint that allows nothing else cannot be met. A Karpenter that you run yourself has no such limit.
  versions: All.
  fix: Add a size of medium or above that has at least two CPUs. It will cost more than the size that you asked for.
  sources:
    - https://docs.aws.amazon.com/eks/latest/userguide/automode-learn-instances.html
    - https://github.com/aws/containers-roadmap/issues/2516

examples:
  - name: a small node from Auto Mode
    podSpec: |
      nodeSelector:
        eks.amazonaws.com/compute-type: auto
        node.kubernetes.io/instance-type: t3.small  # <- error: so the pods stay Pending
  - name: the smallest size that it starts
    podSpec: |
      nodeSelector:
        eks.amazonaws.com/compute-type: auto
        node.kubernetes.io/instance-type: t3.medium
  - name: a small node from elsewhere
    podSpec: |
      nodeSelector: {node.kubernetes.io/instance-type: t3.small}
  - name: requirements of an Auto Mode pool
    server: skip
    manifest: |
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: cheap}
      spec:
        template:
          spec:
            nodeClassRef: {group: eks.amazonaws.com, kind: NodeClass, name: default}
            requirements:
              - key: node.kubernetes.io/instance-type
                operator: In
                values: [t3.micro, t4g.small]  # <- error: the pool never gets a node
              - {key: eks.amazonaws.com/instance-size, operator: In, values: [nano]}  # <- error
              - {key: eks.amazonaws.com/instance-cpu, operator: In, values: ["1"]}  # <- error
              - {key: eks.amazonaws.com/instance-cpu, operator: In, values: ["1", "2"]}
              - {key: eks.amazonaws.com/instance-cpu, operator: Gt, values: ["1"]}
              - {key: eks.amazonaws.com/instance-size, operator: NotIn, values: [nano, micro, small]}
              - {key: eks.amazonaws.com/instance-size, operator: In, values: [small, medium]}
              - {key: eks.amazonaws.com/instance-size, operator: In, values: []}
  - name: a pool of your own Karpenter
    server: skip
    manifest: |
      apiVersion: karpenter.sh/v1
      kind: NodePool
      metadata: {name: cheap}
      spec:
        template:
          spec:
            nodeClassRef: {group: karpenter.k8s.aws, kind: EC2NodeClass, name: default}
            requirements: [{key: node.kubernetes.io/instance-type, operator: In, values: [t3.small]}]
