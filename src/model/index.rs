//! Finds the objects that are related to one object, without a loop over all. docs/input.md defines "related".

use std::ffi::OsStr;
use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use rustc_hash::FxHashMap;

use super::nearby::Nearby;
use super::{KindPattern, Object, Selector, is_cluster_scoped, name_has_placeholder};
use crate::document::{Node, PathPattern};

/// What a [`KindIndex`] finds its objects by.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum IndexBy {
    /// Under [`ALL`].
    Namespace,
    Name,
    Field(PathPattern),
    /// Under each label, and under [`ALL`].
    PodLabels,
    /// Under one label that `spec.selector` requires, or else under [`ALL`].
    Selector,
}

pub type Key<'k> = (&'k str, &'k str);
pub const ALL: Key<'static> = ("", "");
/// Objects whose key is a placeholder are under this key too.
pub const UNCERTAIN: Key<'static> = ("$", "");

/// Where a lookup starts from, which decides the objects that are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LookupScope<'v> {
    pub namespace: Option<&'v str>,
    pub unit: &'v OsStr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Scope<'s> {
    Cluster,
    Namespace(&'s str),
    /// The objects of a unit that omit their namespace.
    Omitted(&'s OsStr),
    Unit(&'s OsStr),
}

impl Scope<'_> {
    /// An owned key, so that a lookup can start from an object that is dropped before the index, as a listed Pod is.
    fn with(self, (name, value): Key<'_>) -> Vec<u8> {
        let (tag, place) = match self {
            Self::Cluster => (1, &[][..]),
            Self::Namespace(namespace) => (2, namespace.as_bytes()),
            Self::Omitted(unit) => (3, unit.as_encoded_bytes()),
            Self::Unit(unit) => (4, unit.as_encoded_bytes()),
        };
        // 0xFF is in no UTF-8 text.
        [&[tag], place, &[0xFF], name.as_bytes(), &[0xFF], value.as_bytes()].concat()
    }
}

/// In a smaller bucket it is quicker to look at every variant.
const MIN_NEARBY: usize = 16;

#[derive(Debug, Default)]
struct Bucket {
    /// Among the objects.
    positions: Vec<u32>,
    nearby: OnceLock<Box<Nearby>>,
}

/// By scope and key.
type Entries = FxHashMap<Vec<u8>, Bucket>;
type ByKind = FxHashMap<(KindPattern, IndexBy), Arc<OnceLock<Arc<Entries>>>>;

/// The objects of one kind, indexed in one way.
#[derive(Clone, Debug)]
pub struct KindIndex<'a> {
    objects: &'a [Arc<Object>],
    is_cluster_scoped: bool,
    some_omit_namespace: bool,
    entries: Arc<Entries>,
}

#[derive(Debug)]
pub struct Index<'a> {
    pub objects: &'a [Arc<Object>],
    /// Complete input is one unit.
    is_one_unit: bool,
    some_omit_namespace: bool,
    /// Among the objects, by the name of their kind.
    positions: OnceLock<FxHashMap<String, Vec<u32>>>,
    indexes: Mutex<ByKind>,
}

impl<'a> Index<'a> {
    pub fn new(objects: &'a [Arc<Object>], is_one_unit: bool) -> Self {
        let omits = |object: &Object| {
            object.namespace.as_deref().is_none_or(name_has_placeholder) && !object.is_cluster_scoped()
        };
        Self {
            objects,
            is_one_unit,
            some_omit_namespace: objects.iter().any(|object| omits(object)),
            positions: OnceLock::new(),
            indexes: Mutex::default(),
        }
    }

    /// An empty namespace, or one that a placeholder fills in, counts as omitted.
    pub fn lookup_scope<'v>(&self, object: &'v Object, namespace: Option<&'v str>) -> LookupScope<'v> {
        let namespace = namespace.or(object.namespace.as_deref());
        LookupScope {
            namespace: namespace.filter(|name| !name.is_empty() && !name_has_placeholder(name)),
            unit: if self.is_one_unit { OsStr::new("") } else { object.source.unit.as_os_str() },
        }
    }

    /// Built on first use. This takes a lock, so keep the result.
    pub fn of_kind(&self, kind: &KindPattern, index_by: &IndexBy) -> KindIndex<'a> {
        let is_cluster_scoped = matches!(kind, KindPattern::BuiltIn(kind) if is_cluster_scoped(kind));
        let mut indexes = self.indexes.lock().unwrap_or_else(PoisonError::into_inner);
        let cell = indexes.entry((kind.clone(), index_by.clone())).or_default().clone();
        drop(indexes);
        let entries = cell.get_or_init(|| Arc::new(self.build(kind, index_by, is_cluster_scoped))).clone();
        KindIndex {
            objects: self.objects,
            is_cluster_scoped,
            some_omit_namespace: self.some_omit_namespace,
            entries,
        }
    }

    /// The objects of a kind, wherever they are, each with its position.
    pub fn matching(&self, kind: &KindPattern) -> Vec<(u32, &'a Arc<Object>)> {
        let with_object = |position: u32| (position, &self.objects[position as usize]);
        let matches = |(_, object): &(u32, &Arc<Object>)| kind.matches(object);
        let (KindPattern::BuiltIn(name) | KindPattern::Exact { kind: name, .. }) = kind else {
            return (0..).zip(self.objects).filter(matches).collect();
        };
        let positions = self.positions.get_or_init(|| {
            let mut positions = FxHashMap::<&str, Vec<u32>>::default();
            (0..)
                .zip(self.objects)
                .for_each(|(at, object)| positions.entry(&object.kind).or_default().push(at));
            positions.into_iter().map(|(kind, positions)| (kind.to_owned(), positions)).collect()
        });
        positions.get(name).into_iter().flatten().copied().map(with_object).filter(matches).collect()
    }

    fn build(&self, kind: &KindPattern, index_by: &IndexBy, is_cluster_scoped: bool) -> Entries {
        let mut members = self.matching(kind);
        members.retain(|(_, object)| object.is_cluster_scoped() == is_cluster_scoped);
        let counts =
            if *index_by == IndexBy::Selector { label_counts(&members) } else { FxHashMap::default() };
        let mut entries = Entries::with_capacity_and_hasher(members.len(), Default::default());
        for (position, object) in members {
            let view = self.lookup_scope(object, None);
            let own = view.namespace.map_or(Scope::Omitted(view.unit), Scope::Namespace);
            let scopes = match is_cluster_scoped {
                true => [Some(Scope::Cluster), None],
                false => [Some(own), self.some_omit_namespace.then_some(Scope::Unit(view.unit))],
            };
            for key in keys(object, index_by, &counts) {
                for scope in scopes.into_iter().flatten() {
                    let indexed = &mut entries.entry(scope.with(key)).or_default().positions;
                    indexed.extend((indexed.last() != Some(&position)).then_some(position));
                }
            }
        }
        entries
    }
}

impl<'a> KindIndex<'a> {
    /// Every related object under the key, variants included.
    pub fn find<'s>(
        &'s self,
        view: LookupScope<'_>,
        key: Key<'_>,
    ) -> impl Iterator<Item = &'a Arc<Object>> + use<'a, 's> {
        let positions = self.buckets(view, key).flat_map(|bucket| &bucket.positions);
        positions.map(|&position| &self.objects[position as usize])
    }

    /// The same, but it may leave out the objects that have a variant nearer to `from`.
    pub fn find_near(&self, view: LookupScope<'_>, key: Key<'_>, from: &Object) -> Vec<&'a Arc<Object>> {
        let (mut found, object) = (Vec::new(), |&position: &u32| &self.objects[position as usize]);
        for Bucket { positions, nearby } in self.buckets(view, key) {
            if positions.len() < MIN_NEARBY {
                found.extend(positions.iter().map(object));
            } else {
                let nearby = nearby.get_or_init(|| Box::new(Nearby::new(self.objects, positions)));
                found.extend(nearby.positions(from).iter().map(object));
            }
        }
        found
    }

    pub fn count(&self, view: LookupScope<'_>, key: Key<'_>) -> usize {
        self.buckets(view, key).map(|bucket| bucket.positions.len()).sum()
    }

    /// Whether what the namespace holds depends on the unit that looks at it.
    pub fn depends_on_unit(&self, view: LookupScope<'_>) -> bool {
        view.namespace.is_none() || self.omitted(view, ALL).is_some()
    }

    fn buckets<'s>(
        &'s self,
        view: LookupScope<'_>,
        key: Key<'_>,
    ) -> impl Iterator<Item = &'s Bucket> + use<'s> {
        let buckets = match view.namespace {
            _ if self.entries.is_empty() => [None, None],
            _ if self.is_cluster_scoped => [self.bucket(Scope::Cluster, key), None],
            Some(name) => [self.bucket(Scope::Namespace(name), key), self.omitted(view, key)],
            None => [self.bucket(Scope::Unit(view.unit), key), None],
        };
        buckets.into_iter().flatten()
    }

    fn omitted(&self, view: LookupScope<'_>, key: Key<'_>) -> Option<&Bucket> {
        self.some_omit_namespace.then(|| self.bucket(Scope::Omitted(view.unit), key))?
    }

    fn bucket(&self, scope: Scope<'_>, key: Key<'_>) -> Option<&Bucket> {
        self.entries.get(&scope.with(key))
    }
}

pub fn selector_of(object: &Object) -> Selector<'_> {
    object.node().at(&["spec", "selector"]).map(Selector::read).unwrap_or_default()
}

/// How many selectors require each label. Indexing each selector under its rarest label keeps the buckets small.
fn label_counts<'a>(objects: &[(u32, &'a Arc<Object>)]) -> FxHashMap<Key<'a>, usize> {
    let mut counts = FxHashMap::default();
    for (_, object) in objects {
        selector_of(object).required_labels().for_each(|label| *counts.entry(label).or_default() += 1);
    }
    counts
}

fn keys<'a>(object: &'a Object, index_by: &IndexBy, counts: &FxHashMap<Key<'a>, usize>) -> Vec<Key<'a>> {
    let keys_of = |key: &'a str, value: Node<'a>| {
        [(key, value.scalar())].into_iter().chain(value.is_placeholder().then_some(UNCERTAIN))
    };
    match index_by {
        IndexBy::Namespace => vec![ALL],
        IndexBy::Name => {
            object.node().at(&["metadata", "name"]).into_iter().flat_map(|name| keys_of("", name)).collect()
        }
        IndexBy::Field(path) => {
            path.find(object.node()).into_iter().flat_map(|value| keys_of("", value)).collect()
        }
        IndexBy::PodLabels => {
            let labels = object.pod_labels().flatten().flat_map(Node::children);
            labels.flat_map(|label| keys_of(label.key(), label)).chain([ALL]).collect()
        }
        IndexBy::Selector => match selector_of(object) {
            selector if selector.is_empty() => Vec::new(),
            selector => vec![selector.required_labels().min_by_key(|label| counts.get(label)).unwrap_or(ALL)],
        },
    }
}
