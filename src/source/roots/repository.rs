//! Whether a URL means the repository that is being scanned, and where its paths count from.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::disk::paths;
use crate::document::has_placeholder;
use crate::mask;
use crate::memo::Memo;
use crate::model::SkipReason;
use crate::program::git;
use crate::source::build::checkout::{Checkout, Found, join};
use crate::source::build::unbuilt::Unbuilt;

pub(super) struct Repository {
    pub checkout: Arc<Checkout>,
    remotes: Vec<String>,
    /// No URL in it names any of its remotes.
    is_fork: bool,
    files: OnceLock<Vec<PathBuf>>,
    below: Memo<PathBuf, Arc<PathsBelow>>,
}

/// Relative to one folder.
pub(super) struct PathsBelow {
    pub files: Vec<String>,
    pub folders: Vec<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Ownership {
    Ours,
    /// It is ours if its paths exist here.
    Possible,
    Other,
}

impl Repository {
    /// `urls` are all that its declarations name.
    pub fn new<'a>(checkout: Arc<Checkout>, mut urls: impl Iterator<Item = &'a str>) -> Self {
        let listed =
            checkout.is_git.then(|| git::ask(&checkout.top, &["remote", "--verbose"]).ok()).flatten();
        let remotes: Vec<String> = listed
            .iter()
            .flat_map(|it| it.lines())
            .filter_map(|line| line.split_whitespace().nth(1))
            .map(normalise)
            .collect();
        Self {
            is_fork: !urls.any(|url| remotes.contains(&normalise(url))),
            remotes,
            checkout,
            files: OnceLock::new(),
            below: Memo::default(),
        }
    }

    pub fn paths_below(&self, base: &Path) -> Arc<PathsBelow> {
        self.below.get_or(base.to_owned(), || {
            let all = self.files.get_or_init(|| self.checkout.files_below(&self.checkout.top));
            let files: Vec<String> =
                all.iter().filter_map(|file| file.strip_prefix(base).ok()).map(paths::with_slashes).collect();
            let folders = files.iter().flat_map(|file| file.match_indices('/').map(|(end, _)| &file[..end]));
            let folders = BTreeSet::from_iter(folders).into_iter().map(str::to_owned).collect();
            Arc::new(PathsBelow { files, folders })
        })
    }

    /// None for a source that the input does not declare.
    pub fn ownership(&self, url: Option<&str>) -> Ownership {
        match url.filter(|url| !has_placeholder(url)) {
            Some(url) if self.remotes.contains(&normalise(url)) => Ownership::Ours,
            Some(_) if !self.is_fork => Ownership::Other,
            _ => Ownership::Possible,
        }
    }

    /// The folders that a path may count from: the top, and each one down to the file that declares it.
    pub fn bases(&self, declaring: &Path) -> Vec<PathBuf> {
        let mut bases: Vec<_> = declaring
            .ancestors()
            .skip(1)
            .filter(|it| it.starts_with(&self.checkout.top))
            .map(Path::to_owned)
            .collect();
        bases.reverse();
        if bases.is_empty() { vec![self.checkout.top.clone()] } else { bases }
    }

    /// The folder that `path` counts from, and what it leads to.
    pub fn find(&self, url: Option<&str>, path: &str, declaring: &Path) -> Result<(PathBuf, Found), Unbuilt> {
        let (ownership, path) = (self.ownership(url), path.trim_start_matches('/'));
        let is_top = join(Path::new("top"), path) == Path::new("top");
        let base = self.bases(declaring).into_iter().find(|base| join(base, path).symlink_metadata().is_ok());
        let base = match ownership {
            Ownership::Other => return Err(elsewhere(url)),
            _ if has_placeholder(path) => {
                return Err(Unbuilt::unsupported(format!("its path `{path}` holds an unknown value")));
            }
            Ownership::Ours => base.unwrap_or_else(|| self.checkout.top.clone()),
            Ownership::Possible => base.filter(|_| !is_top).ok_or_else(|| elsewhere(url))?,
        };
        Ok((base.clone(), self.checkout.find(&base, path)?))
    }
}

pub(super) fn elsewhere(url: Option<&str>) -> Unbuilt {
    let url = url.map(|url| format!(" ({})", mask::error(&normalise(url)))).unwrap_or_default();
    Unbuilt::lacks(
        SkipReason::OtherRepository,
        format!("its source is another repository{url}"),
        "scan that one",
    )
}

/// Without letter case, scheme, user, port and `.git`. `host:path` is `host/path`.
fn normalise(url: &str) -> String {
    let url = url.trim().to_lowercase();
    let (rest, has_scheme) = url.split_once("://").map_or((url.as_str(), false), |(_, rest)| (rest, true));
    let authority_end = rest.find('/').unwrap_or(rest.len());
    let rest = &rest[rest[..authority_end].rfind('@').map_or(0, |at| at + 1)..];
    let (host, path) = rest.split_once([':', '/']).unwrap_or((rest, ""));
    let is_port = |part: &str| {
        has_scheme && rest[host.len()..].starts_with(':') && part.bytes().all(|it| it.is_ascii_digit())
    };
    let path = path.split_once('/').filter(|(first, _)| is_port(first)).map_or(path, |(_, path)| path);
    format!(
        "{host}/{}",
        path.split(['?', '#']).next().unwrap_or_default().trim_matches('/').trim_end_matches(".git")
    )
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_spelling_of_a_repository_is_the_same() {
        for url in [
            "https://Git.example.com/team/repo",
            "https://user:token@git.example.com:8443/team/repo.git/",
            "ssh://git@git.example.com:22/team/repo.git",
            "ssh://git@git.example.com:team/repo.git",
            "git@git.example.com:team/repo.git",
        ] {
            assert_eq!(super::normalise(url), "git.example.com/team/repo", "{url}");
        }
    }
}
