//! Renders a release.

use std::sync::Arc;

use super::capabilities::is_unserved;
use super::chart::MISSING_MARK;
use super::errors;
use super::release::Release;
use super::source_map::Rendering;
use crate::disk::InputPath;
use crate::document::Text;
use crate::source::build::Tools;
use crate::source::build::output::Output;
use crate::source::build::runner::JobError;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::files::sections::lines_after;

/// `path` is what the output goes by.
pub fn render(release: &Release, path: &InputPath, tools: &Arc<Tools>) -> Result<Output, Unbuilt> {
    let run = |hides_removed_apis| tools.runner.run(&release.job(&release.values, hides_removed_apis));
    let first = run(false).map_err(|error| match error {
        JobError::Failed(stderr) => errors::explain(release, &stderr, &tools.workspace),
        JobError::NoAnswer(unbuilt) => unbuilt,
    })?;
    let missed: Vec<&str> = lines_after(&first.content, MISSING_MARK).map(|(_, name)| name).collect();
    if !missed.is_empty() {
        return Err(errors::missing_dependencies(release, &missed, &tools.workspace));
    }
    // Hiding them changes the type of `.Capabilities`, which some charts cannot take. So it is only a second try.
    let second = has_unserved_api(&first, release).then(|| run(true).ok()).flatten();
    let hides_removed_apis = second.is_some();
    let text = second.unwrap_or(first);
    let map = Arc::new(Rendering::new(release.clone(), hides_removed_apis, &text, tools.clone()));
    Ok(Output { path: path.clone(), text, map })
}

fn has_unserved_api(text: &Text, release: &Release) -> bool {
    let version = release.capabilities.version_for(release.chart.kube_version.as_deref());
    let separators = lines_after(&text.content, "---").map(|(start, _)| start);
    let bounds = Vec::from_iter([0].into_iter().chain(separators).chain([text.content.len()]));
    bounds.array_windows().any(|&[start, end]| {
        let value = |key| {
            let (_, rest) = lines_after(&text.content[start..end], key).next()?;
            rest.split([' ', '\t', '"', '\'']).find(|word| !word.is_empty())
        };
        value("apiVersion:")
            .zip(value("kind:"))
            .is_some_and(|(api_version, kind)| is_unserved(api_version, kind, version))
    })
}
