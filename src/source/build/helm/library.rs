//! Finds charts by name and version, and gives each chart its dependencies.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashMap;

use super::chart::{Chart, Dependency, is_in_range};
use super::range::{self, Range};
use super::{fetch, load};
use crate::disk::paths;
use crate::document::{Text, parse_leniently};
use crate::memo::Memo;
use crate::model::SkipReason;
use crate::source::build::Tools;
use crate::source::build::checkout::join;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::files::charts::metadata_in_archive;
use crate::source::files::entries::{self, EntryKind};
use crate::source::files::layout::{self, CHART_FILE};

/// A chart in a chart repository or a registry.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct ChartName {
    pub name: String,
    /// Empty for the newest.
    pub range: String,
    /// None if the input does not tell.
    pub repository: Option<String>,
}

type Loaded = Result<Arc<Chart>, Unbuilt>;
/// Versions and paths, by name.
type Index = FxHashMap<String, Vec<(String, PathBuf)>>;

pub struct Library {
    tools: Arc<Tools>,
    folders: Vec<PathBuf>,
    pub may_fetch: bool,
    index: OnceLock<Index>,
    loaded: Memo<(PathBuf, bool), Loaded>,
    /// A cell for each, so that fifty releases of one chart wait for one download.
    fetched: Memo<ChartName, Arc<OnceLock<Loaded>>>,
}

impl Library {
    pub fn new(tools: Arc<Tools>, folders: Vec<PathBuf>, may_fetch: bool) -> Self {
        Self {
            tools,
            folders,
            may_fetch,
            index: OnceLock::new(),
            loaded: Memo::default(),
            fetched: Memo::default(),
        }
    }

    /// The chart in a folder or archive. With `is_needed`, missing dependencies may be downloaded.
    pub fn open(&self, path: &Path, is_needed: bool) -> Loaded {
        self.open_below(path, is_needed, &[])
    }

    pub fn find(&self, wanted: &ChartName, is_needed: bool) -> Loaded {
        self.find_below(wanted, is_needed, &[])
    }

    /// `above` are the charts that depend on this one.
    fn open_below(&self, path: &Path, is_needed: bool, above: &[&Path]) -> Loaded {
        if above.contains(&path) {
            return Err(Unbuilt::broken(format!(
                "the chart {} depends on itself",
                self.tools.workspace.name(path)
            )));
        }
        self.loaded.get_or((path.to_owned(), is_needed && self.may_fetch), || {
            let chart = load::chart(path, &self.boundary(path), &self.tools.workspace)?;
            self.complete(chart, is_needed, &[above, &[path]].concat())
        })
    }

    /// Where links and `file://` dependencies may lead.
    fn boundary(&self, chart: &Path) -> PathBuf {
        let chart_folder = self.folders.iter().find(|folder| chart.starts_with(folder)).map(PathBuf::as_path);
        paths::repository_root(chart)
            .or(chart_folder)
            .map_or_else(|| self.tools.workspace.top_without_git(chart), Path::to_owned)
    }

    fn complete(&self, mut chart: Chart, is_needed: bool, above: &[&Path]) -> Loaded {
        for subchart in &mut chart.subcharts {
            *subchart = self.complete(Chart::clone(subchart), is_needed, above)?;
        }
        let vendored: Vec<String> = chart.subcharts.iter().map(|subchart| subchart.name.clone()).collect();
        for dependency in chart.dependencies.clone().iter().filter(|it| !vendored.contains(&it.name)) {
            // Once, however many aliases it has.
            let is_there =
                |it: &Arc<Chart>| it.name == dependency.name && is_in_range(&it.version, &dependency.range);
            if !chart.subcharts.iter().any(is_there) {
                let found = self.dependency(&chart, dependency, is_needed, above)?;
                chart.subcharts.push(found.unwrap_or_else(|| Arc::new(Chart::stand_in(dependency))));
            }
        }
        Ok(Arc::new(chart))
    }

    fn dependency(
        &self,
        parent: &Chart,
        Dependency { name, range, repository, .. }: &Dependency,
        is_needed: bool,
        above: &[&Path],
    ) -> Result<Option<Arc<Chart>>, Unbuilt> {
        if let Some((relative, folder)) = repository.strip_prefix("file://").zip(parent.path.as_deref())
            && let Ok(target) = join(folder, relative).canonicalize()
            && layout::is_chart(&target)
        {
            if !target.starts_with(self.boundary(folder)) {
                return Err(Unbuilt::outside(repository));
            }
            return self.open_below(&target, is_needed, above).map(Some);
        }
        let repository =
            Some(repository.clone()).filter(|url| url.contains("://") && !url.starts_with("file://"));
        match self.find_below(
            &ChartName { name: name.clone(), range: range.clone(), repository },
            is_needed,
            above,
        ) {
            // The values may switch it off, and then it is not missed.
            Err(unbuilt) if unbuilt.is_for(SkipReason::ChartMissing) => Ok(None),
            found => found.map(Some),
        }
    }

    fn find_below(&self, wanted: &ChartName, is_needed: bool, above: &[&Path]) -> Loaded {
        let known =
            self.index.get_or_init(|| index(&self.folders)).get(&wanted.name).map_or(&[][..], Vec::as_slice);
        // A chart may wrap one of its own name.
        let others = known.iter().filter(|(_, path)| !above.contains(&path.as_path()));
        if let Some((_, path)) = highest(others, &wanted.range) {
            return self.open_below(path, is_needed, above);
        }
        let may_fetch = self.may_fetch && is_needed;
        let Some(repository) = &wanted.repository else { return Err(missing(wanted, known, false)) };
        // Only the repository knows what a range means today.
        let is_settled = !may_fetch || Range::parse(&wanted.range).is_some_and(|range| range.is_exact());
        let saved = self
            .tools
            .runner
            .cache
            .as_ref()
            .filter(|_| is_settled)
            .map(|cache| index(&[cache.charts_from(repository)]));
        let saved = saved.iter().filter_map(|saved| highest(saved.get(&wanted.name)?.iter(), &wanted.range));
        if let Some(chart) = saved.filter_map(|(_, path)| self.open_below(path, is_needed, above).ok()).next()
        {
            return Ok(chart);
        }
        if !may_fetch {
            return Err(missing(wanted, known, true));
        }
        let cell = self.fetched.get_or(wanted.clone(), Arc::default);
        let chart = cell.get_or_init(|| self.fetch(repository, wanted)).clone()?;
        // A packaged chart holds its dependencies, so none is fetched, and no download leads to the next.
        self.complete(Chart::clone(&chart), false, above)
    }

    fn fetch(&self, repository: &str, wanted: &ChartName) -> Loaded {
        let (_folder, archive) = fetch::pull(repository, &wanted.name, &wanted.range)?;
        let chart = load::chart(&archive, &archive, &self.tools.workspace)?;
        if let Some((cache, name)) = self.tools.runner.cache.as_ref().zip(archive.file_name())
            && let Ok(blob) = self.tools.workspace.read(&archive)
        {
            let _ = cache.write(&cache.charts_from(repository).join(name), &blob.bytes);
        }
        Ok(Arc::new(Chart { path: None, ..chart }))
    }
}

fn highest<'a>(
    known: impl Iterator<Item = &'a (String, PathBuf)>,
    range: &str,
) -> Option<&'a (String, PathBuf)> {
    let fitting = known.filter(|(version, _)| is_in_range(version, range));
    // Of equal versions the first counts.
    fitting.min_by_key(|(version, _)| std::cmp::Reverse(range::version(version)))
}

fn missing(
    ChartName { name, range, .. }: &ChartName,
    known: &[(String, PathBuf)],
    can_be_fetched: bool,
) -> Unbuilt {
    let mut message = format!("the chart {} is not at hand", format!("{name} {range}").trim_end());
    if !known.is_empty() {
        let versions: Vec<&str> = known.iter().map(|(version, _)| version.as_str()).collect();
        message += &format!(" (the chart folders have {})", versions.join(", "));
    }
    let advice = if can_be_fetched {
        "pass --fetch, or name a folder that holds it with --chart-dir"
    } else {
        "name a folder that holds it with --chart-dir"
    };
    Unbuilt::lacks(SkipReason::ChartMissing, message, advice)
}

/// A vendored subchart counts too, but after the charts that stand alone.
fn index(folders: &[PathBuf]) -> Index {
    let mut index = Index::default();
    for folder in folders {
        let (mut entries, _) = entries::below(folder, None, |path| !path.ends_with("templates"));
        entries.sort_by_cached_key(|entry| (entry.path.components().count(), entry.path.clone()));
        for entry in entries {
            let (metadata, path) = match entry.kind {
                EntryKind::File if layout::is_archive(&entry.path) => {
                    (metadata_in_archive(&entry.path), entry.path)
                }
                EntryKind::Folder => (std::fs::read(entry.path.join(CHART_FILE)).ok(), entry.path),
                _ => continue,
            };
            for tree in metadata.into_iter().flat_map(|bytes| parse_leniently(Text::decode(&bytes))).take(1) {
                let text = |key| {
                    tree.root()
                        .get(key)
                        .map_or("", |node| node.as_str().unwrap_or(node.spelling()))
                        .to_owned()
                };
                index
                    .entry(text("name"))
                    .or_default()
                    .push((text("version"), path.canonicalize().unwrap_or(path.clone())));
            }
        }
    }
    index
}
