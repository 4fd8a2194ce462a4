//! How the tool that deploys an object applies it, and whether it deletes what is no longer wanted.

use crate::document::Node;

/// The default is that nothing is known.
#[derive(Clone, Copy, Debug, Default)]
pub struct SyncPolicy {
    pub is_server_side: Option<bool>,
    /// It sends the whole object in place of a patch.
    pub replaces: bool,
    /// It deletes and recreates an object whose update is refused.
    pub forces: bool,
    pub prunes: Option<bool>,
    /// The same, when the declaration of the root is itself removed.
    pub prunes_with_root: Option<bool>,
}

impl SyncPolicy {
    /// Nothing uninstalls the release of a chart that leaves the repository.
    pub fn of_chart() -> Self {
        Self { prunes: Some(true), ..Self::default() }
    }

    /// Of a Flux Kustomization, a HelmRelease or an Application. `parent` is that of the root which deploys it.
    pub fn declared_by(declaration: Node<'_>, parent: Option<&Self>) -> Self {
        let own = match declaration.str_at(&["kind"]) {
            Some("Kustomization") => Self::of_flux_kustomization(declaration),
            Some("HelmRelease") => Self::of_helm_release(declaration),
            _ => Self::of_application(declaration),
        };
        let is_kept = has_mark(declaration, "kustomize.toolkit.fluxcd.io/prune", "disabled");
        let prunes_with_root = match parent.and_then(|parent| parent.prunes) {
            _ if is_kept || own.prunes_with_root == Some(false) => Some(false),
            prunes_declaration => prunes_declaration,
        };
        Self { prunes_with_root, ..own }
    }

    fn of_flux_kustomization(declaration: Node<'_>) -> Self {
        let flag = |key| declaration.at(&["spec", key]).and_then(Node::as_bool);
        Self {
            is_server_side: Some(true),
            replaces: false,
            forces: flag("force") == Some(true),
            prunes: flag("prune"),
            prunes_with_root: match declaration.str_at(&["spec", "deletionPolicy"]) {
                Some("Delete" | "WaitForTermination") => Some(true),
                Some("Orphan") => Some(false),
                _ => flag("prune"),
            },
        }
    }

    fn of_helm_release(declaration: Node<'_>) -> Self {
        let flag = |action, key| declaration.at(&["spec", action, key]).and_then(Node::as_bool);
        Self {
            // By default an upgrade applies as the install did.
            is_server_side: match declaration.str_at(&["spec", "upgrade", "serverSideApply"]) {
                Some("enabled") => Some(true),
                Some("disabled") => Some(false),
                _ => flag("install", "serverSideApply"),
            },
            // Helm's `--force` is a replacement, which the server refuses like any other update.
            replaces: flag("upgrade", "force") == Some(true),
            ..Self::of_chart()
        }
    }

    fn of_application(declaration: Node<'_>) -> Self {
        let items = |path: &[&str]| declaration.at(path).into_iter().flat_map(Node::children);
        let has_option =
            |option| items(&["spec", "syncPolicy", "syncOptions"]).any(|it| it.scalar() == option);
        let automated = declaration.at(&["spec", "syncPolicy", "automated", "prune"]).and_then(Node::as_bool);
        let mut finalizers = items(&["metadata", "finalizers"]);
        Self {
            is_server_side: Some(has_option("ServerSideApply=true")),
            replaces: has_option("Replace=true"),
            forces: has_option("Force=true"),
            // Without automatic pruning, someone may still prune by hand.
            prunes: match has_option("Prune=false") || has_option("Prune=confirm") {
                true => Some(false),
                false => automated.filter(|prunes| *prunes),
            },
            prunes_with_root: Some(
                finalizers.any(|it| it.scalar().starts_with("resources-finalizer.argocd.argoproj.io")),
            ),
        }
    }
}

/// Flux takes a label or an annotation, with its value in any letter case.
pub(super) fn has_mark(object: Node<'_>, key: &str, value: &str) -> bool {
    ["labels", "annotations"]
        .into_iter()
        .filter_map(|map| object.at(&["metadata", map, key]))
        .any(|mark| mark.scalar().eq_ignore_ascii_case(value))
}
