//! A rule's example, made to run on the node.

use std::sync::LazyLock;

use kubectl_pitfalls::rule::RuleSet;
use serde::Deserialize;
use serde_json::{Value, json};

use crate::node;
use crate::support::Project;
use crate::workload::Workload;

static RULES: LazyLock<RuleSet> = LazyLock::new(|| RuleSet::load(&[]).unwrap());

/// Where a Deployment and its like, a CronJob and a Pod keep their pod spec.
const POD_SPECS: [&str; 3] = ["/spec/template/spec", "/spec/jobTemplate/spec/template/spec", "/spec"];

#[derive(Clone)]
pub struct Manifest {
    rule: &'static str,
    is_complete: bool,
    objects: Vec<Value>,
}

/// The rule's example of that name.
pub fn example(rule: &'static str, name: &str) -> Manifest {
    let examples = RULES.get(rule).expect(rule).examples();
    let example = examples.iter().find(|example| example.name.as_deref() == Some(name));
    let example = example.unwrap_or_else(|| panic!("{rule} has no example \"{name}\""));
    Manifest { rule, is_complete: example.complete, objects: parse(&example.to_manifest()) }
}

fn parse(text: &str) -> Vec<Value> {
    // To serde_yaml these file modes are text.
    let text = text.replace("ode: 0400", "ode: 256").replace("ode: 0440", "ode: 288");
    serde_yaml::Deserializer::from_str(&text).map(|document| Value::deserialize(document).unwrap()).collect()
}

fn pod_spec_of(object: &mut Value) -> Option<&mut Value> {
    let path = POD_SPECS.into_iter().find(|path| object.pointer(&format!("{path}/containers")).is_some())?;
    object.pointer_mut(path)
}

fn containers_of(pod_spec: &mut Value) -> impl Iterator<Item = &mut Value> {
    let lists = pod_spec.as_object_mut().unwrap().iter_mut().filter(|(key, _)| key.ends_with("ontainers"));
    lists.flat_map(|(_, list)| list.as_array_mut().unwrap())
}

impl Manifest {
    /// That of the first workload.
    pub fn edit_pod_spec(mut self, edit: impl FnOnce(&mut Value)) -> Self {
        edit(self.objects.iter_mut().find_map(pod_spec_of).unwrap());
        self
    }

    pub fn edit_container(self, edit: impl FnOnce(&mut Value)) -> Self {
        self.edit_pod_spec(|spec| edit(&mut spec["containers"][0]))
    }

    /// Edits each object of that kind.
    pub fn edit(mut self, kind: &str, edit: impl FnMut(&mut Value)) -> Self {
        assert!(self.objects.iter().any(|object| object["kind"] == kind), "no {kind} in\n{}", self.text());
        self.objects.iter_mut().filter(|object| object["kind"] == kind).for_each(edit);
        self
    }

    /// The first container runs this shell script, with the example's `args` as `$1` and so on, and then stays.
    pub fn running(self, script: &str) -> Self {
        let script = format!("echo started\n{script}\nsleep inf & wait");
        self.edit_container(|container| container["command"] = json!(["sh", "-c", script, "sh"]))
    }

    /// The first container mounts the pod's first volume there.
    pub fn mounting(self, path: &str) -> Self {
        self.edit_pod_spec(|spec| {
            let name = spec["volumes"][0]["name"].clone();
            spec["containers"][0]["volumeMounts"] = json!([{"name": name, "mountPath": path}]);
        })
    }

    /// Replaces a text in every object.
    pub fn replacing(self, old: &str, new: &str) -> Self {
        let text = self.text();
        assert!(text.contains(old), "there is no `{old}` in\n{text}");
        Self { objects: parse(&text.replace(old, new)), ..self }
    }

    pub fn with(mut self, object: Value) -> Self {
        self.objects.push(object);
        self
    }

    pub fn without(mut self, kind: &str) -> Self {
        self.objects.retain(|object| object["kind"] != kind);
        self
    }

    /// After `fix --unsafe`.
    pub fn fixed(&self) -> Self {
        let project = Project::new(&[("app.yaml", &self.text())]);
        project.run(&[&["fix", "--unsafe"], &self.arguments()[..]].concat());
        Self { objects: parse(&project.read("app.yaml")), ..self.clone() }
    }

    /// Checks that the rule reports it. What is changed after this, such as a stand-in for a program, is not judged.
    pub fn reported(&self) -> Self {
        assert_ne!(self.severities(), "", "{} does not report\n{}", self.rule, self.text());
        self.clone()
    }

    /// Checks that the rule is silent on it.
    pub fn clean(&self) -> Self {
        self.judged("")
    }

    fn judged(&self, severity: &str) -> Self {
        assert_eq!(self.severities(), severity, "{} on\n{}", self.rule, self.text());
        self.clone()
    }

    pub fn deploy_reported(&self) -> Workload {
        self.reported().deploy()
    }

    pub fn deploy_clean(&self) -> Workload {
        self.clean().deploy()
    }

    pub fn deploy_judged(&self, severity: &str) -> Workload {
        self.judged(severity).deploy()
    }

    pub fn deploy(&self) -> Workload {
        let workload = self.namespace();
        workload.create(self.for_the_node());
        workload
    }

    /// A namespace for it, with the labels of its Namespace and nothing in it yet.
    pub fn namespace(&self) -> Workload {
        let own = self.objects.iter().find(|object| object["kind"] == "Namespace");
        let labels = own.map_or(Value::Null, |namespace| namespace["metadata"]["labels"].clone());
        let mut objects = self.objects.clone();
        let container =
            objects.iter_mut().find_map(pod_spec_of).and_then(|spec| spec["containers"][0]["name"].as_str());
        Workload::new(self.rule, container.unwrap_or_default(), &labels)
    }

    /// The objects with the node's image and no namespace. Workloads come last, so that their Services exist first.
    pub fn for_the_node(&self) -> Vec<Value> {
        let mut objects = self.clone().without("Namespace").objects;
        for object in &mut objects {
            object["metadata"].as_object_mut().unwrap().remove("namespace");
            for container in pod_spec_of(object).into_iter().flat_map(containers_of) {
                if !container["image"].as_str().unwrap().starts_with("localhost") {
                    container["image"] = json!(node::IMAGE);
                }
            }
        }
        objects.sort_by_cached_key(|object| pod_spec_of(&mut object.clone()).is_some());
        objects
    }

    pub fn severities(&self) -> String {
        let run = Project::new(&[("app.yaml", &self.text())]).scan(&self.arguments());
        assert!(run.code < 2, "{}{}", run.stdout, run.stderr);
        run.each(self.rule, "/severity").join(" ")
    }

    fn arguments(&self) -> Vec<&str> {
        let flags = ["app.yaml", "--rule", self.rule, "--kube-version", &node::VERSION];
        flags.into_iter().chain(self.is_complete.then_some("--complete")).collect()
    }

    fn text(&self) -> String {
        Vec::from_iter(self.objects.iter().map(|object| serde_yaml::to_string(object).unwrap())).join("---\n")
    }
}
