# All that the built-in rules read, on Kubernetes 1.22 and later, with or without --upgrade-to. No Secrets.
# It is generated from those rules. In your copy, add the kinds of your own rules and of `workloads` in .pitfalls.yaml.
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata:
  name: kubectl-pitfalls
rules:
  - apiGroups: [""]
    verbs: [list]
    resources:
      - configmaps
      - endpoints
      - limitranges
      - namespaces
      - nodes
      - persistentvolumeclaims
      - persistentvolumes
      - pods
      - podtemplates
      - replicationcontrollers
      - resourcequotas
      - serviceaccounts
      - services
  - apiGroups: ["admissionregistration.k8s.io"]
    verbs: [list]
    resources:
      - mutatingadmissionpolicies
      - mutatingadmissionpolicybindings
      - mutatingwebhookconfigurations
      - validatingadmissionpolicies
      - validatingadmissionpolicybindings
      - validatingwebhookconfigurations
  - apiGroups: ["apiextensions.k8s.io"]
    verbs: [list]
    resources:
      - customresourcedefinitions
  - apiGroups: ["apiregistration.k8s.io"]
    verbs: [list]
    resources:
      - apiservices
  - apiGroups: ["apps"]
    verbs: [list]
    resources:
      - daemonsets
      - deployments
      - replicasets
      - statefulsets
  - apiGroups: ["autoscaling"]
    verbs: [list]
    resources:
      - horizontalpodautoscalers
  - apiGroups: ["batch"]
    verbs: [list]
    resources:
      - cronjobs
      - jobs
  - apiGroups: ["certificates.k8s.io"]
    verbs: [list]
    resources:
      - clustertrustbundles
  - apiGroups: ["discovery.k8s.io"]
    verbs: [list]
    resources:
      - endpointslices
  - apiGroups: ["flowcontrol.apiserver.k8s.io"]
    verbs: [list]
    resources:
      - flowschemas
      - prioritylevelconfigurations
  - apiGroups: ["lifecycle.k8s.io"]
    verbs: [list]
    resources:
      - evictionrequests
  - apiGroups: ["networking.k8s.io"]
    verbs: [list]
    resources:
      - clustercidrs
      - ingressclasses
      - ingresses
      - networkpolicies
      - servicecidrs
  - apiGroups: ["node.k8s.io"]
    verbs: [list]
    resources:
      - runtimeclasses
  - apiGroups: ["policy"]
    verbs: [list]
    resources:
      - poddisruptionbudgets
      - podsecuritypolicies
  - apiGroups: ["rbac.authorization.k8s.io"]
    verbs: [list]
    resources:
      - clusterrolebindings
      - clusterroles
      - rolebindings
      - roles
  - apiGroups: ["resource.k8s.io"]
    verbs: [list]
    resources:
      - deviceclasses
      - devicetaintrules
      - resourceclaimparameters
      - resourceclaims
      - resourceclaimtemplates
      - resourceclasses
      - resourceclassparameters
      - resourcepoolstatusrequests
      - resourceslices
  - apiGroups: ["scheduling.k8s.io"]
    verbs: [list]
    resources:
      - podgroups
      - priorityclasses
      - workloads
  - apiGroups: ["storage.k8s.io"]
    verbs: [list]
    resources:
      - storageclasses
      - volumeattributesclasses
  - apiGroups: ["storagemigration.k8s.io"]
    verbs: [list]
    resources:
      - storageversionmigrations

  # With --upgrade-to: the deprecated APIs that clients still call.
  - nonResourceURLs: [/metrics]
    verbs: [get]

  # Custom resources, listed only where they are installed.
  - apiGroups: ["agent.k8s.elastic.co"]
    verbs: [list]
    resources:
      - agents
  - apiGroups: ["argoproj.io"]
    verbs: [list]
    resources:
      - analysistemplates
      - clusteranalysistemplates
      - experiments
      - rollouts
  - apiGroups: ["autoscaling.k8s.io"]
    verbs: [list]
    resources:
      - verticalpodautoscalers
  - apiGroups: ["cert-manager.io"]
    verbs: [list]
    resources:
      - certificates
      - clusterissuers
      - issuers
  - apiGroups: ["elasticsearch.k8s.elastic.co"]
    verbs: [list]
    resources:
      - elasticsearches
  - apiGroups: ["gateway.networking.k8s.io"]
    verbs: [list]
    resources:
      - gateways
      - grpcroutes
      - httproutes
      - referencegrants
      - tcproutes
      - tlsroutes
      - udproutes
  - apiGroups: ["grafana.integreatly.org"]
    verbs: [list]
    resources:
      - grafanas
  - apiGroups: ["hnc.x-k8s.io"]
    verbs: [list]
    resources:
      - hierarchicalresourcequotas
      - hierarchyconfigurations
      - hncconfigurations
      - subnamespaceanchors
  - apiGroups: ["jobset.x-k8s.io"]
    verbs: [list]
    resources:
      - jobsets
  - apiGroups: ["karpenter.k8s.aws"]
    verbs: [list]
    resources:
      - ec2nodeclasses
  - apiGroups: ["karpenter.sh"]
    verbs: [list]
    resources:
      - nodepools
  - apiGroups: ["keda.sh"]
    verbs: [list]
    resources:
      - scaledobjects
  - apiGroups: ["kibana.k8s.elastic.co"]
    verbs: [list]
    resources:
      - kibanas
  - apiGroups: ["kubeflow.org"]
    verbs: [list]
    resources:
      - mpijobs
      - notebooks
      - pytorchjobs
  - apiGroups: ["leaderworkerset.x-k8s.io"]
    verbs: [list]
    resources:
      - leaderworkersets
  - apiGroups: ["monitoring.coreos.com"]
    verbs: [list]
    resources:
      - servicemonitors
  - apiGroups: ["postgresql.cnpg.io"]
    verbs: [list]
    resources:
      - poolers
  - apiGroups: ["ray.io"]
    verbs: [list]
    resources:
      - rayclusters
      - rayjobs
      - rayservices
  - apiGroups: ["serving.knative.dev"]
    verbs: [list]
    resources:
      - services
  - apiGroups: ["serving.kserve.io"]
    verbs: [list]
    resources:
      - clusterservingruntimes
      - llminferenceserviceconfigs
  - apiGroups: ["trainer.kubeflow.org"]
    verbs: [list]
    resources:
      - clustertrainingruntimes
