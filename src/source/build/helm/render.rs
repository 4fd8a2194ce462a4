//! Renders a release.

use std::sync::{Arc, LazyLock};

use regex::Regex;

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

/// `path` is what the output goes by.
pub fn render(release: &Release, path: &InputPath, tools: &Arc<Tools>) -> Result<Output, Unbuilt> {
    let run = |hides_removed_apis| tools.runner.run(&release.job(&release.values, hides_removed_apis));
    let first = run(false).map_err(|error| match error {
        JobError::Failed(stderr) => errors::explain(release, &stderr, &tools.workspace),
        JobError::NoAnswer(unbuilt) => unbuilt,
    })?;
    let missed: Vec<&str> =
        first.content.lines().filter_map(|line| line.strip_prefix(MISSING_MARK)).collect();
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
    static HEADER: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r#"(?m-u)^(apiVersion|kind): *["']?([\w./-]+)"#).expect("every rendering uses it")
    });
    let version = release.capabilities.version_for(release.chart.kube_version.as_deref());
    text.content.split("\n---").any(|document| {
        let value =
            |key: &str| Some(HEADER.captures_iter(document).find(|it| &it[1] == key)?.get(2)?.as_str());
        value("apiVersion")
            .zip(value("kind"))
            .is_some_and(|(api_version, kind)| is_unserved(api_version, kind, version))
    })
}
