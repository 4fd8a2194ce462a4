id: eks-amazon-linux-2
summary: Amazon Linux 2 nodes get no more patches and cannot move past Kubernetes 1.32
severity: warning
target: object
kinds: [Node, karpenter.k8s.aws/EC2NodeClass]
preflight: {advice: targetVersion.below('1.33'), breaks: otherwise}
once: true
let:
  isFargate: label(object, 'eks.amazonaws.com/compute-type') == 'fargate'
  limit: >-
    targetVersion.atLeast('1.33') ? 'no such AMI exists for Kubernetes ' + targetVersion.release()
    : 'its last AMI is for Kubernetes 1.32'
objectsTo: "[]"
arms:
  - when: object.?status.?nodeInfo.?osImage.orValue('') == 'Amazon Linux 2' && !isFargate
    at: object.status.nodeInfo.osImage
  - each: {term: "listOrEmpty(object.?spec.?amiSelectorTerms)"}
    when: textOrEmpty(term.?alias).startsWith('al2@')
    at: term.alias
  - when: object.?spec.?amiFamily.orValue('') == 'AL2'
    at: object.spec.amiFamily
message: Amazon Linux 2 gets no more security patches, and {{ limit }}
help: move to AL2023 or Bottlerocket; both take other user data and use cgroup v2

note:
  title: "[EKS] Moving to Amazon Linux 2023"
  fieldNotes:
    - heading: "[EKS] Amazon Linux 2023 への移行"
  url: https://github.com/awslabs/amazon-eks-ami
  what: The nodes keep running, but their vulnerabilities stay open, and they cannot follow the cluster to 1.33.
  why: >-
    The last EKS images on Amazon Linux 2 came out on 2025-11-26, and the operating system itself reached its end on
    2026-06-30. The rule reports Nodes that run it and Karpenter node classes that ask for it. Fargate nodes are left
    out, as you have no say in their image.
  versions: All. No image was made for Kubernetes 1.33 or later.
  fix: >-
    Start new nodes on AL2023 or Bottlerocket and drain the old ones. Rewrite any custom user data, and check that the
    workloads cope with cgroup v2.
  sources:
    - https://github.com/awslabs/amazon-eks-ami
    - https://github.com/endoflife-date/endoflife.date/blob/master/products/amazon-linux.md

examples:
  - name: a node class that starts Amazon Linux 2
    server: skip
    manifest: |
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2
        amiSelectorTerms:
          - alias: al2@latest  # <- warning: its last AMI is for Kubernetes 1.32
  - name: its successor
    server: skip
    manifest: |
      apiVersion: karpenter.k8s.aws/v1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2023
        amiSelectorTerms:
          - alias: al2023@latest
  - name: an upgrade for which there is no image
    kubeVersion: "1.32"
    upgradeTo: "1.33"
    server: skip
    manifest: |
      apiVersion: karpenter.k8s.aws/v1beta1
      kind: EC2NodeClass
      metadata: {name: default}
      spec:
        amiFamily: AL2  # <- warning: no such AMI exists for Kubernetes 1.33
  - name: running nodes
    server: skip
    manifest: |
      apiVersion: v1
      kind: NodeList
      items:
        - {metadata: {name: old}, status: {nodeInfo: {osImage: Amazon Linux 2}}}  # <- warning: no more security patches
        - {metadata: {name: new}, status: {nodeInfo: {osImage: Amazon Linux 2023.7.20250414}}}
        - metadata: {name: fargate, labels: {eks.amazonaws.com/compute-type: fargate}}
          status: {nodeInfo: {osImage: Amazon Linux 2}}
