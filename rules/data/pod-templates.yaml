# Kinds that hold pod templates for later: an operator makes workloads or pods of them. Files are judged at these
# paths, as in workloads.yaml. A live scan does not list these kinds, since it sees the pods themselves.

- group: operators.coreos.com
  kind: ClusterServiceVersion
  podSpecs: ["spec.install.spec.deployments[*].spec.template.spec"]
- {group: tekton.dev, kind: Task, podSpecs: [spec]}
- {group: tekton.dev, kind: ClusterTask, podSpecs: [spec]}
- {group: tekton.dev, kind: TaskRun, podSpecs: [spec.taskSpec]}
- {group: tekton.dev, kind: Pipeline, podSpecs: ["spec.tasks[*].taskSpec", "spec.finally[*].taskSpec"]}
- group: tekton.dev
  kind: PipelineRun
  podSpecs: ["spec.pipelineSpec.tasks[*].taskSpec", "spec.pipelineSpec.finally[*].taskSpec"]
- {group: argoproj.io, kind: Workflow, podSpecs: &templates ["spec.templates[*]", "spec.templates[*].containerSet"]}
- {group: argoproj.io, kind: WorkflowTemplate, podSpecs: *templates}
- {group: argoproj.io, kind: ClusterWorkflowTemplate, podSpecs: *templates}
- group: argoproj.io
  kind: CronWorkflow
  podSpecs: ["spec.workflowSpec.templates[*]", "spec.workflowSpec.templates[*].containerSet"]
