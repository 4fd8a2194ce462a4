//! The kustomization that Flux writes for a path that has none.

use std::path::{Path, PathBuf};

use ignore::gitignore::{Gitignore, GitignoreBuilder};
use indexmap::IndexSet;

use super::source::InSource;
use crate::disk::paths;
use crate::source::build::workspace::Workspace;

/// The YAML that source-controller leaves out of an artifact, unless the source has an `ignore` of its own.
const NEVER_PACKED: [&str; 13] = [
    ".github/",
    ".circleci/",
    ".travis.yml",
    ".gitlab-ci.yml",
    "appveyor.yml",
    ".drone.yml",
    "cloudbuild.yaml",
    "codeship-services.yml",
    "codeship-steps.yml",
    "**/.goreleaser.yml",
    "**/.goreleaser.yaml",
    "**/.sops.yaml",
    "**/.flux.yaml",
];

/// Every YAML file below the folder, where a folder with a kustomization counts as one.
pub(super) fn resources(source: &InSource, folder: &Path, workspace: &Workspace) -> Vec<String> {
    let files = source.checkout.files_below(folder);
    let ignores = ignores(source, folder, &files, workspace);
    let is_ignored = |file: &&PathBuf| {
        let mut verdicts = ignores
            .iter()
            .rev()
            .filter(|it| file.starts_with(it.path()))
            .map(|it| it.matched_path_or_any_parents(file, false));
        verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
    };
    let entry = |file: &PathBuf| {
        let folders = file.ancestors().skip(1).take_while(|above| *above != folder);
        let kustomization = folders.filter(|above| source.checkout.kustomization_in(above).is_some()).last();
        let is_yaml = file.extension().is_some_and(|extension| extension == "yaml" || extension == "yml");
        kustomization.or(is_yaml.then_some(file)).map(|path| paths::relative(path, folder))
    };
    files
        .iter()
        .filter(|file| !is_ignored(file))
        .filter_map(entry)
        .collect::<IndexSet<_>>()
        .into_iter()
        .collect()
}

/// The weakest first.
fn ignores(source: &InSource, folder: &Path, files: &[PathBuf], workspace: &Workspace) -> Vec<Gitignore> {
    let patterns = |folder: &Path, text: &str| {
        let mut builder = GitignoreBuilder::new(folder);
        text.lines().for_each(|line| drop(builder.add_line(None, line)));
        builder.build().ok()
    };
    let above = folder.ancestors().filter(|above| above.starts_with(&source.base));
    let below = files.iter().filter(|file| file.ends_with(".sourceignore")).filter_map(|file| file.parent());
    let mut folders: Vec<&Path> = above.chain(below).collect();
    folders.sort();
    let from_file = |folder: &Path| {
        let file = source.checkout.find_file(folder, ".sourceignore").ok()?;
        patterns(folder, &workspace.read(&file).ok()?.text().content)
    };
    let defaults =
        source.ignore.is_none().then(|| patterns(&source.base, &NEVER_PACKED.join("\n"))).flatten();
    let stated = source.ignore.as_deref().and_then(|text| patterns(&source.base, text));
    defaults.into_iter().chain(folders.into_iter().filter_map(from_file)).chain(stated).collect()
}
