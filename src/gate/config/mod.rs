//! .pitfalls.yaml: found, read and checked.

mod check;
mod file;
mod word;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use file::{ConfigFile, FailOn, Level};

use super::patterns::Patterns;
use crate::disk::{InputPath, WorkingFolder};
use crate::document::{Encoding, Span, Text};
use crate::model::{Location, Origin, Problem, ProblemReason, Site, Source, Version, WorkloadKind};
use crate::source::files::{ChartValues, Exclude};

const NAME: &str = ".pitfalls.yaml";

/// The paths in it are resolved.
#[derive(Debug, Default)]
pub struct Config {
    pub kube_version: Option<Version>,
    pub fail_on: Option<FailOn>,
    pub exclude: Option<Exclude>,
    pub baseline: Option<PathBuf>,
    pub rule_dirs: Vec<PathBuf>,
    pub charts: Vec<ChartValues>,
    pub workloads: Vec<WorkloadKind>,
    /// From `rules` and then `overrides`, in the order written.
    pub(super) levels: Vec<LevelEntry>,
    pub(super) ignore: Vec<IgnoreEntry>,
    /// The paths of `levels` and `ignore`.
    pub(super) patterns: Patterns,
}

#[derive(Debug)]
pub(super) struct LevelEntry {
    pub rule: String,
    pub site: Site,
    pub level: Level,
    /// A position in [`Config::patterns`].
    pub pattern: Option<usize>,
}

#[derive(Debug)]
pub(super) struct IgnoreEntry {
    pub rule: String,
    pub site: Site,
    /// A position in [`Config::patterns`].
    pub pattern: Option<usize>,
    /// Holds all the files that the entry can match.
    pub root: PathBuf,
    pub kind: Option<String>,
    pub name: Option<String>,
    pub namespace: Option<String>,
    pub container: Option<String>,
}

impl Config {
    /// The nearest config from the working folder up to the repository's root, or the defaults.
    pub fn discover(working_folder: &WorkingFolder) -> Result<Self, Vec<Problem>> {
        let (here, root) = (working_folder.path(), working_folder.repository());
        let folders = here.ancestors().take_while(|folder| root.is_none_or(|root| folder.starts_with(root)));
        for folder in folders {
            let (file, misspelt) = (folder.join(NAME), folder.join(NAME).with_extension("yml"));
            if file.symlink_metadata().is_ok() {
                return Self::read(&working_folder.input_at(&file));
            }
            if misspelt.exists() {
                return Err(fault(
                    &working_folder.input_at(&misspelt),
                    format!("rename this file to {NAME}"),
                    None,
                ));
            }
        }
        Ok(Self::default())
    }

    pub fn read(path: &InputPath) -> Result<Self, Vec<Problem>> {
        let resolved = path.absolute().unwrap_or(Path::new(""));
        let content = std::fs::read_to_string(resolved)
            .map_err(|error| fault(path, format!("cannot read the config: {error}"), None))?;
        let text = Arc::new(Text::new(content.trim_start_matches('\u{feff}').to_owned(), Encoding::Utf8));
        let file: Option<ConfigFile> = serde_yaml::from_str(&text.content).map_err(|error| {
            let place = error.location().map(|at| (text.clone(), Span::new(at.index(), at.index())));
            fault(path, without_place(&error), place)
        })?;
        let folder = resolved.parent().unwrap_or(resolved).to_owned();
        let source = Source {
            path: path.clone(),
            unit: Arc::new(folder),
            text: Some(text),
            origin: Origin::File,
            context: Default::default(),
            secrets: Default::default(),
        };
        check::check(file.unwrap_or_default(), Arc::new(source))
    }
}

fn fault(path: &InputPath, message: String, place: Option<(Arc<Text>, Span)>) -> Vec<Problem> {
    vec![Problem::new(ProblemReason::Config, message).at(Some(Location { file: path.clone(), place }))]
}

fn without_place(error: &serde_yaml::Error) -> String {
    let place = error.location().map(|at| format!(" at line {} column {}", at.line(), at.column()));
    let message = error.to_string().replacen(&place.unwrap_or_default(), "", 1);
    message.replace("unknown field", "unknown key").replace("unknown variant", "unknown value")
}
