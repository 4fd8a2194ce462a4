//! The Helm release, or the Flux or Argo CD object, that has applied a stored object.

use std::fmt;

use serde::Serialize;

use super::object::Object;

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Manager {
    pub kind: ManagerKind,
    pub name: String,
    pub namespace: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
pub enum ManagerKind {
    /// Flux's.
    HelmRelease,
    FluxKustomization,
    /// Argo CD's.
    Application,
    /// A release that the `helm` command made.
    Helm,
}

impl Manager {
    /// By the labels and annotations that these tools leave. Flux installs with Helm, so Flux is asked first.
    pub fn of(object: &Object) -> Option<Self> {
        object.uid()?;
        let label = |key: &str| object.node().str_at(&["metadata", "labels", key]);
        let annotation = |key: &str| object.node().str_at(&["metadata", "annotations", key]);
        let new = |kind, name: Option<&str>, namespace: Option<&str>| {
            let name = name.filter(|name| !name.is_empty())?.to_owned();
            Some(Self { kind, name, namespace: namespace.map(str::to_owned) })
        };
        let flux = |kind, group: &str| {
            new(kind, label(&format!("{group}/name")), label(&format!("{group}/namespace")))
        };
        let argo_cd = || {
            // `APP:GROUP/KIND:NAMESPACE/NAME`. Outside Argo CD's own namespace, APP is `NAMESPACE_NAME`.
            let tracked = annotation("argocd.argoproj.io/tracking-id").and_then(|id| id.split(':').next());
            let application = tracked.or_else(|| label("argocd.argoproj.io/instance"))?;
            let (namespace, name) = application.split_once('_').unzip();
            new(ManagerKind::Application, name.or(Some(application)), namespace)
        };
        let helm = || {
            let [name, namespace] =
                ["meta.helm.sh/release-name", "meta.helm.sh/release-namespace"].map(annotation);
            new(ManagerKind::Helm, name, namespace)
        };
        flux(ManagerKind::HelmRelease, "helm.toolkit.fluxcd.io")
            .or_else(|| flux(ManagerKind::FluxKustomization, "kustomize.toolkit.fluxcd.io"))
            .or_else(argo_cd)
            .or_else(helm)
    }
}

/// `Helm release shop/web`
impl fmt::Display for Manager {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = match self.kind {
            ManagerKind::HelmRelease => "Flux HelmRelease",
            ManagerKind::FluxKustomization => "Flux Kustomization",
            ManagerKind::Application => "Argo CD Application",
            ManagerKind::Helm => "Helm release",
        };
        match &self.namespace {
            Some(namespace) => write!(f, "{kind} {namespace}/{}", self.name),
            None => write!(f, "{kind} {}", self.name),
        }
    }
}
