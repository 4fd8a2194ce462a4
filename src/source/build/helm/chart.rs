//! A chart in memory, with its subcharts.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::range::{self, Range};
use crate::document::{Node, Text, Tree, parse_leniently};
use crate::source::build::workspace::Blob;
use crate::source::files::layout::CHART_FILE;

/// What a stand-in for a missing dependency prints, followed by its name.
pub(super) const MISSING_MARK: &str = "# kubectl-pitfalls: missing dependency ";

#[derive(Clone, Debug, Default)]
pub struct Chart {
    pub name: String,
    pub version: String,
    /// The range of Kubernetes versions that it accepts.
    pub kube_version: Option<String>,
    /// It has no objects of its own.
    pub is_library: bool,
    pub(super) dependencies: Vec<Dependency>,
    /// By their paths in the chart, without `charts/`.
    pub(super) files: BTreeMap<String, ChartFile>,
    pub(super) subcharts: Vec<Arc<Chart>>,
    /// The folder or archive that it was read from; none inside an archive.
    pub path: Option<PathBuf>,
    /// It stands in for a dependency that is not at hand.
    pub(super) is_missing: bool,
}

#[derive(Clone, Debug)]
pub(super) struct ChartFile {
    pub blob: Arc<Blob>,
    /// With links resolved; none inside an archive.
    pub on_disk: Option<PathBuf>,
}

#[derive(Clone, Debug)]
pub(super) struct Dependency {
    pub name: String,
    pub alias: Option<String>,
    /// The version of the lock file, if that fits the range.
    pub range: String,
    pub repository: String,
}

impl Chart {
    /// What Chart.yaml lacks is left empty, for Helm to report.
    pub(super) fn new(
        files: BTreeMap<String, ChartFile>,
        subcharts: Vec<Arc<Self>>,
        path: Option<PathBuf>,
    ) -> Self {
        let parse =
            |name: &str| parse_leniently(Text::decode(&files.get(name)?.blob.bytes)).into_iter().next();
        let listed = |trees: [Option<Tree>; 2]| -> Vec<Dependency> {
            let lists = trees.iter().flatten().filter_map(|tree| tree.root().get("dependencies"));
            lists.flat_map(Node::children).map(Dependency::read).collect()
        };
        let mut dependencies = listed([parse(CHART_FILE), parse("requirements.yaml")]);
        let locked = listed([parse("Chart.lock"), parse("requirements.lock")]);
        for dependency in &mut dependencies {
            let fits = |lock: &&Dependency| {
                lock.name == dependency.name && is_in_range(&lock.range, &dependency.range)
            };
            if let Some(lock) =
                locked.iter().find(fits).filter(|_| !dependency.repository.starts_with("file://"))
            {
                dependency.range.clone_from(&lock.range);
            }
        }
        let metadata = parse(CHART_FILE);
        let text = |key: &str| metadata.as_ref().map(|tree| spelling(tree.root(), key)).unwrap_or_default();
        Self {
            name: text("name"),
            version: text("version"),
            kube_version: Some(text("kubeVersion")).filter(|range| !range.is_empty()),
            is_library: text("type") == "library",
            dependencies,
            files,
            subcharts,
            path,
            is_missing: false,
        }
    }

    /// Helm demands a dependency even where the values switch it off. This one tells whether they do.
    pub(super) fn stand_in(dependency: &Dependency) -> Self {
        let version = Range::parse(&dependency.range).and_then(|range| range.example());
        let version = version.map_or_else(|| "0.0.0".to_owned(), |version| version.to_string());
        let metadata = serde_json::json!({"apiVersion": "v2", "name": dependency.name, "version": version});
        let files = [
            (CHART_FILE, metadata.to_string()),
            ("templates/missing.yaml", format!("{MISSING_MARK}{{{{ .Chart.Name }}}}\n")),
        ];
        let files =
            files.map(|(name, text)| (name.to_owned(), ChartFile { blob: Blob::new(text), on_disk: None }));
        let stand_in = Self::new(files.into(), Vec::new(), None);
        Self { is_missing: true, version: version.clone(), ..stand_in }
    }

    /// For a release whose own values files take the place of the defaults.
    pub fn without_defaults(&self) -> Self {
        let mut chart = self.clone();
        chart.files.remove("values.yaml");
        chart
    }

    /// This chart and all below it.
    pub(super) fn family(&self) -> Vec<&Self> {
        std::iter::once(self).chain(self.subcharts.iter().flat_map(|chart| chart.family())).collect()
    }

    /// The charts of the family on disk, with their defaults and their CRDs.
    pub fn own_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        let is_own = |name: &str| name.starts_with("crds/") || name == "values.yaml" || name == CHART_FILE;
        self.family().into_iter().filter_map(|chart| chart.path.as_ref()).chain(self.files_on_disk(is_own))
    }

    pub fn files_on_disk(&self, is_wanted: fn(&str) -> bool) -> impl Iterator<Item = &PathBuf> {
        let files = self.family().into_iter().flat_map(|chart| &chart.files);
        files.filter(move |(name, _)| is_wanted(name)).filter_map(|(_, file)| file.on_disk.as_ref())
    }

    /// A file of this chart by its path there.
    pub fn file(&self, name: &str) -> Option<(&Arc<Blob>, Option<&Path>)> {
        self.files.get(name).map(|file| (&file.blob, file.on_disk.as_deref()))
    }

    pub fn mentions(&self, text: &str) -> bool {
        let mut templates = self.family().into_iter().flat_map(|chart| &chart.files);
        templates.any(|(name, file)| name.starts_with("templates/") && file.blob.contains(text))
    }

    /// Each subchart with a name that it goes by in the values and in Helm's output.
    pub(super) fn named_subcharts(&self) -> impl Iterator<Item = (&str, &Arc<Self>)> {
        let aliased = self.dependencies.iter().filter_map(|dependency| {
            let mut same = self.subcharts.iter().filter(|chart| chart.name == dependency.name);
            let chart =
                same.clone().find(|chart| is_in_range(&chart.version, &dependency.range)).or(same.next())?;
            Some((dependency.alias.as_deref()?, chart))
        });
        aliased.chain(self.subcharts.iter().map(|chart| (chart.name.as_str(), chart)))
    }

    /// The chart that holds a path as Helm prints it, and the path in that chart.
    pub(super) fn resolve<'p>(&self, path: &'p str) -> Option<(&Self, &'p str)> {
        let Some((name, rest)) = path.strip_prefix("charts/").and_then(|rest| rest.split_once('/')) else {
            return Some((self, path));
        };
        self.named_subcharts().find(|(known, _)| *known == name)?.1.resolve(rest)
    }

    /// `extra` goes into every chart of the family.
    pub(super) fn copy_to(
        &self,
        folder: &Path,
        extra: &[(&str, Arc<Blob>)],
        files: &mut BTreeMap<PathBuf, Arc<Blob>>,
    ) {
        let own = self.files.iter().map(|(name, file)| (name.as_str(), file.blob.clone()));
        files.extend(own.chain(extra.iter().cloned()).map(|(name, blob)| (folder.join(name), blob)));
        for (position, subchart) in self.subcharts.iter().enumerate() {
            subchart.copy_to(&folder.join(format!("charts/{position}")), extra, files);
        }
    }
}

impl Dependency {
    fn read(entry: Node<'_>) -> Self {
        Self {
            name: spelling(entry, "name"),
            alias: Some(spelling(entry, "alias")).filter(|alias| !alias.is_empty()),
            range: spelling(entry, "version"),
            repository: spelling(entry, "repository"),
        }
    }
}

/// `version: 1.10` is no number.
fn spelling(map: Node<'_>, key: &str) -> String {
    map.get(key).map_or("", |node| node.as_str().unwrap_or(node.spelling())).to_owned()
}

pub(super) fn is_in_range(version: &str, range: &str) -> bool {
    // A registry has no `+` in its tags, so Helm writes `_` there.
    let parsed = Range::parse(&range.replace('_', "+")).zip(range::version(version));
    version == range || parsed.is_some_and(|(range, version)| range.allows(&version))
}
