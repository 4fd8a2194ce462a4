//! A path as the user gave it, together with where it leads.

use std::borrow::Cow;
use std::ffi::OsString;
use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::paths;
use super::revision::Revision;

/// The folder that relative paths start from. Only the command line takes it from the process.
#[derive(Clone, Debug)]
pub struct WorkingFolder(Arc<Folder>);

#[derive(Debug)]
struct Folder {
    path: PathBuf,
    repository: Option<PathBuf>,
    /// Whether each folder that was asked about is the root of a repository.
    repository_roots: Mutex<FxHashMap<OsString, bool>>,
    /// Set if the folder lies in the copy of an older revision.
    revision: Option<Arc<Revision>>,
}

impl WorkingFolder {
    /// `path` must be absolute.
    pub fn new(path: &Path) -> Self {
        Self::in_revision(path, None)
    }

    pub fn in_revision(path: &Path, revision: Option<Arc<Revision>>) -> Self {
        let path = paths::resolve(path);
        let repository = paths::repository_root(&path).map(Path::to_owned);
        Self(Arc::new(Folder { path, repository, repository_roots: Mutex::default(), revision }))
    }

    pub fn path(&self) -> &Path {
        &self.0.path
    }

    /// The root of the Git repository that holds this folder.
    pub fn repository(&self) -> Option<&Path> {
        self.0.repository.as_deref()
    }

    /// As [`paths::repository_root`], but each folder is looked at once for all the files below it.
    pub fn repository_of<'p>(&self, path: &'p Path) -> Option<&'p Path> {
        let mut roots = self.0.repository_roots.lock().unwrap_or_else(PoisonError::into_inner);
        path.ancestors().find(|folder| match roots.get(folder.as_os_str()) {
            Some(is_root) => *is_root,
            None => *roots.entry(folder.into()).or_insert(folder.join(".git").exists()),
        })
    }

    /// A path as the user typed it. It need not exist.
    pub fn input(&self, given: impl Into<PathBuf>) -> InputPath {
        let mut given: PathBuf = given.into();
        // kubectl takes a URL here. We read none, and the problem that says so must not show its password.
        if let Some(url) = given.to_str().filter(|path| path.contains("://")) {
            given = crate::mask::error(url).into_owned().into();
        }
        let absolute = paths::resolve(&self.path().join(&given));
        self.resolved_input(given, absolute)
    }

    /// An absolute path, spelt as a user in this folder would type it.
    pub fn input_at(&self, absolute: &Path) -> InputPath {
        let absolute = paths::resolve(absolute);
        self.resolved_input(paths::relative(&absolute, self.path()).into(), absolute)
    }

    /// For a caller that has resolved the path already. This makes no system call.
    pub fn resolved_input(&self, given: PathBuf, absolute: PathBuf) -> InputPath {
        self.on_disk(given, absolute, OnceLock::new())
    }

    /// The same, for a walk that has seen that the path is a file and no link.
    pub fn plain_file(&self, given: PathBuf, absolute: PathBuf) -> InputPath {
        self.on_disk(given, absolute, Entry::File.into())
    }

    fn on_disk(&self, given: PathBuf, absolute: PathBuf, entry: OnceLock<Entry>) -> InputPath {
        let file = OnDisk { absolute, working_folder: self.clone(), entry, in_repository: OnceLock::new() };
        InputPath(Arc::new(Inner { given, file: Some(file) }))
    }
}

/// A file or folder, or the name of input that has neither, such as `<stdin>`. It is displayed as the user gave it,
/// and two spellings of one path are equal.
#[derive(Clone)]
pub struct InputPath(Arc<Inner>);

struct Inner {
    given: PathBuf,
    file: Option<OnDisk>,
}

struct OnDisk {
    absolute: PathBuf,
    working_folder: WorkingFolder,
    entry: OnceLock<Entry>,
    in_repository: OnceLock<String>,
}

enum Entry {
    File,
    /// With where it leads.
    Link(PathBuf),
    /// A folder, or nothing.
    Other,
}

impl OnDisk {
    fn entry(&self) -> &Entry {
        self.entry.get_or_init(|| match self.absolute.symlink_metadata() {
            Ok(own) if own.is_file() => Entry::File,
            Ok(own) if own.is_symlink() => self.absolute.canonicalize().map_or(Entry::Other, Entry::Link),
            _ => Entry::Other,
        })
    }
}

impl InputPath {
    /// For a stream or a cluster.
    pub fn without_file(name: impl Into<PathBuf>) -> Self {
        Self(Arc::new(Inner { given: name.into(), file: None }))
    }

    /// As [`paths::resolve`] gives it.
    pub fn absolute(&self) -> Option<&Path> {
        self.0.file.as_ref().map(|file| file.absolute.as_path())
    }

    /// The same, but for a link to a file, which is followed.
    pub fn target(&self) -> Option<&Path> {
        let file = self.0.file.as_ref()?;
        Some(if let Entry::Link(target) = file.entry() { target } else { &file.absolute })
    }

    /// The path from the repository's root, with every link resolved, so it is the same from any working folder.
    /// Outside a repository it starts at the working folder, or else stays absolute.
    pub fn in_repository(&self) -> Option<&str> {
        let (file @ OnDisk { working_folder, in_repository, .. }, path) =
            (self.0.file.as_ref()?, self.target()?);
        Some(in_repository.get_or_init(|| {
            let below = |root: &Path| path.strip_prefix(root).ok();
            let folder = path.parent().filter(|_| matches!(file.entry(), Entry::File)).unwrap_or(path);
            // The working folder's repository comes first, so that a submodule's files keep their prefix.
            let relative = (working_folder.repository().and_then(below))
                .or_else(|| working_folder.repository_of(folder).and_then(below))
                .or_else(|| below(working_folder.path()));
            paths::with_slashes(relative.unwrap_or(path))
        }))
    }

    /// None for a file of the work tree.
    pub fn revision(&self) -> Option<&Revision> {
        let OnDisk { absolute, working_folder, .. } = self.0.file.as_ref()?;
        working_folder.0.revision.as_deref().filter(|revision| absolute.starts_with(&revision.scratch))
    }

    /// As [`Self::absolute`], but a file of an older revision gives the path that it had in the work tree.
    pub fn in_work_tree(&self) -> Option<Cow<'_, Path>> {
        let absolute = self.absolute()?;
        Some(self.revision().map_or(absolute.into(), |revision| revision.in_work_tree(absolute).into()))
    }

    /// Another path, given relative to this one, without needless `.` and `..` in its spelling.
    pub fn join(&self, relative: impl AsRef<Path>) -> Self {
        let given = self.0.given.join(relative);
        let Some(OnDisk { working_folder, .. }) = &self.0.file else { return Self::without_file(given) };
        working_folder.input(paths::tidy(&given, |path| working_folder.path().join(path).is_symlink()))
    }

    fn identity(&self) -> &std::ffi::OsStr {
        self.absolute().unwrap_or(&self.0.given).as_os_str()
    }
}

impl fmt::Display for InputPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&paths::with_slashes(&self.0.given))
    }
}

impl fmt::Debug for InputPath {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.given.fmt(f)
    }
}

impl PartialEq for InputPath {
    fn eq(&self, other: &Self) -> bool {
        self.identity() == other.identity()
    }
}

impl Eq for InputPath {}

impl std::hash::Hash for InputPath {
    fn hash<H: std::hash::Hasher>(&self, state: &mut H) {
        self.identity().hash(state);
    }
}

impl Ord for InputPath {
    fn cmp(&self, other: &Self) -> std::cmp::Ordering {
        self.identity().cmp(other.identity())
    }
}

impl PartialOrd for InputPath {
    fn partial_cmp(&self, other: &Self) -> Option<std::cmp::Ordering> {
        Some(self.cmp(other))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_has_one_path_in_its_repository_from_any_folder() {
        let root = tempfile::tempdir().unwrap();
        for folder in ["repo/.git", "repo/k8s/prod"] {
            std::fs::create_dir_all(root.path().join(folder)).unwrap();
        }
        for (folder, given) in
            [("repo", "./k8s/a.yaml"), ("repo/k8s/prod", "../a.yaml"), ("", "repo/k8s/prod/../a.yaml")]
        {
            let path = WorkingFolder::new(&root.path().join(folder)).input(given);
            assert_eq!((path.to_string().as_str(), path.in_repository()), (given, Some("k8s/a.yaml")));
        }
        assert_eq!(InputPath::without_file("<stdin>").in_repository(), None);
    }
}
