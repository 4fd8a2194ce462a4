//! Which repository a request is about.

use std::path::{Path, PathBuf};

use super::error::RevisionError;
use crate::disk::paths;
use crate::source::files::Request;

/// The top of the one repository that holds every path of the request.
pub(super) fn repository_of(request: &Request) -> Result<PathBuf, RevisionError> {
    let (here, shown) = (request.working_folder.path(), |path: &Path| path.display().to_string());
    let is_stream = |path: &&PathBuf| {
        let is_special = here.join(path).metadata().is_ok_and(|it| !it.is_file() && !it.is_dir());
        path.as_os_str() == "-" || path.starts_with("/dev") || is_special
    };
    if let Some(stream) = request.paths.iter().chain(&request.values).find(is_stream) {
        let name = if stream.as_os_str() == "-" { "standard input".to_owned() } else { shown(stream) };
        return Err(RevisionError::Stream(name));
    }
    let named = request.paths.iter().chain(&request.kustomizations);
    let named: Vec<_> = named.map(|given| (given, paths::resolve(&here.join(given)))).collect();
    let mut tops = Vec::new();
    for (given, path) in &named {
        tops.push(paths::repository_root(path).ok_or_else(|| RevisionError::NoRepository(shown(given)))?);
    }
    // A revision names a commit of the repository that the user stands in, also for a path in one of its submodules.
    let is_submodule = |top: &&Path| top.join(".git").is_file();
    let own = request.working_folder.repository();
    let own =
        own.filter(|own| tops.iter().all(|top| top == own || top.starts_with(own) && is_submodule(top)));
    let top = own.or(tops.first().copied()).unwrap_or(here);
    match named.iter().find(|(_, path)| !path.starts_with(top)) {
        Some((given, _)) => Err(RevisionError::OtherRepository(shown(given))),
        None => Ok(top.to_owned()),
    }
}
