//! All that `helm template` is given.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use super::capabilities::{self, Capabilities, FIRST_API, ONLY_OUR_APIS};
use super::chart::Chart;
use crate::model::Site;
use crate::source::build::field::Field;
use crate::source::build::runner::{Job, Tool};
use crate::source::build::unbuilt::Unbuilt;
use crate::source::build::workspace::{Blob, Parsed, Workspace};

#[derive(Clone, Debug)]
pub struct Release {
    pub chart: Arc<Chart>,
    pub name: String,
    pub namespace: Option<String>,
    /// Weakest first. Helm takes every `--set` after every document.
    pub values: Vec<Values>,
    /// Such as `--include-crds`.
    pub flags: Vec<String>,
    pub capabilities: Capabilities,
    /// Where a finding goes that neither a value nor a template in the repository accounts for.
    pub declaration: Site,
    /// The chart's files below this folder are the user's to edit.
    pub repository: std::path::PathBuf,
}

#[derive(Clone, Debug)]
pub enum Values {
    /// With the map that the user wrote, if it has a place.
    Document { blob: Arc<Blob>, written: Option<Field> },
    /// `--set`, `--set-string` or the like. The argument may hold a secret.
    Set { flag: &'static str, argument: String, written: Option<Field> },
    /// As `--set-file`.
    FileContent { key: String, blob: Arc<Blob> },
}

impl Values {
    pub fn file(path: &Path, workspace: &Workspace) -> Result<Self, Unbuilt> {
        let blob = workspace
            .read(path)
            .map_err(|why| Unbuilt::broken(format!("{}: {why}", workspace.name(path))))?;
        Self::parsed(blob, &workspace.parse(path))
    }

    /// Helm's own error would name the copy, and not the user's file.
    pub fn parsed(blob: Arc<Blob>, parsed: &Parsed) -> Result<Self, Unbuilt> {
        match parsed.fault() {
            Some((message, site)) => {
                Err(Unbuilt::broken(format!("the values cannot be read: {message}")).at(site))
            }
            None => Ok(Self::Document { blob, written: parsed.documents.first().map(Field::root) }),
        }
    }

    pub fn written(&self) -> Option<&Field> {
        match self {
            Self::Document { written, .. } | Self::Set { written, .. } => written.as_ref(),
            Self::FileContent { .. } => None,
        }
    }

    pub fn inline(map: &Field) -> Self {
        Self::Document { blob: Blob::new(map.json().to_string()), written: Some(map.clone()) }
    }
}

impl Release {
    /// With `hides_removed_apis`, the chart sees only the APIs that the version serves.
    pub(super) fn job(&self, values: &[Values], hides_removed_apis: bool) -> Job {
        let version = self.capabilities.version_for(self.chart.kube_version.as_deref());
        let first = hides_removed_apis.then(|| FIRST_API.to_owned());
        let apis: Vec<String> = first.into_iter().chain(self.capabilities.apis_at(version)).collect();
        let mut arguments = vec![format!("--kube-version={}", capabilities::spell(version))];
        // In parts, since Linux takes no argument above 128 KiB.
        arguments.extend(apis.chunks(500).map(|apis| format!("--api-versions={}", apis.join(","))));
        arguments.extend(self.namespace.iter().map(|namespace| format!("--namespace={namespace}")));
        arguments.extend(self.flags.iter().cloned());
        let mut files = BTreeMap::new();
        for (position, values) in values.iter().enumerate() {
            let mut add_file = |blob: &Arc<Blob>| {
                let name = format!("values-{position}.yaml");
                files.insert(name.clone().into(), blob.clone());
                name
            };
            arguments.push(match values {
                Values::Set { flag, argument, .. } => format!("{flag}={argument}"),
                Values::Document { blob, .. } => format!("--values={}", add_file(blob)),
                Values::FileContent { key, blob } => format!("--set-file={key}={}", add_file(blob)),
            });
        }
        let extra = hides_removed_apis.then(|| (ONLY_OUR_APIS.0, Blob::new(ONLY_OUR_APIS.1)));
        self.chart.copy_to(Path::new(CHART_FOLDER), extra.as_slice(), &mut files);
        let names_itself = self.flags.iter().any(|flag| flag.starts_with("--name-template="));
        arguments.extend(["--".to_owned()].into_iter().chain((!names_itself).then(|| self.name.clone())));
        arguments.push(format!("./{CHART_FOLDER}"));
        Job { tool: Tool::Helm, arguments, files, is_online: false }
    }

    pub(super) fn is_editable(&self, path: &Path) -> bool {
        path.starts_with(&self.repository)
    }
}

const CHART_FOLDER: &str = "chart";
