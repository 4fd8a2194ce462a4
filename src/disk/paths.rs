//! One spelling for each path, whatever the working folder and however the user wrote it.

use std::path::{Component, Path, PathBuf};

/// Absolute, with the links among its folders resolved. A linked file keeps its own name. It need not exist.
pub fn resolve(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_else(|_| path.to_owned());
    match (path.parent(), path.file_name()) {
        (Some(folder), Some(name)) if !path.is_dir() => resolve(folder).join(name),
        _ => path.canonicalize().unwrap_or(path),
    }
}

pub fn working_folder() -> PathBuf {
    resolve(Path::new("."))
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

/// A resolved path as a user in the working folder would write it.
pub fn for_display(path: &Path) -> PathBuf {
    Some(relative(path, &working_folder())).filter(|way| !way.is_empty()).unwrap_or(".".into()).into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_resolves_alike_even_if_the_file_is_gone() {
        let root = tempfile::tempdir().unwrap();
        std::fs::create_dir_all(root.path().join("a/b")).unwrap();
        let base = resolve(root.path());
        for spelling in ["a/gone/x.yaml", "./a//gone/x.yaml", "a/b/../gone/x.yaml"] {
            assert_eq!(relative(&resolve(&root.path().join(spelling)), &base), "a/gone/x.yaml");
        }
        assert_eq!(relative(&base.join("c"), &base.join("a/b")), "../../c");
    }
}
