//! Many dry runs over one connection, where a kubectl for each would take minutes.

use std::collections::HashMap;

use kube::config::{KubeConfigOptions, Kubeconfig};
use serde_json::Value;

use super::control_plane::ControlPlane;

pub struct DryRuns {
    runtime: tokio::runtime::Runtime,
    client: kube::Client,
    resources: HashMap<String, Option<Value>>,
}

impl DryRuns {
    pub fn on(server: &ControlPlane) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let kubeconfig = Kubeconfig::read_from(server.kubeconfig()).unwrap();
            let mut config = kube::Config::from_custom_kubeconfig(kubeconfig, &KubeConfigOptions::default())
                .await
                .unwrap();
            config.proxy_url = None;
            kube::Client::try_from(config).unwrap()
        });
        Self { runtime, client, resources: HashMap::new() }
    }

    /// The warnings for creating the object in `default`; none if the server does not accept it.
    pub fn create(&mut self, object: &Value) -> Option<String> {
        let version = object["apiVersion"].as_str()?;
        let root = format!("/{}/{version}", if version.contains('/') { "apis" } else { "api" });
        let discover = || {
            self.runtime.block_on(self.client.request(http::Request::get(&root).body(Vec::new()).ok()?)).ok()
        };
        let served = self.resources.entry(root.clone()).or_insert_with(discover).as_ref()?;
        let resource =
            served["resources"].as_array()?.iter().find(|resource| resource["kind"] == object["kind"])?;
        let scope = if resource["namespaced"] == true { "/namespaces/default" } else { "" };
        let request = http::Request::post(format!("{root}{scope}/{}?dryRun=All", resource["name"].as_str()?));
        let request = request
            .header("Content-Type", "application/json")
            .body(object.to_string().into_bytes().into())
            .unwrap();
        let reply = self.runtime.block_on(self.client.send(request)).unwrap();
        let warnings = reply
            .headers()
            .get_all("Warning")
            .iter()
            .map(|warning| String::from_utf8_lossy(warning.as_bytes()));
        reply
            .status()
            .is_success()
            .then(|| warnings.collect::<Vec<_>>().join("\n").replace("\\\"", "\"").replace("\\\\", "\\"))
    }
}
