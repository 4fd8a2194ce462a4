//! Downloads a chart. Nothing else that concerns charts opens a connection.

use std::path::{Path, PathBuf};

use crate::model::SkipReason;
use crate::program::{Failure, TempFolder, error_message};
use crate::source::build::runner::{isolated, no_answer};
use crate::source::build::unbuilt::Unbuilt;

/// The archive, which lasts as long as the folder.
pub(super) fn pull(repository: &str, name: &str, range: &str) -> Result<(TempFolder, PathBuf), Unbuilt> {
    let failed = |why: &str| {
        let message = format!("the chart {name} could not be fetched: {why}");
        Unbuilt::lacks(
            SkipReason::ChartMissing,
            message,
            "put it in a folder, and name that with --chart-dir",
        )
    };
    let is_oci = repository.starts_with("oci://");
    if !is_oci && !repository.starts_with("https://") && !repository.starts_with("http://") {
        return Err(failed("its repository has no http, https or oci URL"));
    }
    let run = || {
        let (folder, mut helm) = (TempFolder::new()?, isolated("helm")?);
        let index_folder = helm.temp_folder().join("cache");
        helm.env("HELM_CACHE_HOME", Some(index_folder.as_ref()))
            .env("HELM_REPOSITORY_CACHE", Some(index_folder.as_ref()));
        helm.start_in(folder.path()).args(["pull"]);
        helm.args((!range.is_empty()).then(|| format!("--version={range}")));
        if is_oci {
            helm.args(is_loopback(repository).then_some("--plain-http"));
            helm.args(["--".to_owned(), format!("{}/{name}", repository.trim_end_matches('/'))]);
        } else {
            helm.args([format!("--repo={repository}"), "--".to_owned(), name.to_owned()]);
        }
        helm.run().map(|_| folder)
    };
    let folder = run().map_err(|failure| match failure {
        Failure::Failed(stderr) => failed(&error_message(&stderr, |message| message)),
        failure => no_answer("helm", failure),
    })?;
    let archive = archives_in(folder.path()).next().ok_or_else(|| failed("Helm saved no archive"))?;
    Ok((folder, archive))
}

pub(super) fn archives_in(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let files = std::fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    files.filter(|path| path.extension().is_some_and(|extension| extension == "tgz"))
}

/// As Docker has it, a registry on this machine needs no TLS.
fn is_loopback(url: &str) -> bool {
    ["oci://localhost:", "oci://127.0.0.1:"].iter().any(|start| url.starts_with(start)) && !url.contains('@')
}
