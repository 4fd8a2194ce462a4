//! The functions that find related objects.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::Lookup;
use super::{Evaluator, Fault, LookupKind, Outcome, Value};
use crate::document::Node;
use crate::model::{
    ALL, Filing, KindPattern, Object, Selector, Shelf, UNCERTAIN, Viewpoint, could_become, keep_nearest,
    selector_of,
};

/// How many objects a search for something merely similar looks at.
const MOST_GUESSES: usize = 64;

type Objects<'a> = Vec<&'a Arc<Object>>;
/// A slot, a namespace, and the unit where it matters.
type NamespaceKey<'a> = (usize, Option<String>, Option<&'a OsStr>);

#[derive(Default)]
pub(super) struct LookupCache<'a> {
    /// By the slot of a lookup: its own shelf, and that of the same kind by name.
    shelves: FxHashMap<usize, Rc<Shelves<'a>>>,
    workload_names: Option<Shelf<'a>>,
    per_namespace: FxHashMap<NamespaceKey<'a>, Outcome<Value<'a>>>,
}

struct Shelves<'a> {
    own: Shelf<'a>,
    names: OnceCell<Shelf<'a>>,
}

impl<'a> Evaluator<'a> {
    pub(super) fn look_up(&mut self, lookup: &'a Arc<Lookup>, operands: &[Value<'a>]) -> Outcome<Value<'a>> {
        let world = self.world;
        let namespace = operands.get(usize::from(lookup.how == LookupKind::ByValue)).and_then(Value::as_str);
        let scope = namespace.or(self.subject.object.and_then(|object| object.namespace.as_deref()));
        match lookup.how {
            LookupKind::Everywhere => {
                return Ok(list(world.index.objects.iter().filter(|object| lookup.kind.matches(object))));
            }
            LookupKind::Listable => {
                return Ok(Value::Bool(world.coverage.refusals(&lookup.kind, scope).next().is_none()));
            }
            LookupKind::Complete => {
                return Ok(Value::Bool(world.coverage.proves_absence(&lookup.kind, scope, world.complete)));
            }
            _ => {}
        }
        let object =
            self.subject.object.ok_or_else(|| Fault::error("there is no object to find related ones for"))?;
        let view = world.index.viewpoint(object, namespace);
        let shelves = self.shelves(lookup);
        let (shelf, names) =
            (&shelves.own, || shelves.names.get_or_init(|| world.index.shelf(&lookup.kind, &Filing::Name)));
        // Far variants go first, so that nothing more is asked of them.
        let nearest = |candidates: &mut dyn Iterator<Item = &'a Arc<Object>>| {
            let mut found: Objects<'a> = candidates.collect();
            if !found.is_empty() {
                keep_nearest(&mut found, object, view, names());
            }
            found
        };
        Ok(list(match lookup.how {
            LookupKind::ByValue => {
                let mut found = nearest(&mut shelf.find(view, ("", operands[0].str()?)));
                if let Some(workload) =
                    workload_named_by(&operands[0]).filter(|_| lookup.filing != Filing::Name)
                {
                    self.keep_those_that_mean(&mut found, workload);
                }
                unless_value_is_uncertain(found, shelf, view, &lookup.filing, &operands[0])?
            }
            LookupKind::SelectedBy => {
                let selector = selector(&operands[0])?;
                let mut found = nearest(&mut candidates_for(shelf, view, &selector).into_iter());
                found.retain(|workload| selector.selects(workload));
                unless_uncertain(found, selector.has_placeholder(), shelf, view, |workload| {
                    selector.could_select(workload)
                })?
            }
            LookupKind::NearlySelectedBy => {
                nearest(&mut nearly_selected_by(shelf, view, &selector(&operands[0])?).into_iter())
            }
            LookupKind::Selecting => {
                let mut found =
                    nearest(&mut label_keys(object).into_iter().flat_map(|key| shelf.find(view, key)));
                found.retain(|candidate| selector_of(candidate).selects(object));
                self.keep_those_that_mean(&mut found, object);
                found
            }
            _ => {
                let one_of_each = |_: &mut Self| {
                    let mut seen = FxHashSet::default();
                    Ok(list(shelf.find(view, ALL).filter(|found| seen.insert((&found.kind, &found.name)))))
                };
                return self.per_namespace(lookup.slot, std::slice::from_ref(lookup), namespace, one_of_each);
            }
        }))
    }

    /// Computes a value once for all objects that see the same namespace through these lookups.
    pub(super) fn per_namespace(
        &mut self,
        slot: usize,
        lookups: &[Arc<Lookup>],
        namespace: Option<&str>,
        compute: impl FnOnce(&mut Self) -> Outcome<Value<'a>>,
    ) -> Outcome<Value<'a>> {
        let Some(object) = self.subject.object else { return compute(self) };
        let (view, unit) =
            (self.world.index.viewpoint(object, namespace), self.world.index.viewpoint(object, None).unit);
        let mut listing = lookups.iter().filter(|lookup| lookup.how == LookupKind::InNamespace);
        let depends_on_unit = listing.any(|lookup| self.shelves(lookup).own.depends_on_unit(view));
        let key = (slot, view.namespace.map(str::to_owned), depends_on_unit.then_some(unit));
        if let Some(value) = self.lookups.per_namespace.get(&key) {
            return value.clone();
        }
        let value = compute(self);
        self.lookups.per_namespace.insert(key, value.clone());
        value
    }

    fn shelves(&mut self, lookup: &Lookup) -> Rc<Shelves<'a>> {
        let own = || {
            Rc::new(Shelves {
                own: self.world.index.shelf(&lookup.kind, &lookup.filing),
                names: Default::default(),
            })
        };
        self.lookups.shelves.entry(lookup.slot).or_insert_with(own).clone()
    }

    /// An object that lies nearer to another variant of the workload refers to that one.
    fn keep_those_that_mean(&mut self, referrers: &mut Objects<'a>, workload: &'a Arc<Object>) {
        let index = self.world.index;
        referrers.retain(|referrer| {
            let names = self
                .lookups
                .workload_names
                .get_or_insert_with(|| index.shelf(&KindPattern::Workload, &Filing::Name));
            let mut own = vec![workload];
            keep_nearest(&mut own, referrer, index.viewpoint(referrer, None), names);
            !own.is_empty()
        });
    }
}

/// The workload whose `metadata.name` this is.
fn workload_named_by<'a>(value: &Value<'a>) -> Option<&'a Arc<Object>> {
    let Value::Field(object, node) = value else { return None };
    (object.is_workload() && object.node().at(&["metadata", "name"])?.id() == *node).then_some(object)
}

fn list<'a>(objects: impl IntoIterator<Item = &'a Arc<Object>>) -> Value<'a> {
    Value::list(objects.into_iter().map(Value::object))
}

fn selector<'a>(value: &Value<'a>) -> Outcome<Selector<'a>> {
    match value.node() {
        Some(node) if value.is_map() => Ok(Selector::read(node)),
        None if value.is_map() && value.entries()?.is_empty() => Ok(Selector::default()),
        _ => Err(value.is_not("a selector field of an object")),
    }
}

/// The workloads that meet the selector's rarest requirement, or all if the index can answer none.
fn candidates_for<'a>(shelf: &Shelf<'a>, view: Viewpoint<'_>, selector: &Selector<'_>) -> Objects<'a> {
    let count = |labels: &Vec<_>| labels.iter().map(|label| shelf.count(view, *label)).sum::<usize>();
    let labels = selector.required_choices().min_by_key(count).unwrap_or_else(|| vec![ALL]);
    let mut seen = FxHashSet::default();
    let filed = labels.iter().flat_map(|label| shelf.find(view, *label));
    filed.filter(|workload| labels.len() == 1 || seen.insert(Arc::as_ptr(workload))).collect()
}

/// Where a selector of this workload's pods may be filed.
fn label_keys(workload: &Object) -> Vec<(&str, &str)> {
    let labels = workload.pod_labels().flatten().flat_map(Node::children);
    let mut keys: Vec<_> = labels.map(|label| (label.key(), label.scalar())).chain([ALL]).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// Finding nothing proves nothing if a placeholder, in what was sought or in an object, could have matched.
fn unless_uncertain<'a>(
    found: Objects<'a>,
    sought_placeholder: bool,
    shelf: &Shelf<'a>,
    view: Viewpoint<'_>,
    could_match: impl Fn(&Object) -> bool,
) -> Outcome<Objects<'a>> {
    let could_have = || {
        shelf
            .find(view, UNCERTAIN)
            .enumerate()
            .any(|(count, object)| count == MOST_GUESSES || could_match(object))
    };
    if found.is_empty() && (sought_placeholder || could_have()) { Err(Fault::Unknown) } else { Ok(found) }
}

fn unless_value_is_uncertain<'a>(
    found: Objects<'a>,
    shelf: &Shelf<'a>,
    view: Viewpoint<'_>,
    filing: &Filing,
    wanted: &Value<'a>,
) -> Outcome<Objects<'a>> {
    let text = wanted.str()?;
    unless_uncertain(found, wanted.is_placeholder() && *filing == Filing::Name, shelf, view, |object| {
        match filing {
            Filing::Field(path) => {
                path.find(object.node()).into_iter().any(|value| could_become(value, text))
            }
            _ => object.node().at(&["metadata", "name"]).is_some_and(|name| could_become(name, text)),
        }
    })
}

/// With one requirement every workload is a near miss, so only a lone one is worth showing.
fn nearly_selected_by<'a>(
    shelf: &Shelf<'a>,
    view: Viewpoint<'_>,
    selector: &Selector<'_>,
) -> Option<&'a Arc<Object>> {
    let mut keys: Vec<_> = selector.required_labels().collect();
    keys.sort_by_key(|label| shelf.count(view, *label));
    keys.extend((selector.len() > 1 || shelf.count(view, ALL) == 1).then_some(ALL));
    let mut candidates = keys.into_iter().flat_map(|key| shelf.find(view, key)).take(MOST_GUESSES);
    candidates.find(|workload| selector.unmet(workload) == 1)
}
