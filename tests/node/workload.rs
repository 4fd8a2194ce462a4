//! A workload, mostly with one pod, in a namespace of its own, and what can be seen of it.

use std::cell::OnceCell;
use std::fs::File;
use std::io::{Read, Seek};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Duration;

use k8s_openapi::jiff::Timestamp;
use serde_json::{Value, json};

use crate::node;
use crate::support::Run;

/// In a manifest, this stands for the namespace's name. It also gives an object with no namespace a name of its own.
pub const OWN_NAMESPACE: &str = "own-namespace";

pub struct Workload {
    pub namespace: String,
    container: String,
    /// Just before the kubelet could know of the pod.
    deployed: Timestamp,
    /// Of the container's first run. It is kept open, since the kubelet removes it with the pod.
    log: OnceCell<File>,
}

pub struct Line {
    pub text: String,
    time: Timestamp,
}

/// When a line was printed, in seconds.
#[derive(Debug)]
pub struct Timing {
    /// Load only raises this, so it suits a lower bound.
    pub since_deployment: f64,
    /// This leaves out the wait for the container, so it suits an upper bound.
    pub since_start: f64,
}

impl Workload {
    /// Makes the namespace.
    pub fn new(rule: &str, container: &str, labels: &Value) -> Self {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        let namespace = format!("{rule}-{}-{}", std::process::id(), COUNT.fetch_add(1, Ordering::Relaxed));
        let metadata = json!({"name": namespace, "labels": labels});
        node::create(&namespace, &[json!({"apiVersion": "v1", "kind": "Namespace", "metadata": metadata})]);
        Self { namespace, container: container.to_owned(), deployed: Timestamp::now(), log: OnceCell::new() }
    }

    pub fn create(&self, objects: Vec<Value>) {
        let text = json!(objects).to_string().replace(OWN_NAMESPACE, &self.namespace);
        node::create(&self.namespace, &serde_json::from_str::<Vec<Value>>(&text).unwrap());
    }

    pub fn kubectl(&self, args: &[&str]) -> String {
        node::kubectl(&[&["-n", &self.namespace], args].concat(), "")
    }

    /// For a request that may be refused.
    pub fn try_kubectl(&self, args: &[&str], stdin: &str) -> Run {
        node::try_run(&[&["kubectl", "-n", &self.namespace], args].concat(), stdin)
    }

    /// A field of the objects, as in `get("pods", "{.items[*].status.phase}")`.
    pub fn get(&self, resource: &str, json_path: &str) -> String {
        self.kubectl(&["get", resource, "-o", &format!("jsonpath={json_path}")])
    }

    /// What a shell script prints in a container of the Deployment's newest pod.
    pub fn exec(&self, container: &str, script: &str) -> String {
        self.kubectl(&["exec", "deployment/example", "-c", container, "--", "sh", "-c", script])
            .trim()
            .to_owned()
    }

    /// Starts a rollout of the Deployments.
    pub fn restart(&self) {
        self.kubectl(&["rollout", "restart", "deployment"]);
    }

    pub fn wait_for_rollout(&self) {
        self.kubectl(&["rollout", "status", "deployment", "--timeout=300s"]);
    }

    /// What the first container has printed so far.
    pub fn lines(&self) -> Vec<Line> {
        let mut text = String::new();
        if let Some(mut file) = self.log.get().or_else(|| self.open_log()) {
            file.rewind().unwrap();
            file.read_to_string(&mut text).unwrap();
        }
        // The runtime writes `TIME STREAM TAG TEXT`.
        let parse = |line: &str| {
            let parts = Vec::from_iter(line.strip_suffix('\n')?.splitn(4, ' '));
            Some(Line { time: parts[0].parse().unwrap(), text: (*parts.get(3)?).to_owned() })
        };
        text.split_inclusive('\n').filter_map(parse).collect()
    }

    fn open_log(&self) -> Option<&File> {
        let prefix = format!("{}_", self.namespace);
        let mut pods = std::fs::read_dir(node::path("pod-logs")).ok()?.flatten();
        let pod = pods.find(|pod| pod.file_name().to_string_lossy().starts_with(&prefix))?;
        let file = File::open(pod.path().join(&self.container).join("0.log")).ok()?;
        Some(self.log.get_or_init(|| file))
    }

    pub fn has_printed(&self, part: &str) -> bool {
        self.lines().iter().any(|line| line.text.contains(part))
    }

    /// Waits for the first line that holds `part`, and gives the text after that.
    pub fn printed(&self, part: &str) -> String {
        self.nth_line(0, part).text.split_once(part).unwrap().1.trim().to_owned()
    }

    /// Waits for the first line that holds `part`.
    pub fn timing_of(&self, part: &str) -> Timing {
        let (time, start) = (self.nth_line(0, part).time, self.nth_line(0, "started").time);
        let since = |earlier| time.duration_since(earlier).as_secs_f64();
        Timing { since_deployment: since(self.deployed), since_start: since(start) }
    }

    /// Waits until more than `skipped` lines hold `part`.
    pub fn nth_line(&self, skipped: usize, part: &str) -> Line {
        let find = || self.lines().into_iter().filter(|line| line.text.contains(part)).nth(skipped);
        node::poll(Duration::from_millis(250), find).unwrap_or_else(|| self.give_up(part))
    }

    /// Waits until the JSON of an object of that resource holds `part`. One watch costs far less than asking again and again.
    pub fn wait_for(&self, resource: &str, part: &str) {
        let script = r#"grep -qF -- "$2" <(exec timeout 300 kubectl get -n "$0" "$1" --watch -o json); found=$?; kill $!; exit $found"#;
        if node::try_run(&["bash", "-c", script, &self.namespace, resource, part], "").code != 0 {
            self.give_up(part);
        }
    }

    pub fn wait_until_ready(&self) {
        self.wait_for("pods", r#""ready": true"#);
    }

    pub fn wait_until_gone(&self) {
        let is_gone = || (self.pod_count() == 0).then_some(());
        node::poll(Duration::from_secs(3), is_gone).unwrap_or_else(|| self.give_up("no pod"));
    }

    pub fn is_ready(&self) -> bool {
        self.get("pods", "{.items[0].status.containerStatuses[0].ready}") == "true"
    }

    pub fn pod_count(&self) -> usize {
        self.get("pods", "{.items[*].metadata.name}").split_whitespace().count()
    }

    /// Ends the pod as a rollout does whose new pod lands on another node.
    pub fn scale_to_zero(&self) {
        self.kubectl(&["scale", "deployment", "--all", "--replicas=0"]);
    }

    fn give_up(&self, awaited: &str) -> ! {
        let log = Vec::from_iter(self.lines().into_iter().map(|line| line.text)).join("\n");
        let state = self.kubectl(&["get", "pods,events"]);
        panic!("gave up waiting for `{awaited}` in {}\n{log}\n{state}", self.namespace)
    }
}

/// Frees the node for the next tests. After a failure the pods stay, with their logs.
impl Drop for Workload {
    fn drop(&mut self) {
        if !std::thread::panicking() {
            let kinds = "deployments,statefulsets,daemonsets,cronjobs,jobs,pods,horizontalpodautoscalers";
            self.kubectl(&["delete", kinds, "--all", "--wait=false"]);
        }
    }
}
