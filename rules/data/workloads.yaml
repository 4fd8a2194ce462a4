# Where each kind keeps its pod specs. `[*]` runs over a list and `*` over a map's values; `workloads` in
# .pitfalls.yaml adds to this list. Any other custom resource counts if it has spec.template.spec.containers.
# Unless a kind is `whole`, an operator completes its pod specs, so a missing field proves nothing.

- {kind: Pod, podSpecs: [spec], whole: true}
- {kind: PodTemplate, podSpecs: [template.spec], whole: true}
- {kind: Deployment, podSpecs: [spec.template.spec], whole: true}
- {kind: ReplicaSet, podSpecs: [spec.template.spec], whole: true}
- {kind: StatefulSet, podSpecs: [spec.template.spec], whole: true}
- {kind: DaemonSet, podSpecs: [spec.template.spec], whole: true}
- {kind: ReplicationController, podSpecs: [spec.template.spec], whole: true}
- {kind: Job, podSpecs: [spec.template.spec], whole: true}
- {kind: CronJob, podSpecs: [spec.jobTemplate.spec.template.spec], whole: true}

- {group: argoproj.io, kind: Rollout, podSpecs: [spec.template.spec], whole: true}
- {group: argoproj.io, kind: AnalysisTemplate, podSpecs: ["spec.metrics[*].provider.job.spec.template.spec"]}
- {group: argoproj.io, kind: ClusterAnalysisTemplate, podSpecs: ["spec.metrics[*].provider.job.spec.template.spec"]}
- {group: argoproj.io, kind: Experiment, podSpecs: ["spec.templates[*].template.spec"]}
- {group: serving.knative.dev, kind: Service, podSpecs: [spec.template.spec]}
- group: ray.io
  kind: RayCluster
  podSpecs: [spec.headGroupSpec.template.spec, "spec.workerGroupSpecs[*].template.spec"]
- group: ray.io
  kind: RayService
  podSpecs:
    - spec.rayClusterConfig.headGroupSpec.template.spec
    - spec.rayClusterConfig.workerGroupSpecs[*].template.spec
- group: ray.io
  kind: RayJob
  podSpecs:
    - spec.rayClusterSpec.headGroupSpec.template.spec
    - spec.rayClusterSpec.workerGroupSpecs[*].template.spec
- {group: jobset.x-k8s.io, kind: JobSet, podSpecs: ["spec.replicatedJobs[*].template.spec.template.spec"]}
- group: leaderworkerset.x-k8s.io
  kind: LeaderWorkerSet
  podSpecs: [spec.leaderWorkerTemplate.leaderTemplate.spec, spec.leaderWorkerTemplate.workerTemplate.spec]
- group: trainer.kubeflow.org
  kind: ClusterTrainingRuntime
  podSpecs: ["spec.template.spec.replicatedJobs[*].template.spec.template.spec"]
- {group: kubeflow.org, kind: MPIJob, podSpecs: [spec.mpiReplicaSpecs.*.template.spec]}
- {group: kubeflow.org, kind: PyTorchJob, podSpecs: [spec.pytorchReplicaSpecs.*.template.spec]}
- {group: kubeflow.org, kind: Notebook, podSpecs: [spec.template.spec]}
- group: serving.kserve.io
  kind: LLMInferenceServiceConfig
  podSpecs: [spec.template, spec.worker, spec.prefill.template, spec.prefill.worker, spec.router.scheduler.template]
- {group: serving.kserve.io, kind: ClusterServingRuntime, podSpecs: [spec]}
- {group: elasticsearch.k8s.elastic.co, kind: Elasticsearch, podSpecs: ["spec.nodeSets[*].podTemplate.spec"]}
- {group: kibana.k8s.elastic.co, kind: Kibana, podSpecs: [spec.podTemplate.spec]}
- group: agent.k8s.elastic.co
  kind: Agent
  podSpecs: [spec.daemonSet.podTemplate.spec, spec.deployment.podTemplate.spec]
- {group: grafana.integreatly.org, kind: Grafana, podSpecs: [spec.deployment.spec.template.spec]}
- {group: postgresql.cnpg.io, kind: Pooler, podSpecs: [spec.template.spec]}
