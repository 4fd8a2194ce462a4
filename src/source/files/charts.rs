//! Which chart a path belongs to, and what a chart says of itself.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::layout::{self, CHART_FILE, is_chart};
use super::task::Chart;
use super::{Options, load};
use crate::disk::InputPath;
use crate::document::{Text, parse_leniently};
use crate::model::{SkipReason, Skipped};

/// How far into an archive its Chart.yaml is looked for. `helm package` puts it first.
const ARCHIVE_BYTES_SEARCHED: u64 = 32 << 20;

/// The chart to render for a named template or values file. A subchart is rendered through its parent.
pub(super) fn owner(given: &InputPath, path: &Path, options: &Options<'_>) -> Option<Chart> {
    if is_chart(path) {
        return None;
    }
    let working_folder = &options.request.working_folder;
    let above = std::iter::once(path).chain(layout::folders_above(path));
    let outermost = above.filter(|path| layout::is_rendered_folder(path)).last();
    let Some(folder) = outermost.and_then(Path::parent).or_else(|| chart_beside(path)) else {
        let chart =
            options.charts.iter().find(|chart| chart.values.iter().any(|file| is_same(file, path)))?;
        let target = chart.path.canonicalize().ok()?;
        return Some(Chart { path: working_folder.input_at(&target), target, is_named: true });
    };
    let steps_up = path.strip_prefix(folder).ok()?.iter().map(|_| "..");
    let as_given = Some(given.join(steps_up.collect::<PathBuf>())).filter(|it| it.absolute() == Some(folder));
    let path = as_given.unwrap_or_else(|| working_folder.input_at(folder));
    Some(Chart { path, target: folder.to_owned(), is_named: true })
}

/// For Chart.yaml, and for a values file next to it or under `ci/`.
fn chart_beside(file: &Path) -> Option<&Path> {
    let (name, folder) = (file.file_name()?.to_str()?, file.parent()?);
    let is_values = name.contains("values") && layout::has_manifest_extension(file);
    let chart =
        if is_values && folder.ends_with("ci") && !is_chart(folder) { folder.parent()? } else { folder };
    Some(chart).filter(|chart| (is_values || name == CHART_FILE) && is_chart(chart))
}

fn is_same(path: &Path, target: &Path) -> bool {
    path.canonicalize().is_ok_and(|path| path == target)
}

/// It has no objects of its own.
pub fn is_library(folder: &Path) -> bool {
    field(folder, "type").as_deref() == Some("library")
}

pub(super) fn name_in_folder(folder: &Path) -> Option<String> {
    field(folder, "name")
}

fn field(folder: &Path, key: &str) -> Option<String> {
    load::documents(&folder.join(CHART_FILE)).first()?.root().str_at(&[key]).map(str::to_owned)
}

/// None if the archive is no chart.
pub(super) fn name_in_archive(path: &Path) -> Option<String> {
    let metadata = parse_leniently(Text::decode(&metadata_in_archive(path)?));
    Some(metadata.first().and_then(|tree| tree.root().str_at(&["name"])).unwrap_or_default().to_owned())
}

/// The archive's Chart.yaml. A chart is packed in one folder.
pub fn metadata_in_archive(path: &Path) -> Option<Vec<u8>> {
    let unpacked = flate2::read::GzDecoder::new(File::open(path).ok()?).take(ARCHIVE_BYTES_SEARCHED);
    tar::Archive::new(unpacked).entries().ok()?.map_while(Result::ok).find_map(|mut entry| {
        let is_metadata =
            entry.path().ok()?.to_str()?.trim_start_matches("./").split_once('/')?.1 == CHART_FILE;
        let mut bytes = Vec::new();
        (is_metadata && entry.read_to_end(&mut bytes).is_ok()).then_some(bytes)
    })
}

pub(super) fn packaged(path: &InputPath) -> Skipped {
    let skipped = Skipped::file(SkipReason::PackagedChart, path, "a packaged chart with no source beside it");
    skipped.advise("name it to have it rendered")
}
