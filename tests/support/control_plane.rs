//! A real etcd and kube-apiserver on loopback. There is no controller and no kubelet, so nothing runs.

use std::path::PathBuf;
use std::sync::{Mutex, OnceLock};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::process::{Guard, free_port};
use super::programs::{find_program, have_programs};
use super::project::Run;

/// Each has the token `NAME-token` and a context of that name. Only `admin` starts with any rights.
pub const USERS: [&str; 5] = ["admin", "tenant", "throttled", "nobody", "guest"];
const PROGRAMS: [&str; 3] = ["etcd", "kube-apiserver", "kubectl"];

pub struct ControlPlane {
    pub port: u16,
    pub folder: PathBuf,
    servers: Mutex<Vec<Guard>>,
    _folder: Guard,
}

impl ControlPlane {
    /// One server for all tests that keep to a namespace of their own. None if the programs are missing.
    pub fn shared() -> Option<&'static Self> {
        static SHARED: OnceLock<ControlPlane> = OnceLock::new();
        have_programs(&PROGRAMS).then(|| SHARED.get_or_init(Self::launch))
    }

    /// A new server, for a test that changes or judges the whole cluster. It takes some seconds.
    pub fn start() -> Option<Self> {
        have_programs(&PROGRAMS).then(Self::launch)
    }

    fn launch() -> Self {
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
             --disable-admission-plugins ServiceAccount,MutatingAdmissionWebhook,ValidatingAdmissionWebhook"
        );
        let servers = vec![
            Guard::server("etcd", &etcd, &folder),
            Guard::server("kube-apiserver", &api_server, &folder),
        ];
        let server = Self { port, folder, servers: Mutex::new(servers), _folder: folder_guard };
        std::fs::write(server.kubeconfig(), server.config().to_string()).unwrap();
        server.wait_until("the server is ready", || {
            // Discovery is still partial for a moment after /readyz.
            let get = |path| server.try_kubectl(&["get", "--raw", path], "");
            get("/readyz").code == 0
                && get("/api/v1/namespaces/default/services/kubernetes").code == 0
                && server.try_kubectl(&["api-resources", "-o", "name"], "").stdout.contains("cronjobs.batch")
        });
        server
    }

    pub fn stop(&self) {
        self.servers.lock().unwrap().clear();
    }

    pub fn wait_until(&self, what: &str, mut holds: impl FnMut() -> bool) {
        let deadline = Instant::now() + Duration::from_secs(90);
        while !holds() {
            if Instant::now() > deadline {
                let log = std::fs::read_to_string(self.folder.join("kube-apiserver.log")).unwrap_or_default();
                panic!("gave up waiting until {what}: {:#?}", log.lines().rev().take(10).collect::<Vec<_>>());
            }
            std::thread::sleep(Duration::from_millis(500));
        }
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
        json!({
            "apiVersion": "v1", "kind": "Config", "current-context": "admin",
            "clusters": [
                {"name": "local", "cluster": {"server": self.url(), "certificate-authority": self.certificate()}},
            ],
            "users": USERS.map(|user| json!({"name": user, "user": {"token": format!("{user}-token")}})),
            "contexts": USERS.map(|user| json!({"name": user, "context": {"cluster": "local", "user": user}})),
        })
    }

    /// `v1.34.3`
    pub fn version(&self) -> String {
        let version: Value = serde_json::from_str(&self.kubectl(&["get", "--raw", "/version"])).unwrap();
        version["gitVersion"].as_str().unwrap().to_owned()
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
        let stored =
            self.kubectl_with(&["create", "-n", namespace, "-o", "json", "-f", "-"], &object.to_string());
        serde_json::from_str(&stored).unwrap()
    }

    /// Makes a namespace, and the manifest's objects in it.
    pub fn fill_namespace(&self, namespace: &str, manifest: &str) {
        let head = format!("apiVersion: v1\nkind: Namespace\nmetadata: {{name: {namespace}}}\n---\n");
        self.kubectl_with(&["apply", "-n", namespace, "-f", "-"], &(head + manifest));
    }

    /// `kubectl pitfalls scan ARGS -o json`
    pub fn scan(&self, args: &[&str]) -> Run {
        Run::of(self.kubectl_command().args(["pitfalls", "scan"]).args(args).args(["-o", "json"]))
    }
}

/// It is its own authority.
fn client_certificate(user: &str, group: &str) -> (String, String) {
    let (mut subject, key) = (rcgen::CertificateParams::default(), rcgen::KeyPair::generate().unwrap());
    subject.distinguished_name.push(rcgen::DnType::CommonName, user);
    subject.distinguished_name.push(rcgen::DnType::OrganizationName, group);
    (subject.self_signed(&key).unwrap().pem(), key.serialize_pem())
}
