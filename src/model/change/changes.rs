//! What becomes of each object between two states.

use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};
use schemars::JsonSchema;
use serde::Deserialize;

use super::difference::{Difference, differences, is_rewritten};
use super::exempt::{Patches, is_not_applied, is_only_created};
use super::pairing::{Pair, has_random_name, kind_and_name, pair};
use super::place::{Place, path_of};
use super::snapshot::Snapshot;
use crate::disk::InputPath;
use crate::model::{ApplyMode, Object, Site, SyncPolicy, address};

/// What a change does to an object, in the words of an admission request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize, JsonSchema)]
#[serde(rename_all = "UPPERCASE")]
pub enum Operation {
    Create,
    /// Both states have the object, changed or not.
    Update,
    Delete,
}

impl Operation {
    pub fn name(self) -> &'static str {
        match self {
            Self::Create => "CREATE",
            Self::Update => "UPDATE",
            Self::Delete => "DELETE",
        }
    }
}

#[derive(Debug)]
pub struct Change {
    pub operation: Operation,
    /// The object in each state. Where a state lacks it, a stand-in at the same place, from which lookups start.
    pub old: Arc<Object>,
    pub new: Arc<Object>,
    /// It lies in the scanned paths, and is known to be deployed as it was read.
    pub is_listed: bool,
    /// The change rules look at it.
    pub is_judged: bool,
}

impl Change {
    /// Whether an object that both states have is another one afterwards.
    pub fn alters(&self) -> bool {
        if !self.old.is_live() {
            return is_rewritten(&self.old, &self.new);
        }
        // A server lists an object in a version of its own choice, and kubectl records the namespace that it fills in.
        let ignored = [&["apiVersion"][..], &["metadata", "namespace"]].map(|path| self.old.node().at(path));
        let is_ignored = |it: &Difference| ignored.iter().flatten().any(|node| Some(node.id()) == it.old);
        differences(&self.old, &self.new, &[])
            .iter()
            .any(|it| !is_ignored(it) && !it.is_random(&self.old, &self.new))
    }

    /// The new object, unless it is removed.
    pub fn object(&self) -> &Arc<Object> {
        if self.operation == Operation::Delete { &self.old } else { &self.new }
    }
}

#[derive(Debug)]
pub struct Changes {
    all: Vec<Change>,
    sides: [Snapshot; 2],
    /// The old objects, and the new ones.
    states: [Vec<Arc<Object>>; 2],
    /// Positions in `all`, by the address of an old or a new object.
    by_object: FxHashMap<usize, Vec<usize>>,
    /// The added objects, by their kind and the file, chart or kustomization that holds them.
    added: FxHashMap<Neighbourhood, Vec<Arc<Object>>>,
}

type Neighbourhood = [String; 3];

impl Changes {
    /// `is_changed` tells the files that differ between the two revisions.
    pub fn between(old: Snapshot, new: Snapshot, is_changed: &dyn Fn(&InputPath) -> bool) -> Self {
        let pairs = pair([&old, &new]);
        let comparison =
            Comparison { old: &old, new: &new, patches: Patches::new([&old, &new], &pairs), is_changed };
        let mut all: Vec<Change> = pairs.iter().map(|pair| comparison.update(*pair)).collect();
        let paired: FxHashSet<usize> = pairs.iter().flatten().map(|object| address(object)).collect();
        let is_unpaired = |object: &&Arc<Object>| !paired.contains(&address(object));
        all.extend(new.objects.iter().filter(is_unpaired).map(|object| comparison.create(object)));
        let namesakes = Namesakes::new(&new, &pairs);
        let removed = old.objects.iter().filter(is_unpaired).filter(|object| !namesakes.include(object));
        all.extend(removed.map(|object| comparison.delete(object)));
        let states = [&old, &new].map(|side| side.deployed().cloned().collect());
        Self::index(all, [old, new], states)
    }

    /// `stored` gives the object of the cluster that a manifest replaces. What no manifest replaces stays as it is.
    pub fn over_cluster<'a>(
        cluster: Snapshot,
        files: Snapshot,
        stored: impl Fn(&Arc<Object>) -> Option<&'a Arc<Object>>,
    ) -> Self {
        let patches = Patches::new([&cluster, &files], &[]);
        let mut all = Vec::new();
        for manifest in &files.objects {
            let (stored, is_listed) =
                (stored(manifest), files.is_reported(manifest) && files.deploys(manifest));
            let is_applied = !is_not_applied(manifest) && (stored.is_none() || !is_only_created(manifest));
            all.push(Change {
                operation: if stored.is_some() { Operation::Update } else { Operation::Create },
                old: stored.cloned().unwrap_or_else(|| cluster.stand_in_for(manifest, &files)),
                new: manifest.clone(),
                is_listed,
                is_judged: is_listed && is_applied && !patches.has_kustomization_above(manifest),
            });
        }
        let replaced: FxHashSet<usize> = all.iter().map(|change| address(&change.old)).collect();
        for object in cluster.objects.iter().filter(|object| !replaced.contains(&address(object))) {
            let (old, new, is_judged) = (object.clone(), object.clone(), object.controller().is_none());
            all.push(Change { operation: Operation::Update, old, new, is_listed: false, is_judged });
        }
        let states = [cluster.objects.clone(), all.iter().map(|change| change.new.clone()).collect()];
        Self::index(all, [cluster, files], states)
    }

    fn index(all: Vec<Change>, sides: [Snapshot; 2], states: [Vec<Arc<Object>>; 2]) -> Self {
        let (mut by_object, mut added) =
            (FxHashMap::<_, Vec<_>>::default(), FxHashMap::<_, Vec<_>>::default());
        for (position, Change { operation, old, new, is_listed, .. }) in all.iter().enumerate() {
            [old, new].into_iter().for_each(|it| by_object.entry(address(it)).or_default().push(position));
            if let (Operation::Create, true, Some(place)) =
                (operation, is_listed, sides[1].places_of(new).first())
            {
                added.entry(neighbourhood(new, place)).or_default().push(new.clone());
            }
        }
        Self { all, sides, states, by_object, added }
    }

    pub fn iter(&self) -> impl Iterator<Item = &Change> {
        self.all.iter()
    }

    pub fn states(&self) -> &[Vec<Arc<Object>>; 2] {
        &self.states
    }

    /// For a change of which a part could not be read: what seems to be removed may be in there.
    pub fn leave_removals_unjudged(&mut self) -> usize {
        let judged = self.all.iter_mut().filter(|it| it.operation == Operation::Delete && it.is_judged);
        judged.map(|change| change.is_judged = false).count()
    }

    /// Those that an old or a new object has a part in.
    pub fn of(&self, object: &Arc<Object>) -> impl Iterator<Item = &Change> {
        self.by_object.get(&address(object)).into_iter().flatten().map(|position| &self.all[*position])
    }

    /// The same object in the other state, unless a patch may make either into something else.
    pub fn partner_of(&self, object: &Arc<Object>) -> Option<&Arc<Object>> {
        let is_comparable = |it: &&Change| it.is_judged || !it.is_listed && !is_not_applied(&it.new);
        let change = self.of(object).filter(is_comparable).find(|it| it.operation == Operation::Update)?;
        Some(if Arc::ptr_eq(&change.new, object) { &change.old } else { &change.new })
    }

    /// None for an object that the change rules do not judge.
    pub fn operation_on(&self, object: &Arc<Object>) -> Option<Operation> {
        self.of(object).find(|change| change.is_judged).map(|change| change.operation)
    }

    /// The added objects that may be a removed one under another name, or in another namespace.
    pub fn successors_of(&self, removed: &Arc<Object>) -> impl Iterator<Item = &Arc<Object>> {
        let place = self.sides[0]
            .places_of(removed)
            .first()
            .filter(|_| self.operation_on(removed) == Some(Operation::Delete));
        let added = place.and_then(|place| self.added.get(&neighbourhood(removed, place)));
        let (name, namespace) = (removed.name.clone(), removed.namespace.clone());
        added.into_iter().flatten().filter(move |it| (it.name == name) != (it.namespace == namespace))
    }

    pub fn sync_policy_of(&self, object: &Arc<Object>) -> SyncPolicy {
        let [old, new] = &self.sides;
        if !old.holds_source_of(object) || object.is_live() {
            return new.sync_policy_of(object);
        }
        let policy = old.sync_policy_of(object);
        let prunes = match new.has_root_of(object) {
            _ if is_installed_once(object) => Some(false),
            true => policy.prunes,
            false => policy.prunes_with_root,
        };
        SyncPolicy { prunes, ..policy }
    }

    /// Those of the new state that may have a part in the files that are judged as they lie.
    pub fn kustomizations(&self) -> &[Arc<Object>] {
        &self.sides[1].kustomizations
    }

    pub fn into_snapshots(self) -> [Snapshot; 2] {
        self.sides
    }
}

fn neighbourhood(object: &Object, place: &Place) -> Neighbourhood {
    [format!("{}/{}", kind_and_name(object).0, object.kind), place.file.clone(), place.rendering.clone()]
}

/// Helm never deletes what it has installed from a chart's `crds/`.
fn is_installed_once(object: &Arc<Object>) -> bool {
    let is_in_crds = |template: Site| template.source.path.to_string().split('/').any(|step| step == "crds");
    object.source.build.as_ref().is_some_and(|build| build.apply_mode == ApplyMode::Helm)
        && object.kind == "CustomResourceDefinition"
        && Site::of(object, object.root).template().is_some_and(|template| {
            !template.source.path.to_string().contains("templates/") && is_in_crds(template)
        })
}

struct Comparison<'a> {
    old: &'a Snapshot,
    new: &'a Snapshot,
    patches: Patches<'a>,
    is_changed: &'a dyn Fn(&InputPath) -> bool,
}

impl Comparison<'_> {
    fn update(&self, [old, new]: Pair<'_>) -> Change {
        let is_unbuilt =
            |side: &Snapshot, object| side.places_of(object).iter().any(|it| side.is_unbuilt(it));
        let name = |object: &Object| object.node().at(&["metadata", "name"]).map(|it| it.scalar().to_owned());
        let values = |object: &Object| Some(path_of(object.source.build.as_ref()?.variant.as_ref()?));
        let file_name = |path: String| path.rsplit('/').next().map(str::to_owned);
        let is_listed = (self.old.is_reported(old) || self.new.is_reported(new))
            && self.is_deployed(self.new, new)
            && self.is_deployed(self.old, old)
            && name(old) == name(new)
            && values(old).and_then(file_name) == values(new).and_then(file_name)
            && is_unbuilt(self.old, old) == is_unbuilt(self.new, new);
        let is_judged = is_listed
            && ![old, new].into_iter().any(|it| is_not_applied(it) || self.patches.may_change(it))
            && !is_only_created(new);
        Change { operation: Operation::Update, old: old.clone(), new: new.clone(), is_listed, is_judged }
    }

    fn create(&self, object: &Arc<Object>) -> Change {
        let is_listed = self.is_certain(object, self.new, self.old);
        let (old, new) = (self.old.stand_in_for(object, self.new), object.clone());
        Change {
            operation: Operation::Create,
            old,
            new,
            is_listed,
            is_judged: is_listed && !is_not_applied(object),
        }
    }

    fn delete(&self, object: &Arc<Object>) -> Change {
        let is_listed = self.is_certain(object, self.old, self.new);
        let is_judged = is_listed && !is_not_applied(object) && !self.patches.may_rename(object);
        let (old, new) = (object.clone(), self.new.stand_in_for(object, self.old));
        Change { operation: Operation::Delete, old, new, is_listed, is_judged }
    }

    /// Whether the object is deployed on its own side, and surely not on the other.
    fn is_certain(&self, object: &Arc<Object>, own: &Snapshot, other: &Snapshot) -> bool {
        let is_patch = object.is_built_in_fragment();
        own.is_reported(object)
            && self.is_deployed(own, object)
            && !is_patch
            && !other.may_hide(object, own)
            && !has_random_name(object)
    }

    /// A chart's `ci/` values show what a change of its templates does. A change of those values is never deployed.
    fn is_deployed(&self, side: &Snapshot, object: &Object) -> bool {
        let is_changed_test = |values: &InputPath| {
            path_of(values).rsplit('/').nth(1) == Some("ci") && (self.is_changed)(values)
        };
        let is_real = object.source.build.as_ref().is_none_or(|build| {
            !build.is_for_upgrade() && !build.variant.as_ref().is_some_and(is_changed_test)
        });
        is_real && side.deploys(object) && object.node().at(&["metadata", "name"]).is_some()
    }
}

/// The new state's objects by group, kind and name.
struct Namesakes<'a>(FxHashMap<(&'a str, &'a str, &'a str), Vec<WithOldPartner<'a>>>);

type WithOldPartner<'a> = (&'a Object, Option<&'a Object>);

impl<'a> Namesakes<'a> {
    fn new(new: &'a Snapshot, pairs: &[Pair<'a>]) -> Self {
        let partners: FxHashMap<usize, &Object> =
            pairs.iter().map(|[old, new]| (address(new), &***old)).collect();
        let mut all = FxHashMap::<_, Vec<_>>::default();
        for object in new.objects.iter().filter(|object| new.deploys(object)) {
            let partner = partners.get(&address(object)).copied();
            all.entry(kind_and_name(object)).or_default().push((&**object, partner));
        }
        Self(all)
    }

    /// Whether the new state still has an object of this name, in what may be the same namespace and cluster.
    fn include(&self, old: &Object) -> bool {
        let is_in_other_cluster = |partner: &Object| {
            let builds = old.source.build.as_ref().zip(partner.source.build.as_ref());
            builds.is_some_and(|(own, other)| own.is_alternative_to(other))
        };
        let (group, kind, name) = kind_and_name(old);
        self.0.get(&(group, kind, name)).into_iter().flatten().any(|(new, partner)| {
            let namespaces = old.namespace.as_ref().zip(new.namespace.as_ref());
            (old.is_cluster_scoped() || namespaces.is_none_or(|(a, b)| a == b))
                && !partner.is_some_and(is_in_other_cluster)
        })
    }
}
