//! A rule's example, made to run on the node.

use std::sync::LazyLock;

use kubectl_pitfalls::rule::RuleSet;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::node;
use crate::support::Project;
use crate::workload::Workload;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load(&[]).unwrap());

#[derive(Clone)]
pub struct Manifest {
    rule: &'static str,
    /// The workload is the first.
    objects: Vec<Value>,
}

/// The rule's example of that name, with the node's image in each container.
pub fn example(rule: &'static str, name: &str) -> Manifest {
    let examples = RULES.get(rule).unwrap().examples();
    let example = examples.iter().find(|example| example.name.as_deref() == Some(name));
    let text = example.unwrap_or_else(|| panic!("{rule} has no example \"{name}\"")).to_manifest();
    let mut manifest = Manifest::parse(rule, &text);
    for list in ["containers", "initContainers"] {
        for container in manifest.pod_spec().get_mut(list).and_then(Value::as_array_mut).into_iter().flatten()
        {
            container["image"] = json!(node::IMAGE);
        }
    }
    manifest
}

impl Manifest {
    fn parse(rule: &'static str, text: &str) -> Self {
        let documents = serde_yaml::Deserializer::from_str(text);
        Self { rule, objects: documents.map(|document| Value::deserialize(document).unwrap()).collect() }
    }

    fn pod_spec(&mut self) -> &mut Value {
        match &mut self.objects[0] {
            pod if pod["kind"] == "Pod" => &mut pod["spec"],
            workload => &mut workload["spec"]["template"]["spec"],
        }
    }

    pub fn edit_pod_spec(mut self, edit: impl FnOnce(&mut Value)) -> Self {
        edit(self.pod_spec());
        self
    }

    pub fn edit_container(self, edit: impl FnOnce(&mut Value)) -> Self {
        self.edit_pod_spec(|spec| edit(&mut spec["containers"][0]))
    }

    /// The first container runs this shell script, with the example's `args` as `$1` and so on, and then stays.
    pub fn running(self, script: &str) -> Self {
        let script = format!("echo started\n{script}\nsleep inf & wait");
        self.edit_container(|container| container["command"] = json!(["sh", "-c", script, "sh"]))
    }

    /// Replaces a text in every object.
    pub fn replacing(self, old: &str, new: &str) -> Self {
        let text = self.text();
        assert!(text.contains(old), "there is no `{old}` in\n{text}");
        Self::parse(self.rule, &text.replace(old, new))
    }

    /// The objects beside the workload.
    pub fn others(&mut self) -> &mut [Value] {
        &mut self.objects[1..]
    }

    pub fn with(mut self, object: Value) -> Self {
        self.objects.push(object);
        self
    }

    /// After `fix --unsafe`.
    pub fn fixed(&self) -> Self {
        let project = Project::new(&[("app.yaml", &self.text())]);
        project.run(&[&["fix", "--unsafe"], &self.arguments()[..]].concat());
        Self::parse(self.rule, &std::fs::read_to_string(project.path("app.yaml")).unwrap())
    }

    /// Deploys a manifest that the rule must report.
    pub fn deploy_reported(&self) -> Workload {
        assert_ne!(self.severities(), "", "{} does not report\n{}", self.rule, self.text());
        self.deploy()
    }

    /// Deploys a manifest on which the rule must be silent.
    pub fn deploy_clean(&self) -> Workload {
        self.deploy_judged("")
    }

    pub fn deploy_judged(&self, severity: &str) -> Workload {
        assert_eq!(self.severities(), severity, "{} on\n{}", self.rule, self.text());
        self.deploy()
    }

    fn deploy(&self) -> Workload {
        let container = self.clone().pod_spec()["containers"][0]["name"].as_str().unwrap().to_owned();
        // The workload goes last, so that its Services exist before its pod.
        Workload::create(self.rule, container, self.objects.iter().rev().cloned())
    }

    fn severities(&self) -> String {
        let run = Project::new(&[("app.yaml", &self.text())]).scan(&self.arguments());
        assert!(run.code < 2, "{}{}", run.stdout, run.stderr);
        let findings = run.findings(self.rule);
        Vec::from_iter(findings.iter().map(|finding| finding["severity"].as_str().unwrap())).join(" ")
    }

    fn arguments(&self) -> [&str; 5] {
        ["app.yaml", "--rule", self.rule, "--kube-version", &node::VERSION]
    }

    fn text(&self) -> String {
        Vec::from_iter(self.objects.iter().map(|object| serde_yaml::to_string(object).unwrap())).join("---\n")
    }
}
