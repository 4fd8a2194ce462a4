//! The node that `scripts/test-node` has started, which all tests share.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::{Duration, Instant};

use serde_json::Value;

use crate::support::{Run, repository};

pub const IMAGE: &str = "localhost/busybox:1";
/// The same, with a volume declared where the Postgres image up to 17 has it.
pub const IMAGE_WITH_VOLUME: &str = "localhost/busybox:volume";
pub const ADDRESS: &str = "192.0.2.1";

/// `v1.34.3`
pub static VERSION: LazyLock<String> =
    LazyLock::new(|| kubectl(&["get", "node/node", "-o", "jsonpath={.status.nodeInfo.kubeletVersion}"], ""));

/// A path in the node's folder.
pub fn path(name: &str) -> PathBuf {
    PathBuf::from(std::env::var_os("PITFALLS_NODE").expect("scripts/test-node starts the node")).join(name)
}

/// The output of a command on the node, which must succeed.
pub fn run(command: &[&str], stdin: &str) -> String {
    let run = try_run(command, stdin);
    assert_eq!(run.code, 0, "{command:?}: {}{}", run.stdout, run.stderr);
    run.stdout
}

pub fn try_run(command: &[&str], stdin: &str) -> Run {
    let mut script = assert_cmd::Command::new(repository("scripts/node"));
    Run::of(script.arg("run").arg(path("")).args(command).write_stdin(stdin))
}

/// What a client on the node gets from the URL, or wget's error.
pub fn fetch(url: &str) -> String {
    let run = try_run(&["busybox", "timeout", "20", "busybox", "wget", "-q", "-O", "-", url], "");
    (run.stdout + &run.stderr).trim().to_owned()
}

pub fn kubectl(args: &[&str], stdin: &str) -> String {
    run(&[&["kubectl"], args].concat(), stdin)
}

pub fn create(namespace: &str, objects: &[Value]) {
    let text: String = objects.iter().map(|object| format!("{object}\n")).collect();
    kubectl(&["create", "--validate=false", "-n", namespace, "-f", "-"], &text);
}

/// Does what CoreDNS would do for a Service.
pub fn add_dns_record(name: &str, address: &str) {
    let (written, file) = (path(&format!("{name}.new")), path("hosts").join(name));
    std::fs::write(&written, format!("{address} {name}\n")).unwrap();
    std::fs::rename(written, file).unwrap();
}

/// Until it is older than a probe's period, the kubelet delays the probe at random.
pub fn wait_until_kubelet_is_older_than(seconds: u64) {
    let ready = std::fs::metadata(path("state/ready")).unwrap().modified().unwrap();
    std::thread::sleep(Duration::from_secs(seconds).saturating_sub(ready.elapsed().unwrap()));
}

/// Asks until there is an answer, and gives up after far longer than any test should wait.
pub fn poll<T>(pause: Duration, mut ask: impl FnMut() -> Option<T>) -> Option<T> {
    let deadline = Instant::now() + Duration::from_secs(300);
    while Instant::now() < deadline {
        if let Some(answer) = ask() {
            return Some(answer);
        }
        std::thread::sleep(pause);
    }
    None
}
