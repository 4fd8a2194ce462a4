//! Reads a chart from a folder or an archive. Helm would follow a link anywhere, and we follow none that leads out.

use std::collections::BTreeMap;
use std::fs::FileType;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::chart::{Chart, ChartFile};
use crate::source::build::unbuilt::Unbuilt;
use crate::source::build::workspace::{Blob, Workspace};
use crate::source::files::layout::{self, CHART_FILE};
use crate::source::files::load;

/// Helm itself stops at 100 MiB.
const MOST_BYTES: usize = 128 << 20;
/// Of folders, and of archives in archives.
const MOST_DEPTH: usize = 32;

type Files = BTreeMap<String, ChartFile>;

/// `path` is resolved. A link may lead anywhere below `boundary`.
pub(super) fn chart(path: &Path, boundary: &Path, workspace: &Workspace) -> Result<Chart, Unbuilt> {
    let mut loader = Loader { boundary, workspace, bytes_left: MOST_BYTES };
    let files = if path.is_dir() {
        let mut files = Files::new();
        loader.add_folder(path, "", &helmignore(path), &mut vec![path.to_owned()], &mut files)?;
        files
    } else {
        loader.unpack(&workspace.read(path).map_err(Unbuilt::broken)?.bytes)?
    };
    loader.assemble(files, Some(path.to_owned()), 0)
}

struct Loader<'a> {
    boundary: &'a Path,
    workspace: &'a Workspace,
    bytes_left: usize,
}

impl Loader<'_> {
    /// `open` are the folders that are being read, to which a link must not lead back.
    fn add_folder(
        &mut self,
        folder: &Path,
        prefix: &str,
        ignored: &Gitignore,
        open: &mut Vec<PathBuf>,
        files: &mut Files,
    ) -> Result<(), Unbuilt> {
        let unreadable =
            |path: &Path, why: String| Unbuilt::broken(format!("{}: {why}", self.workspace.name(path)));
        let entries = std::fs::read_dir(folder).map_err(|error| unreadable(folder, load::explain(&error)))?;
        for entry in entries.flatten().filter(|entry| entry.file_name() != ".git") {
            let name = format!("{prefix}{}", entry.file_name().to_string_lossy());
            let follow = |kind: FileType| match kind.is_symlink() {
                true => entry
                    .path()
                    .canonicalize()
                    .and_then(|target| Ok((target.metadata()?.file_type(), target))),
                false => Ok((kind, entry.path())),
            };
            let Ok((kind, target)) = entry.file_type().and_then(follow) else { continue };
            let is_folder = kind.is_dir();
            if ignored.matched(&name, is_folder).is_ignore()
                || layout::is_side_file(&target)
                || open.contains(&target)
            {
                continue;
            }
            if !target.starts_with(self.boundary) {
                let decides_objects = ["templates", "charts", "crds", "values.yaml", CHART_FILE];
                if decides_objects.contains(&name.split('/').next().unwrap_or_default()) {
                    return Err(Unbuilt::outside(&name));
                }
            } else if is_folder && open.len() < MOST_DEPTH {
                open.push(target.clone());
                self.add_folder(&target, &format!("{name}/"), ignored, open, files)?;
                open.pop();
            } else if is_folder {
                return Err(too_deep());
            } else if kind.is_file() {
                let blob = self.workspace.read(&target);
                let blob =
                    blob.map_err(|why| Unbuilt::broken(format!("{}: {why}", self.workspace.name(&target))))?;
                self.spend(blob.bytes.len())?;
                files.insert(name, ChartFile { blob, on_disk: Some(target) });
            }
        }
        Ok(())
    }

    fn unpack(&mut self, archive: &[u8]) -> Result<Files, Unbuilt> {
        let damaged = |error: std::io::Error| Unbuilt::broken(format!("the archive cannot be read: {error}"));
        let (mut archive, mut files) =
            (tar::Archive::new(flate2::read::GzDecoder::new(archive)), Files::new());
        for entry in archive.entries().map_err(damaged)? {
            let mut entry = entry.map_err(damaged)?;
            self.spend(usize::try_from(entry.size()).unwrap_or(usize::MAX))?;
            let path = entry.path().map_err(damaged)?.to_string_lossy().replace('\\', "/");
            // A chart is packed in a folder of its name.
            let Some((_, name)) = path.trim_start_matches("./").split_once('/') else { continue };
            if !entry.header().entry_type().is_file() {
                continue;
            }
            if name.split('/').any(|part| matches!(part, "" | "." | "..")) {
                return Err(Unbuilt::broken(format!(
                    "the archive holds `{path}`, which leads out of the chart"
                )));
            }
            let mut bytes = Vec::new();
            entry.read_to_end(&mut bytes).map_err(damaged)?;
            files.insert(name.to_owned(), ChartFile { blob: Blob::new(bytes), on_disk: None });
        }
        // The checksum comes last.
        std::io::copy(&mut archive.into_inner().take(MOST_BYTES as u64), &mut std::io::sink())
            .map_err(damaged)?;
        Ok(files)
    }

    /// Moves what lies under `charts/` into subcharts.
    fn assemble(&mut self, files: Files, path: Option<PathBuf>, depth: usize) -> Result<Chart, Unbuilt> {
        if depth > MOST_DEPTH {
            return Err(too_deep());
        }
        let (mut own, mut folders, mut subcharts) =
            (Files::new(), BTreeMap::<String, Files>::new(), Vec::new());
        for (name, file) in files {
            match name.strip_prefix("charts/").map(|rest| (rest, rest.split_once('/'))) {
                None => drop(own.insert(name, file)),
                Some((rest, _)) if rest.starts_with(['_', '.']) => {}
                Some((_, Some((folder, inner)))) => {
                    folders.entry(folder.to_owned()).or_default().insert(inner.to_owned(), file);
                }
                Some((rest, None)) if rest.ends_with(".tgz") => {
                    let files = self.unpack(&file.blob.bytes)?;
                    subcharts.push(Arc::new(self.assemble(files, file.on_disk, depth + 1)?));
                }
                Some(_) => {}
            }
        }
        for files in folders.into_values().filter(|files| files.contains_key(CHART_FILE)) {
            let folder = files[CHART_FILE].on_disk.as_deref().and_then(Path::parent).map(Path::to_owned);
            subcharts.push(Arc::new(self.assemble(files, folder, depth + 1)?));
        }
        // A schema refuses placeholders, and can make Helm fetch a URL.
        own.remove("values.schema.json");
        Ok(Chart::new(own, subcharts, path))
    }

    fn spend(&mut self, bytes: usize) -> Result<(), Unbuilt> {
        let too_large =
            || Unbuilt::broken(format!("the chart is larger than the limit of {} MiB", MOST_BYTES >> 20));
        self.bytes_left = self.bytes_left.checked_sub(bytes).ok_or_else(too_large)?;
        Ok(())
    }
}

fn too_deep() -> Unbuilt {
    Unbuilt::broken(format!("the chart is nested deeper than the limit of {MOST_DEPTH} levels"))
}

/// Only spares copying: Helm obeys the file itself. Its `!` does not mean what Git's does, so then all is copied.
fn helmignore(chart: &Path) -> Gitignore {
    let text = load::if_readable(&chart.join(".helmignore")).map(|text| text.content).unwrap_or_default();
    let mut builder = GitignoreBuilder::new(".");
    for line in text.lines().map(str::trim).filter(|_| !text.contains('!')) {
        let _ = builder.add_line(None, line);
    }
    builder.build().unwrap_or_else(|_| Gitignore::empty())
}
