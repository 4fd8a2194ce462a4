//! What the names of files and folders say about them.

use std::path::Path;

pub const CHART_FILE: &str = "Chart.yaml";
pub const KUSTOMIZATION_FILES: [&str; 3] = ["kustomization.yaml", "kustomization.yml", "Kustomization"];

pub fn has_extension(path: &Path, known: &[&str]) -> bool {
    let extension = path.extension().unwrap_or_default();
    known.iter().any(|known| extension.eq_ignore_ascii_case(known))
}

pub fn has_manifest_extension(path: &Path) -> bool {
    has_extension(path, &["yaml", "yml", "json"])
}

pub fn is_archive(path: &Path) -> bool {
    has_extension(path, &["tgz"]) || path.as_os_str().as_encoded_bytes().ends_with(b".tar.gz")
}

/// Emacs locks `pod.yaml` with a link `.#pod.yaml`, and macOS keeps its attributes in `._pod.yaml`.
pub fn is_side_file(path: &Path) -> bool {
    matches!(path.file_name().unwrap_or_default().as_encoded_bytes(), [b'.', b'#' | b'_', ..])
}

pub fn is_chart(folder: &Path) -> bool {
    folder.join(CHART_FILE).is_file()
}

/// A chart's templates and subcharts are read through Helm only.
pub fn is_rendered_folder(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == "templates" || name == "charts")
        && path.parent().is_some_and(is_chart)
}

/// The name of the folder's kustomization file.
pub fn kustomization_in(folder: &Path) -> Option<&'static str> {
    KUSTOMIZATION_FILES.into_iter().find(|name| folder.join(name).is_file())
}

/// The folders that hold `path`, nearest first, up to the root of its repository.
pub fn folders_above(path: &Path) -> impl Iterator<Item = &Path> {
    std::iter::successors(Some(path), |inner| inner.parent().filter(|_| !inner.join(".git").exists())).skip(1)
}

/// Whether Helm or Kustomize may read the file. Neither reads above its own folder by default.
pub fn may_feed_a_build(file: &Path) -> bool {
    folders_above(file).any(|folder| is_chart(folder) || kustomization_in(folder).is_some())
}
