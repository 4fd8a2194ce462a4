//! Runs `kustomize build`.

use std::path::Path;
use std::sync::Arc;

use super::literals;
use super::trace::Origins;
use crate::disk::InputPath;
use crate::document::Text;
use crate::model::{Input, Origin, Problem, ProblemReason, Source};
use crate::program::{Failure, Program, error_message};
use crate::source::files::layout::KUSTOMIZATION_FILES;
use crate::source::files::reading::Reading;
use crate::source::files::{Options, load, manifest};

/// `given` is the folder, or the kustomization file in it.
pub(in crate::source::files) fn read(given: &InputPath, options: &Options<'_>) -> Input {
    let is_file = |path: &Path| KUSTOMIZATION_FILES.iter().any(|name| path.ends_with(name)) && path.is_file();
    let folder = given.join(if given.absolute().is_some_and(is_file) { ".." } else { "." });
    let target = match folder.absolute().unwrap_or(Path::new("")).canonicalize() {
        Ok(target) => target,
        Err(error) => return load::problem(&folder, &error).into(),
    };
    let does_not_build =
        |why| (ProblemReason::BuildFailed, format!("the kustomization does not build: {why}"));
    let (reason, message) = match build(&target) {
        Ok(text) => {
            let origin = Origin::Rendered(Box::new(Origins::new(folder.clone())));
            let source = Source::new(folder, Some(Arc::new(text)), origin);
            let source = Source { unit: Arc::new(target.join(KUSTOMIZATION_FILES[0])), ..source };
            return manifest::read(source, Reading::under(options));
        }
        Err(Failure::NotInstalled(_)) => (
            ProblemReason::Machine,
            "building a kustomization needs `kustomize` or `kubectl` on the PATH".to_owned(),
        ),
        Err(Failure::Machine(error)) => (ProblemReason::Machine, error.to_string()),
        Err(Failure::Failed(stderr)) => does_not_build(error_message(&stderr, |message| message)),
        Err(timeout @ Failure::TimedOut(_)) => does_not_build(timeout.to_string()),
    };
    let location = literals::locate(&message, &folder).unwrap_or_else(|| folder.into());
    Problem::new(reason, message).at(Some(location)).into()
}

/// Plugins and Helm inflation stay off, as they are by default.
fn build(folder: &Path) -> Result<Text, Failure> {
    let run = |name, verb| {
        let mut program = Program::new(name)?;
        program.may_prompt().args([verb]).args([folder]);
        load::output(program)
    };
    match run("kustomize", "build") {
        Err(Failure::NotInstalled(_)) => run("kubectl", "kustomize"),
        built => built,
    }
}
