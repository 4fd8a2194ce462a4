//! One side of a change.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::place::{Place, path_of, root_identity};
use crate::disk::InputPath;
use crate::model::{Input, Object, Problem, RootKind, Skipped, Source, SyncPolicy, WorkloadKinds, address};

/// What a revision or a cluster holds.
#[derive(Debug, Default)]
pub struct Snapshot {
    /// Those that were scanned come first.
    pub(super) objects: Vec<Arc<Object>>,
    /// The addresses of the objects that lie outside the scanned paths.
    outside: FxHashSet<usize>,
    /// Those in the folders of the files that are judged as they lie, or above them.
    pub(super) kustomizations: Vec<Arc<Object>>,
    flux_kustomizations: Vec<Arc<Object>>,
    /// By the address of each source.
    places: FxHashMap<usize, Vec<Place>>,
    /// The first source of each build, and of each folder of plain files.
    sources: FxHashMap<Place, Arc<Source>>,
    unused_files: FxHashSet<InputPath>,
    roots: FxHashSet<(RootKind, String)>,
    unbuilt_roots: FxHashSet<(RootKind, String)>,
    /// The files that feed a root which does not build.
    unbuilt_files: FxHashSet<String>,
    /// The files with a problem or a skip of their own.
    unread_files: FxHashSet<String>,
}

impl Snapshot {
    pub fn new(input: &Input, kustomizations: Vec<Arc<Object>>) -> Self {
        let (unbuilt, builds) =
            (&input.roots.unbuilt, input.sources.iter().filter_map(|it| it.build.as_ref()));
        let roots = builds.map(|build| &build.root).chain(unbuilt.iter().map(|it| &it.root));
        let problems = input.problems.iter().filter(|it| it.root.is_none()).filter_map(Problem::file);
        let skipped = input.skipped.iter().filter(|it| it.root.is_none() && it.object.is_none());
        let mut snapshot = Self {
            kustomizations,
            roots: roots.map(root_identity).collect(),
            unbuilt_roots: unbuilt.iter().map(|it| root_identity(&it.root)).collect(),
            unbuilt_files: unbuilt.iter().flat_map(|it| &it.files).map(path_of).collect(),
            unread_files: problems.chain(skipped.filter_map(Skipped::path)).map(path_of).collect(),
            ..Self::default()
        };
        snapshot.add(input, |_| true);
        snapshot
    }

    /// Adds what the rest of the repository holds. An object may have moved there, or from there.
    pub fn with_surroundings(mut self, repository: &Input) -> Self {
        let file = |source: &Source| path_of(source.build.as_ref().map_or(&source.path, |it| &it.root.file));
        let known: FxHashSet<String> = self.objects.iter().map(|object| file(&object.source)).collect();
        let scanned = self.objects.len();
        self.add(repository, |object| !known.contains(&file(&object.source)));
        self.outside.extend(self.objects[scanned..].iter().map(address));
        self
    }

    fn add(&mut self, input: &Input, is_wanted: impl Fn(&Object) -> bool) {
        // A config in a ConfigMap, and a Pod of a workload, change with what holds or makes them.
        let is_own = |object: &Object| object.holder.is_none() && object.made_from.is_none();
        self.unused_files.extend(input.roots.unused_files.iter().cloned());
        for object in input.objects.iter().filter(|object| is_own(object) && is_wanted(object)) {
            let source = &object.source;
            self.places.entry(Arc::as_ptr(source).addr()).or_insert_with(|| {
                let places = Place::all_of(source);
                for place in &places {
                    self.sources.entry(unit_of(place)).or_insert_with(|| source.clone());
                }
                places
            });
            if object.declared_root() == Some(RootKind::FluxKustomization) && object.uid().is_none() {
                self.flux_kustomizations.push(object.clone());
            }
            self.objects.push(object.clone());
        }
    }

    pub(super) fn places_of(&self, object: &Object) -> &[Place] {
        self.places.get(&Arc::as_ptr(&object.source).addr()).map_or(&[], Vec::as_slice)
    }

    pub(super) fn holds_source_of(&self, object: &Object) -> bool {
        !self.places_of(object).is_empty()
    }

    pub(super) fn is_reported(&self, object: &Arc<Object>) -> bool {
        object.is_reported && !self.outside.contains(&address(object))
    }

    /// False for a kustomization or a tool's config, and for a file that the kustomization beside it leaves out.
    pub(super) fn deploys(&self, object: &Object) -> bool {
        let local = object.node().at(&["metadata", "annotations", "config.kubernetes.io/local-config"]);
        !object.group().ends_with(".config.k8s.io")
            && local.is_none_or(|it| it.scalar() != "true")
            && (object.source.build.is_some() || !self.unused_files.contains(&object.source.path))
    }

    /// What the change rules can look up.
    pub(super) fn deployed(&self) -> impl Iterator<Item = &Arc<Object>> {
        let is_current =
            |object: &Object| object.source.build.as_ref().is_none_or(|build| !build.is_for_upgrade());
        self.objects.iter().filter(move |object| self.deploys(object) && is_current(object))
    }

    /// Whether a root that does not build would have had a part in the objects at this place.
    pub(super) fn is_unbuilt(&self, place: &Place) -> bool {
        self.unbuilt_files.contains(&place.file)
    }

    /// Whether this side may hold an object of the `other` side in what it could not read.
    pub(super) fn may_hide(&self, object: &Object, other: &Self) -> bool {
        let mut roots = object
            .source
            .build
            .iter()
            .flat_map(|build| std::iter::once(&build.root).chain(build.deployers()));
        let is_hidden_at = |place: &Place| {
            self.is_unbuilt(place) && !other.is_unbuilt(place) || self.unread_files.contains(&place.file)
        };
        let fails_only_here =
            |root| self.unbuilt_roots.contains(&root) && !other.unbuilt_roots.contains(&root);
        roots.any(|root| fails_only_here(root_identity(root)))
            || other.places_of(object).iter().any(is_hidden_at)
            || self.unread_files.contains(&path_of(&object.source.path))
    }

    pub(super) fn has_root_of(&self, object: &Object) -> bool {
        object.source.build.as_ref().is_none_or(|build| self.roots.contains(&root_identity(&build.root)))
    }

    /// A copy of an object of the `other` side, as if it stood at the same place here. Lookups start from it.
    pub(super) fn stand_in_for(&self, object: &Object, other: &Self) -> Arc<Object> {
        let source = other.places_of(object).iter().find_map(|place| self.sources.get(&unit_of(place)));
        let alone = || Source::new(object.source.path.clone(), None, crate::model::Origin::Stream);
        let source = source.cloned().unwrap_or_else(|| Arc::new(alone()));
        let header = (object.api_version.as_str(), object.kind.as_str());
        let mut copy = Object::new(object.tree.clone(), object.root, header, source, &WorkloadKinds::NONE);
        (copy.namespace, copy.pods) = (object.namespace.clone(), object.pods.clone());
        Arc::new(copy)
    }

    /// Its root's. For a file as it lies, that of the Flux Kustomization with the longest path that holds it.
    pub(super) fn sync_policy_of(&self, object: &Object) -> SyncPolicy {
        if let Some(build) = &object.source.build {
            return build.deployment.get().map(|it| it.sync_policy).unwrap_or_default();
        }
        let file = path_of(&object.source.path);
        let holding = self.flux_kustomizations.iter().filter_map(|declaration| {
            let path = declaration.node().str_at(&["spec", "path"]).unwrap_or_default();
            let steps: Vec<&str> = path.split('/').filter(|step| !matches!(*step, "" | ".")).collect();
            file.split('/').take(steps.len()).eq(steps.iter().copied()).then_some((steps.len(), declaration))
        });
        match holding.max_by_key(|(depth, _)| *depth) {
            Some((_, declaration)) => SyncPolicy::declared_by(declaration.node(), None),
            None => {
                let is_server_side = (!self.flux_kustomizations.is_empty()).then_some(true);
                SyncPolicy { is_server_side, ..SyncPolicy::default() }
            }
        }
    }
}

/// The plain files of one folder are one unit.
fn unit_of(place: &Place) -> Place {
    let file = if place.deployer.is_empty() { place.folder() } else { &place.file };
    Place { file: file.to_owned(), ..place.clone() }
}
