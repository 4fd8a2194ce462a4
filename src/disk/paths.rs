//! Functions on paths. None reads the process's working folder.

use std::path::{Component, Path, PathBuf};

/// An absolute path with the links among its folders resolved. A linked file keeps its own name. It need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => resolve(folder).join(name),
        _ => path.canonicalize().unwrap_or_else(|_| tidy(path, |_| false)),
    }
}

/// Drops `./`, and shortens `a/../b` to `b` unless `a` is a link.
pub fn tidy(path: &Path, is_link: impl Fn(&Path) -> bool) -> PathBuf {
    let mut tidy = PathBuf::new();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir if tidy.file_name().is_some() && !is_link(&tidy) => drop(tidy.pop()),
            part => tidy.push(part),
        }
    }
    tidy
}

/// With `/` on every platform, and `.` for the empty path.
pub fn with_slashes(path: &Path) -> String {
    match path.to_string_lossy() {
        text if text.is_empty() => ".".to_owned(),
        text => text.replace(std::path::MAIN_SEPARATOR, "/"),
    }
}

/// The way from `base` to `path`, with `/`; empty if they are the same. Both must be resolved.
pub fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(a, b)| a == b).count();
    let up = base.components().skip(shared).map(|_| Component::ParentDir);
    let steps = up.chain(path.components().skip(shared)).map(|step| step.as_os_str().to_string_lossy());
    steps.collect::<Vec<_>>().join("/")
}

/// In a linked work tree or a submodule `.git` is a file.
pub fn repository_root(path: &Path) -> Option<&Path> {
    path.ancestors().find(|folder| folder.join(".git").exists())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_resolves_alike_even_if_the_file_is_gone() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("a/b")).unwrap();
        let base = resolve(root.path());
        for spelling in ["a/gone/x.yaml", "./a//gone/x.yaml", "a/b/../gone/x.yaml", "a/c/../gone/x.yaml"] {
            assert_eq!(relative(&resolve(&root.path().join(spelling)), &base), "a/gone/x.yaml");
        }
        assert_eq!(relative(&base.join("c"), &base.join("a/b")), "../../c");
    }
}
