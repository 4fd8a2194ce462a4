//! Requests to a server of the tests' own, where a kubectl for each would be slow.

use kube::config::{KubeConfigOptions, Kubeconfig};
use serde_json::Value;

pub struct Http {
    runtime: tokio::runtime::Runtime,
    client: kube::Client,
}

pub struct Response {
    pub is_success: bool,
    pub warnings: Vec<String>,
    /// Null if it is no JSON.
    pub body: Value,
}

impl Http {
    pub fn to(url: &str) -> Self {
        Self::new(async { kube::Config::new(url.parse().unwrap()) })
    }

    pub fn with_kubeconfig(kubeconfig: Value) -> Self {
        let kubeconfig: Kubeconfig = serde_json::from_value(kubeconfig).unwrap();
        let options = KubeConfigOptions::default();
        Self::new(async { kube::Config::from_custom_kubeconfig(kubeconfig, &options).await.unwrap() })
    }

    fn new(config: impl Future<Output = kube::Config>) -> Self {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build().unwrap();
        let client = runtime.block_on(async {
            let mut config = config.await;
            config.proxy_url = None;
            kube::Client::try_from(config).unwrap()
        });
        Self { runtime, client }
    }

    /// None if the server does not answer, or not with success.
    pub fn get(&self, path: &str) -> Option<Value> {
        self.send(http::Request::get(path), String::new()).filter(|it| it.is_success).map(|it| it.body)
    }

    pub fn post(&self, path: &str, body: &Value) -> Response {
        self.send(http::Request::post(path), body.to_string()).unwrap()
    }

    fn send(&self, request: http::request::Builder, body: String) -> Option<Response> {
        let request = request.header("Content-Type", "application/json").body(body.into_bytes().into());
        self.runtime.block_on(async {
            let (head, body) = self.client.send(request.unwrap()).await.ok()?.into_parts();
            let warnings = head.headers.get_all("Warning").iter().map(|warning| {
                String::from_utf8_lossy(warning.as_bytes()).replace("\\\"", "\"").replace("\\\\", "\\")
            });
            let body = serde_json::from_slice(&body.collect_bytes().await.ok()?).unwrap_or_default();
            Some(Response { is_success: head.status.is_success(), warnings: warnings.collect(), body })
        })
    }
}
