//! What every kind of root comes down to, and what is gathered while one is prepared.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::catalog::{Catalog, Provenance, Reference};
use super::context::Context;
use super::repository::Repository;
use super::substitute::Variables;
use crate::model::{ApplyMode, Object, Site, name_has_placeholder};
use crate::source::build::checkout::Checkout;
use crate::source::build::field::Field;
use crate::source::build::helm::{Chart, ChartName, Release, Values};
use crate::source::build::kustomize::{Layer, chart_releases};
use crate::source::build::unbuilt::Unbuilt;

pub(super) struct Plan {
    /// Of two equal objects, that of the later recipe wins.
    pub recipes: Vec<Recipe>,
    pub apply_mode: ApplyMode,
    /// A whole document of values is not to be had.
    pub lacks_values: bool,
    /// A source of an Application that cannot be built, while its others can.
    pub left_out: Option<Unbuilt>,
}

impl Plan {
    pub fn new(recipe: Recipe, apply_mode: ApplyMode) -> Self {
        Self { recipes: vec![recipe], apply_mode, lacks_values: false, left_out: None }
    }
}

/// A first step, and those that follow it in this order.
pub(super) struct Recipe {
    pub start: Start,
    /// Flux's, each with `patches` and `images`.
    pub post_renderers: Vec<Field>,
    pub variables: Option<Variables>,
    /// `labels` and `annotations` for every object.
    pub common_metadata: Option<Field>,
}

pub(super) enum Start {
    /// With the releases of its `helmCharts`, each after the folder of its kustomization.
    Kustomize(Arc<Layer>, Vec<(PathBuf, Release)>),
    Helm(Release),
    Files(Vec<PathBuf>),
}

impl From<Start> for Recipe {
    fn from(start: Start) -> Self {
        Self { start, post_renderers: Vec::new(), variables: None, common_metadata: None }
    }
}

/// The files and objects that a root depends on. They are known even if it cannot be built.
#[derive(Default)]
pub(super) struct Inputs {
    /// Those that are judged only as built. A chart counts by its folder too.
    pub used: BTreeSet<PathBuf>,
    /// All files of its charts.
    pub read: Vec<PathBuf>,
    pub references: Vec<Arc<Object>>,
    /// A named file has a part in all of its objects: in its declaration, its values or its chart.
    pub is_named: bool,
    /// Its output may hold further declarations, or their sources.
    pub may_declare: bool,
}

pub(super) const DECLARING_GROUPS: [&str; 2] = [".fluxcd.io/", "argoproj.io/v1alpha1"];

pub(super) struct Preparation<'a> {
    pub context: &'a Context<'a>,
    pub catalog: &'a Catalog,
    pub provenance: &'a Provenance,
    /// The file that declares the root.
    pub file: PathBuf,
    pub inputs: Inputs,
}

impl Preparation<'_> {
    pub fn repository(&self) -> Arc<Repository> {
        self.context.repository(&self.file)
    }

    pub fn lookup(&mut self, reference: &Reference) -> Option<Field> {
        let known = self.catalog.find(reference, self.provenance, &self.file)?;
        self.inputs.is_named |= known.provenance.is_named;
        self.inputs.references.push(known.object.clone());
        Some(Field::root(&known.object))
    }

    /// For a file that has a part in every object.
    pub fn use_file(&mut self, file: &Path) {
        self.inputs.is_named |= self.context.scope.holds(file);
        self.inputs.used.insert(file.to_owned());
    }

    /// For files that each have a part in some objects.
    pub fn use_manifests(&mut self, files: impl IntoIterator<Item = PathBuf>) {
        for file in files {
            let declares = || {
                self.context
                    .tools
                    .workspace
                    .read(&file)
                    .is_ok_and(|it| DECLARING_GROUPS.iter().any(|group| it.contains(group)))
            };
            self.inputs.may_declare = self.inputs.may_declare || declares();
            self.inputs.used.insert(file);
        }
    }

    pub fn values_file(&mut self, file: &Path) -> Result<Values, Unbuilt> {
        self.use_file(file);
        Values::file(file, &self.context.tools.workspace)
    }

    pub fn open_chart(&mut self, path: &Path) -> Result<Arc<Chart>, Unbuilt> {
        self.use_file(path);
        self.inputs.used.insert(path.join("Chart.yaml"));
        // Its files may be what is named, and then its dependencies are worth a download.
        let chart = self.context.library.open(path, false)?;
        self.use_chart(&chart);
        let complete = self.context.library.open(path, self.is_needed())?;
        if !Arc::ptr_eq(&complete, &chart) {
            self.use_chart(&complete);
        }
        Ok(complete)
    }

    /// Ask for the values first: a chart is downloaded only for a root that is reported on.
    pub fn find_chart(&mut self, name: &ChartName) -> Result<Arc<Chart>, Unbuilt> {
        let chart = self.context.library.find(name, self.is_needed())?;
        self.use_chart(&chart);
        Ok(chart)
    }

    /// The file and its document, for a root to edit. The root uses it even if it cannot be read.
    pub fn written_kustomization(
        &mut self,
        folder: &Path,
        checkout: &Checkout,
    ) -> Result<(PathBuf, Option<Field>), Unbuilt> {
        let file = checkout.kustomization_in(folder).and_then(|name| checkout.find_file(folder, name).ok());
        self.inputs.used.extend(file);
        self.context.follower.written(folder, checkout)
    }

    pub fn kustomize(&mut self, layer: Arc<Layer>, checkout: &Checkout) -> Result<Start, Unbuilt> {
        self.use_manifests(layer.inputs());
        if let Some(fault) = layer.fault() {
            return Err(fault);
        }
        let releases =
            chart_releases(&layer, checkout, &self.context.library, self.is_needed(), &self.context.tools)?;
        for (_, release) in &releases {
            self.use_chart(&release.chart);
            let files =
                release.values.iter().filter_map(|values| values.written()?.object.source.path.absolute());
            self.inputs.is_named |= files.into_iter().any(|file| self.context.scope.holds(file));
        }
        Ok(Start::Kustomize(layer, releases))
    }

    /// A release with none of the controller's options.
    pub fn release(&self, chart: Arc<Chart>, name: &str, values: Vec<Values>, declaration: Site) -> Release {
        // Helm refuses a name that holds a placeholder.
        let is_unknown = name_has_placeholder(name);
        Release {
            chart,
            name: if is_unknown { "release-name" } else { name }.to_owned(),
            namespace: None,
            values,
            flags: Vec::new(),
            capabilities: Default::default(),
            declaration,
            repository: self.context.checkout(&self.file).top.clone(),
        }
    }

    /// Whether the root is reported on.
    pub fn is_fed(&self) -> bool {
        self.inputs.is_named || self.inputs.used.iter().any(|file| self.context.scope.holds(file))
    }

    pub fn is_needed(&self) -> bool {
        self.context.options.builds_all || self.is_fed()
    }

    fn use_chart(&mut self, chart: &Chart) {
        self.inputs.may_declare |=
            chart.path.is_some() && DECLARING_GROUPS.iter().any(|group| chart.mentions(group));
        let files = || chart.files_on_disk(|_| true);
        self.inputs.is_named |= chart.own_inputs().chain(files()).any(|file| self.context.scope.holds(file));
        self.inputs.used.extend(chart.own_inputs().cloned());
        self.inputs.read.extend(files().cloned());
    }
}
