//! Refuses a request whose values would be dropped in silence.

use std::path::PathBuf;

use crate::model::{Origin, Source};
use crate::source::files::read::Part;
use crate::source::files::{Options, UsageError, layout, load, templates};

pub(super) fn check_standard_input(Options { request, .. }: &Options<'_>) -> Result<(), UsageError> {
    let is_stdin = |path: &&PathBuf| matches!(path.to_str(), Some("-" | "/dev/stdin"));
    let in_values = request.values.iter().filter(is_stdin).count();
    if in_values + usize::from(request.paths.iter().any(|path| is_stdin(&path))) > 1 {
        return Err(UsageError("standard input can be read only once".to_owned()));
    }
    Ok(())
}

/// Values that reach no chart would be dropped in silence. A hook's flags hold for whatever files it is handed.
pub(super) fn check_values(
    Options { request, .. }: &Options<'_>,
    names_a_chart: bool,
) -> Result<(), UsageError> {
    let mut folders = request.chart_folders.iter();
    if let Some(missing) = folders.find(|folder| !request.working_folder.path().join(folder).exists()) {
        return Err(UsageError(format!("--chart-dir {}: no such folder", missing.display())));
    }
    let flag = request.values.first().map(|_| "--values").or(request.sets.first().map(|set| set.flag));
    match flag.filter(|_| !names_a_chart && !request.discovered) {
        Some(flag) => Err(UsageError(format!(
            "{flag} applies to the charts that are named, and none is: give a chart's own folder"
        ))),
        None => Ok(()),
    }
}

/// `-f` names a manifest here, as in kubectl, but values in Helm.
pub(super) fn check_filenames(
    Options { request, .. }: &Options<'_>,
    parts: &[Part],
) -> Result<(), UsageError> {
    let objects = || parts.iter().flat_map(|part| &part.input.objects);
    let holds_no_object = |given: &&PathBuf| {
        let absolute = request.working_folder.path().join(given);
        match load::if_readable(&absolute) {
            Some(text) => {
                !layout::is_archive(given)
                    && !given.ends_with(layout::CHART_FILE)
                    && !layout::folders_above(&absolute).any(layout::is_rendered_folder)
                    && !templates::spells_an_object(&text.content)
                    && !objects().any(|object| object.source.path == request.working_folder.input(given))
            }
            // A stream, if it is anything: one that gave a source, and that source no object.
            None => {
                let is_stream = |source: &Source| matches!(source.origin, Origin::Stream);
                !absolute.is_dir()
                    && parts.iter().flat_map(|part| &part.input.sources).any(|source| is_stream(source))
                    && !objects().any(|object| is_stream(&object.source))
                    && parts.iter().all(|part| part.input.problems.is_empty())
            }
        }
    };
    let beside_a_chart =
        request.named_by_filename.iter().filter(|_| request.paths.len() > 1 && !request.discovered);
    match beside_a_chart.into_iter().find(holds_no_object).map(|given| given.display()) {
        Some(path) => Err(UsageError(format!(
            "-f {path} holds no Kubernetes object; to give the chart its values, write --values {path}"
        ))),
        None => Ok(()),
    }
}
