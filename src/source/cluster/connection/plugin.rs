//! Runs a credential plugin: the `exec` of a kubeconfig's user.

use std::io::IsTerminal;
use std::process::Command;
use std::sync::Mutex;

use k8s_openapi::ByteString;
use k8s_openapi::jiff::Timestamp;
use kube::config::{Cluster, ExecConfig, ExecInteractiveMode};
use serde_json::{Value, json};

use super::credential::{Credential, bearer};
use super::{file, tls};
use crate::document::Text;
use crate::program::run_plugin;

const CLUSTER_EXTENSION: &str = "client.authentication.k8s.io/exec";

pub struct Plugin {
    exec: ExecConfig,
    /// `spec.cluster` of the ExecCredential, if the plugin asks for it.
    cluster: Option<Value>,
}

impl Plugin {
    pub fn new(exec: &ExecConfig, cluster: &Cluster, authorities: Option<&[u8]>) -> Self {
        let extension = cluster.extensions.iter().flatten().find(|it| it.name == CLUSTER_EXTENSION);
        let mut info = json!({
            "server": cluster.server,
            "tls-server-name": cluster.tls_server_name,
            "insecure-skip-tls-verify": cluster.insecure_skip_tls_verify.filter(|it| *it),
            "certificate-authority-data": authorities.map(|pem| ByteString(pem.to_vec())),
            "proxy-url": cluster.proxy_url,
            "disable-compression": cluster.disable_compression.filter(|it| *it),
        });
        if let Some(fields) = info.as_object_mut() {
            fields.retain(|_, value| !value.is_null());
        }
        info["config"] = extension.map_or(Value::Null, |it| it.extension.clone());
        Self { exec: exec.clone(), cluster: exec.provide_cluster_info.then_some(info) }
    }

    pub fn run(&self) -> Result<Credential, String> {
        let program = self.exec.command.as_deref().ok_or("the user's `exec` has no command")?;
        let plugin = format!("the credential plugin `{program}`");
        let is_interactive = match (&self.exec.interactive_mode, std::io::stdin().is_terminal()) {
            (Some(ExecInteractiveMode::Never), _) => false,
            (Some(ExecInteractiveMode::Always), false) => {
                return Err(format!(
                    "{plugin} has `interactiveMode: Always`, and standard input is not a terminal"
                ));
            }
            (_, is_terminal) => is_terminal,
        };
        // The plugins of several contexts must not read the terminal at the same time.
        static TERMINAL: Mutex<()> = Mutex::new(());
        let _terminal = is_interactive.then(|| TERMINAL.lock());

        let (status, stdout) =
            run_plugin(self.command(program, is_interactive), is_interactive).map_err(|error| {
                let hint = self.exec.install_hint.as_ref().map(|hint| format!("; {}", hint.trim()));
                format!("cannot run {plugin}: {error}{}", hint.unwrap_or_default())
            })?;
        if !status.success() {
            return Err(format!("{plugin} failed ({status})"));
        }
        read_credential(&stdout, &plugin)
    }

    fn command(&self, program: &str, is_interactive: bool) -> Command {
        let mut spec = json!({"interactive": is_interactive});
        if let Some(cluster) = &self.cluster {
            spec["cluster"] = cluster.clone();
        }
        let info = json!({"kind": "ExecCredential", "apiVersion": self.exec.api_version, "spec": spec});
        let variables = self.exec.env.iter().flatten().filter_map(|variable| {
            Some((variable.get("name")?, variable.get("value").map_or("", String::as_str)))
        });
        let mut command = Command::new(program);
        command
            .args(self.exec.args.iter().flatten())
            .envs(variables)
            .env("KUBERNETES_EXEC_INFO", info.to_string());
        command
    }
}

/// No error quotes the output.
fn read_credential(stdout: &[u8], plugin: &str) -> Result<Credential, String> {
    let printed = file::parse(Text::decode(stdout)).ok().flatten();
    let status = printed.as_ref().and_then(|tree| tree.root().get("status"));
    let status = status.ok_or_else(|| format!("{plugin} printed no ExecCredential"))?;
    let field = |key| Some(file::text_of(status, key)).filter(|text| !text.is_empty());

    let authorization =
        field("token").map(|token| bearer(token, &format!("the token of {plugin}"))).transpose()?;
    let certificate = match (field("clientCertificateData"), field("clientKeyData")) {
        (Some(certificate), Some(key)) => {
            Some(tls::client_certificate(certificate.as_bytes(), key.as_bytes())?)
        }
        (None, None) if authorization.is_some() => None,
        _ => return Err(format!("{plugin} printed neither a token, nor a certificate with its key")),
    };
    let expires = field("expirationTimestamp").map(str::parse::<Timestamp>).transpose();
    let expires =
        expires.map_err(|_| format!("the expirationTimestamp of {plugin} is not an RFC 3339 time"))?;
    Ok(Credential { authorization, certificate, expires })
}
