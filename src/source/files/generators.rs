//! Recognises the projects of tools that produce objects, which a scan cannot run.

use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use regex::Regex;

use super::{layout, load};
use crate::disk::InputPath;
use crate::document::{Node, Text};
use crate::model::{SkipReason, Skipped};

/// A resource of the Helm provider, or one of the Kubernetes providers that is or may be a workload.
static TERRAFORM_RESOURCE: LazyLock<Regex> = LazyLock::new(|| {
    let kinds = "manifest|deployment|stateful_set|daemon_?set|job|cron_job|pod|replication_controller";
    let pattern =
        format!(r#"(?m-u)^\s*resource\s+"(helm_release|kubectl_manifest|kubernetes_({kinds})(_v1)?)""#);
    Regex::new(&pattern).expect("a test matches it")
});

/// For names that are no manifest's.
pub(super) fn may_be_one(path: &Path) -> bool {
    layout::has_extension(path, &["tf", "jsonnet"])
}

/// The project that a file belongs to, as its name and text tell.
pub(super) fn of_file(path: &InputPath, text: &Text) -> Option<Skipped> {
    let (file, text) = (path.absolute()?, text.content.as_str());
    let name = file.file_name()?.to_str()?;
    let is_helmfile = name.starts_with("helmfile.y") || file.parent()?.ends_with("helmfile.d");
    if is_helmfile && text.lines().any(|line| line.starts_with("releases:") || line.starts_with("helmfiles:"))
    {
        Some(piped(path, "helmfile", &format!("helmfile --file {path} template")))
    } else if layout::has_extension(file, &["jsonnet"]) && text.contains("tanka.dev/") {
        Some(tanka(path))
    } else if layout::has_extension(file, &["tf"]) && TERRAFORM_RESOURCE.is_match(text) {
        let skipped = Skipped::file(SkipReason::Generator, path, "Terraform that deploys to Kubernetes");
        Some(skipped.advise("scan the cluster that it is applied to"))
    } else {
        None
    }
}

/// Whether the document is a tool's settings, though it has an `apiVersion` and a `kind`.
pub(super) fn is_settings(api_version: &str) -> bool {
    api_version.starts_with("skaffold/") || api_version.starts_with("tanka.dev/")
}

/// The project whose settings the document is, unless it deploys only what a scan reads anyway.
pub(super) fn of_document(path: &InputPath, root: Node<'_>) -> Option<Skipped> {
    match root.str_at(&["apiVersion"])?.split_once('/')?.0 {
        "tanka.dev" => Some(tanka(path)),
        "skaffold" if root.written_descendants().any(is_remote_in_skaffold) => {
            Some(piped(path, "Skaffold", &format!("skaffold render --filename {path}")))
        }
        _ => None,
    }
}

fn is_remote_in_skaffold(node: Node<'_>) -> bool {
    let is_in = |keys: &[&str]| node.parent().is_some_and(|list| keys.contains(&list.key()));
    let is_url = || ["://", "github.com/", "git@"].iter().any(|mark| node.scalar().contains(mark));
    matches!(node.key(), "remoteChart" | "remoteManifests" | "kpt")
        || matches!(node.key(), "git" | "googleCloudStorage")
            && node.ancestors().any(|it| it.has_key("requires"))
        || is_in(&["rawYaml", "manifests", "paths"]) && is_url()
}

fn tanka(path: &InputPath) -> Skipped {
    piped(path, "Tanka", &format!("tk show --dangerous-allow-redirect {}", path.join("..")))
}

/// The folders of the cdk8s projects whose output the walk did not read. That output is mostly ignored by Git.
pub(super) fn cdk8s_projects<'a>(
    walked: impl Iterator<Item = &'a Path>,
    was_walked: &dyn Fn(&Path) -> bool,
) -> Vec<PathBuf> {
    let holds_output = |folder: &Path| {
        let mut files = std::fs::read_dir(folder).into_iter().flatten().flatten();
        files.any(|file| file.file_name().as_encoded_bytes().ends_with(b".k8s.yaml"))
    };
    let unread = |file: &Path| {
        let project = file.parent()?;
        let output = match file.file_name()?.to_str()? {
            "cdk8s.yaml" => {
                let settings = load::documents(file);
                project
                    .join(settings.first().and_then(|tree| tree.root().str_at(&["output"])).unwrap_or("dist"))
            }
            ".gitignore" => Some(project.join("dist")).filter(|output| holds_output(output))?,
            _ => return None,
        };
        (!was_walked(&output)).then(|| project.to_owned())
    };
    walked.filter_map(unread).collect()
}

pub(super) fn cdk8s(project: &InputPath) -> Skipped {
    piped(project, "cdk8s", "cdk8s synth --stdout")
}

fn piped(path: &InputPath, tool: &str, command: &str) -> Skipped {
    let skipped = Skipped::file(SkipReason::Generator, path, format!("a {tool} project"));
    skipped.advise(format!("run `{command} | kubectl pitfalls scan -`"))
}
