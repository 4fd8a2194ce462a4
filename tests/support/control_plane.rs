//! A real etcd and kube-apiserver on loopback. There is no controller and no kubelet, so nothing runs.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use k8s_openapi::ByteString;
use serde::Deserialize;
use serde_json::{Value, json};

use super::http::{Http, Response};
use super::process::{Guard, free_port};
use super::programs::{find_program, have_programs};
use super::project::Run;

/// Each has the token `NAME-token` and a context of that name. Only `admin` starts with any rights.
pub const USERS: [&str; 5] = ["admin", "tenant", "throttled", "nobody", "guest"];
const PROGRAMS: [&str; 3] = ["etcd", "kube-apiserver", "kubectl"];

/// Starting one costs more than most tests, so they share two: [`Self::shared`] and [`Self::exclusive`].
pub struct ControlPlane {
    pub port: u16,
    pub folder: PathBuf,
    api: Http,
    etcd: Http,
    /// What discovery said of each API version and kind.
    resources: Mutex<HashMap<String, Value>>,
    /// The last revision of etcd that the server's own start wrote.
    revision_at_start: u64,
    servers: Mutex<Vec<Guard>>,
    _folder: Guard,
}

impl ControlPlane {
    /// For tests that keep to a namespace of their own. None if the programs are missing.
    pub fn shared() -> Option<&'static Self> {
        static SHARED: LazyLock<ControlPlane> = LazyLock::new(|| ControlPlane::launch(""));
        have_programs(&PROGRAMS).then(|| &*SHARED)
    }

    /// As good as new, for one test at a time that changes or judges the whole cluster.
    pub fn exclusive() -> Option<MutexGuard<'static, Self>> {
        static EXCLUSIVE: LazyLock<Mutex<ControlPlane>> = LazyLock::new(|| ControlPlane::launch("").into());
        let lock = || EXCLUSIVE.lock().unwrap_or_else(PoisonError::into_inner);
        have_programs(&PROGRAMS).then(lock).inspect(|server| server.reset())
    }

    /// A new server, for a test that stops it, or that would keep the others waiting for long.
    pub fn start() -> Option<Self> {
        Self::start_with("")
    }

    /// With further flags for kube-apiserver.
    pub fn start_with(flags: &str) -> Option<Self> {
        have_programs(&PROGRAMS).then(|| Self::launch(flags))
    }

    fn launch(flags: &str) -> Self {
        let folder = tempfile::tempdir().unwrap().keep();
        let folder_guard = Guard::folder(&folder);
        let tokens = USERS.map(|user| {
            format!("{user}-token,{user},{user}{}\n", if user == "admin" { ",system:masters" } else { "" })
        });
        std::fs::write(folder.join("tokens.csv"), tokens.concat()).unwrap();
        let (certificate, key) = client_certificate("admin", "system:masters");
        std::fs::write(folder.join("client.crt"), certificate).unwrap();
        std::fs::write(folder.join("client.key"), key).unwrap();

        let port = free_port();
        let [client, peer] = [(); 2].map(|()| format!("http://127.0.0.1:{}", free_port()));
        let etcd = format!(
            "--data-dir etcd --unsafe-no-fsync --listen-client-urls {client} --advertise-client-urls {client}
             --listen-peer-urls {peer} --initial-advertise-peer-urls {peer} --initial-cluster default={peer}"
        );
        // With webhooks off and Service addresses on loopback, no stored object makes the server dial out.
        // The serving key, which the server makes itself, also signs the ServiceAccount tokens.
        let api_server = format!(
            "--etcd-servers {client} --cert-dir certs --bind-address 127.0.0.1 --advertise-address 127.0.0.1
             --secure-port {port} --endpoint-reconciler-type none --service-cluster-ip-range 127.96.0.0/16
             --token-auth-file tokens.csv --client-ca-file client.crt --authorization-mode RBAC --allow-privileged
             --service-account-issuer https://127.0.0.1 --service-account-key-file certs/apiserver.key
             --service-account-signing-key-file certs/apiserver.key
             --disable-admission-plugins ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook {flags}"
        );
        let servers = vec![
            Guard::server("etcd", &etcd, &folder),
            Guard::server("kube-apiserver", &api_server, &folder),
        ];
        // The server writes its certificate first, and answers some time later.
        wait_until(&folder, "the server has a certificate", || folder.join("certs/apiserver.key").exists());
        let mut server = Self {
            api: Http::with_kubeconfig(config(port, &folder)),
            etcd: Http::to(&client),
            resources: Mutex::default(),
            revision_at_start: 0,
            port,
            folder,
            servers: Mutex::new(servers),
            _folder: folder_guard,
        };
        std::fs::write(server.kubeconfig(), server.config().to_string()).unwrap();
        server.wait_until("the server is ready", || {
            let paths = ["/readyz", "/api/v1/namespaces/default/services/kubernetes"];
            // Discovery is still partial for a moment after /readyz.
            paths.iter().all(|path| server.api.get(path).is_some())
                && server.try_kubectl(&["api-resources", "-o", "name"], "").stdout.contains("cronjobs.batch")
        });
        let revision = server.stored_since(u64::from(u32::MAX))["header"]["revision"].take();
        server.revision_at_start = revision.as_str().unwrap().parse().unwrap();
        server
    }

    /// etcd's answer, with the keys of the objects that were made after a revision.
    fn stored_since(&self, revision: u64) -> Value {
        let [from, to] = ["/registry/", "/registry0"].map(|key| ByteString(key.into()));
        let range =
            json!({"key": from, "range_end": to, "keys_only": true, "min_create_revision": revision + 1});
        let response = self.etcd.post("/v3/kv/range", &range);
        assert!(response.is_success, "{}", response.body);
        response.body
    }

    /// Deletes what tests have made. It does so in etcd, since no controller would empty a namespace.
    fn reset(&self) {
        for stored in self.stored_since(self.revision_at_start)["kvs"].as_array().into_iter().flatten() {
            assert!(self.etcd.post("/v3/kv/deleterange", &json!({"key": stored["key"]})).is_success);
        }
        // A test that installs policies includes one that warns about LimitRanges, and all are unloaded at once.
        self.wait_until("the policies are unloaded", || self.limit_range_warnings().is_empty());
    }

    pub fn limit_range_warnings(&self) -> String {
        self.dry_run(&json!({"apiVersion": "v1", "kind": "LimitRange", "metadata": {"name": "a"}})).unwrap()
    }

    pub fn stop(&self) {
        self.servers.lock().unwrap().clear();
    }

    pub fn wait_until(&self, what: &str, holds: impl FnMut() -> bool) {
        wait_until(&self.folder, what, holds);
    }

    pub fn url(&self) -> String {
        format!("https://127.0.0.1:{}", self.port)
    }

    pub fn certificate(&self) -> PathBuf {
        self.folder.join("certs/apiserver.crt")
    }

    /// The admin's certificate and key.
    pub fn client_identity(&self) -> [String; 2] {
        ["client.crt", "client.key"].map(|name| std::fs::read_to_string(self.folder.join(name)).unwrap())
    }

    /// A file that holds [`Self::config`].
    pub fn kubeconfig(&self) -> PathBuf {
        self.folder.join("kubeconfig")
    }

    /// A kubeconfig with a context for each user; the current one is `admin`.
    pub fn config(&self) -> Value {
        config(self.port, &self.folder)
    }

    /// `v1.34.3`
    pub fn version(&self) -> String {
        self.api.get("/version").unwrap()["gitVersion"].as_str().unwrap().to_owned()
    }

    /// kubectl as the admin, with the binary under test on its `PATH`.
    pub fn kubectl_command(&self) -> assert_cmd::Command {
        let binary = PathBuf::from(env!("CARGO_BIN_EXE_kubectl-pitfalls"));
        let mut command = assert_cmd::Command::new(find_program("kubectl").unwrap());
        command.env_clear().env("HOME", &self.folder).env("KUBECONFIG", self.kubeconfig());
        command.env("PATH", binary.parent().unwrap()).current_dir(&self.folder);
        command
    }

    pub fn try_kubectl(&self, args: &[&str], stdin: &str) -> Run {
        Run::of(self.kubectl_command().args(args).write_stdin(stdin))
    }

    /// The output of a command that must succeed.
    pub fn kubectl(&self, args: &[&str]) -> String {
        self.kubectl_with(args, "")
    }

    pub fn kubectl_with(&self, args: &[&str], stdin: &str) -> String {
        let run = self.try_kubectl(args, stdin);
        assert_eq!(run.code, 0, "kubectl {args:?}: {}", run.stderr);
        run.stdout
    }

    pub fn apply(&self, manifest: &str) {
        self.kubectl_with(&["apply", "-f", "-"], manifest);
    }

    /// The object as stored.
    pub fn create(&self, namespace: &str, object: &Value) -> Value {
        let response = self.post(namespace, object, "fieldValidation=Strict").unwrap();
        assert!(response.is_success, "{}", response.body);
        response.body
    }

    /// The warnings for creating the object in `default`; none if the server does not accept it.
    pub fn dry_run(&self, object: &Value) -> Option<String> {
        self.post("default", object, "dryRun=All").filter(|it| it.is_success).map(|it| it.warnings.join("\n"))
    }

    /// None if the server does not serve the object's kind.
    fn post(&self, namespace: &str, object: &Value, query: &str) -> Option<Response> {
        let version = object["apiVersion"].as_str()?;
        let root = format!("/{}/{version}", if version.contains('/') { "apis" } else { "api" });
        let key = format!("{version} {}", object["kind"]);
        let discover = || {
            let served = self.api.get(&root)?;
            let resource = served["resources"].as_array()?.iter().find(|it| it["kind"] == object["kind"])?;
            self.resources.lock().unwrap().insert(key.clone(), resource.clone());
            Some(resource.clone())
        };
        let known = self.resources.lock().unwrap().get(&key).cloned();
        let resource = known.or_else(discover)?;
        let scope =
            if resource["namespaced"] == true { format!("/namespaces/{namespace}") } else { String::new() };
        Some(self.api.post(&format!("{root}{scope}/{}?{query}", resource["name"].as_str()?), object))
    }

    /// Makes a namespace, and the manifest's objects in it.
    pub fn fill_namespace(&self, namespace: &str, manifest: &str) {
        self.create("", &json!({"apiVersion": "v1", "kind": "Namespace", "metadata": {"name": namespace}}));
        let documents =
            serde_yaml::Deserializer::from_str(manifest).map(|it| Value::deserialize(it).unwrap());
        for object in documents.filter(Value::is_object) {
            self.create(namespace, &object);
        }
    }

    /// `kubectl pitfalls scan ARGS -o json`
    pub fn scan(&self, args: &[&str]) -> Run {
        Run::of(self.kubectl_command().args(["pitfalls", "scan"]).args(args).args(["-o", "json"]))
    }
}

fn config(port: u16, folder: &Path) -> Value {
    let (url, certificate) = (format!("https://127.0.0.1:{port}"), folder.join("certs/apiserver.crt"));
    json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "admin",
        "clusters": [{"name": "local", "cluster": {"server": url, "certificate-authority": certificate}}],
        "users": USERS.map(|user| json!({"name": user, "user": {"token": format!("{user}-token")}})),
        "contexts": USERS.map(|user| json!({"name": user, "context": {"cluster": "local", "user": user}})),
    })
}

fn wait_until(folder: &Path, what: &str, mut holds: impl FnMut() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(90);
    while !holds() {
        if Instant::now() > deadline {
            let log = std::fs::read_to_string(folder.join("kube-apiserver.log")).unwrap_or_default();
            panic!("gave up waiting until {what}: {:#?}", log.lines().rev().take(10).collect::<Vec<_>>());
        }
        std::thread::sleep(Duration::from_millis(200));
    }
}

/// Self-signed, so the server trusts it as a CA.
fn client_certificate(user: &str, group: &str) -> (String, String) {
    let (mut subject, key) = (rcgen::CertificateParams::default(), rcgen::KeyPair::generate().unwrap());
    subject.distinguished_name.push(rcgen::DnType::CommonName, user);
    subject.distinguished_name.push(rcgen::DnType::OrganizationName, group);
    (subject.self_signed(&key).unwrap().pem(), key.serialize_pem())
}
