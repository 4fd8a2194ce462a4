//! The functions that find related objects.

use std::cell::OnceCell;
use std::ffi::OsStr;
use std::rc::Rc;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::{Lookup, LookupKind};
use super::shared_answers::SharedAnswers;
use super::value::{EvalError, EvalResult, LONG_LIST, Value};
use super::variables::Environment;
use crate::document::Node;
use crate::model::{
    ALL, IndexBy, KindIndex, KindPattern, LookupScope, Object, Selector, UNCERTAIN, could_become,
    keep_nearest, selector_of,
};

/// How many objects are tried when the index cannot answer: for a near miss, or for what a placeholder could become.
const MAX_GUESSES: usize = 64;

type Objects<'a> = Vec<&'a Arc<Object>>;
/// A slot, a namespace, and the unit where it matters.
type NamespaceKey<'a> = (usize, Option<String>, Option<&'a OsStr>);

pub(super) struct Lookups<'a> {
    environment: Environment<'a>,
    /// By the slot of a lookup.
    indexes: FxHashMap<usize, Rc<Indexes<'a>>>,
    workload_names: Option<KindIndex<'a>>,
    shared: SharedAnswers<'a>,
    /// Values that are computed once for all the objects that see the same namespace.
    pub by_namespace: FxHashMap<NamespaceKey<'a>, EvalResult<Value<'a>>>,
}

/// The objects of one lookup's kind, by that lookup's key and by name.
struct Indexes<'a> {
    by_key: KindIndex<'a>,
    by_name: OnceCell<KindIndex<'a>>,
}

impl<'a> Lookups<'a> {
    pub fn new(environment: Environment<'a>) -> Self {
        Self {
            environment,
            indexes: FxHashMap::default(),
            workload_names: None,
            shared: SharedAnswers::new(environment.index),
            by_namespace: FxHashMap::default(),
        }
    }

    /// `object` is the one that the rule is evaluated on.
    pub fn find(
        &mut self,
        lookup: &'a Arc<Lookup>,
        operands: &[Value<'a>],
        object: Option<&'a Arc<Object>>,
    ) -> EvalResult<Value<'a>> {
        let environment = self.environment;
        let namespace = operands.get(usize::from(lookup.how == LookupKind::ByValue)).and_then(Value::as_str);
        let scope = namespace.or(object.and_then(|object| object.namespace.as_deref()));
        match lookup.how {
            LookupKind::Everywhere => {
                return Ok(list(
                    environment.index.matching(&lookup.kind).into_iter().map(|(_, object)| object),
                ));
            }
            LookupKind::Listable => {
                return Ok(Value::Bool(environment.coverage.refusals(&lookup.kind, scope).next().is_none()));
            }
            LookupKind::Complete => {
                return Ok(Value::Bool(environment.coverage.proves_absence(
                    &lookup.kind,
                    scope,
                    environment.complete,
                )));
            }
            _ => {}
        }
        let object =
            object.ok_or_else(|| EvalError::failed("there is no object to find related ones for"))?;
        let view = environment.index.lookup_scope(object, namespace);
        let indexes = self.indexes(lookup);
        let (by_key, names) = (&indexes.by_key, || {
            indexes.by_name.get_or_init(|| environment.index.of_kind(&lookup.kind, &IndexBy::Name))
        });
        // Distant variants are dropped first, so that no selector is matched against them.
        let nearest = |mut found: Objects<'a>| {
            if !found.is_empty() {
                keep_nearest(&mut found, object, view, names());
            }
            found
        };
        Ok(list(match lookup.how {
            LookupKind::ByValue => {
                let mut found = nearest(by_key.find_near(view, ("", operands[0].str()?), object));
                if let Some(workload) =
                    workload_named_by(&operands[0]).filter(|_| lookup.index_by != IndexBy::Name)
                {
                    self.keep_referrers_of(&mut found, workload);
                }
                unless_value_is_uncertain(found, by_key, view, &lookup.index_by, &operands[0])?
            }
            LookupKind::SelectedBy => {
                let selector = selector(&operands[0])?;
                let keys = rarest_requirement(by_key, view, &selector);
                let is_large = has_many(by_key, view, &keys);
                let question =
                    is_large.then(|| self.shared.about_selector(lookup, view, &operands[0], object));
                if let Some(answer) = question.as_ref().and_then(|question| self.shared.get(question)) {
                    return Ok(answer);
                }
                let mut candidates: Objects<'a> =
                    keys.iter().flat_map(|key| by_key.find_near(view, *key, object)).collect();
                let mut seen = FxHashSet::default();
                candidates.retain(|workload| keys.len() == 1 || seen.insert(Arc::as_ptr(workload)));
                let question = question.filter(|_| have_no_variants(&candidates, view, names()));
                let mut found = nearest(candidates);
                found.retain(|workload| selector.selects(workload));
                let found = unless_uncertain(found, selector.has_placeholder(), by_key, view, |workload| {
                    selector.could_select(workload)
                })?;
                return Ok(self.shared.insert(question, list(found)));
            }
            LookupKind::NearlySelectedBy => {
                nearest(Vec::from_iter(nearly_selected_by(by_key, view, &selector(&operands[0])?)))
            }
            LookupKind::Selecting => {
                let keys = label_keys(object);
                let is_large = has_many(by_key, view, &keys);
                let question = is_large.then(|| self.shared.about_workload(lookup, view, object)).flatten();
                if let Some(answer) = question.as_ref().and_then(|question| self.shared.get(question)) {
                    return Ok(answer);
                }
                let candidates: Objects<'a> =
                    keys.iter().flat_map(|key| by_key.find_near(view, *key, object)).collect();
                let question = question.filter(|_| have_no_variants(&candidates, view, names()));
                let mut found = nearest(candidates);
                found.retain(|candidate| selector_of(candidate).selects(object));
                self.keep_referrers_of(&mut found, object);
                return Ok(self.shared.insert(question, list(found)));
            }
            _ => {
                let key = self.namespace_key(lookup.slot, std::slice::from_ref(lookup), object, namespace);
                let one_of_each = || {
                    let mut seen = FxHashSet::default();
                    Ok(list(by_key.find(view, ALL).filter(|found| seen.insert((&found.kind, &found.name)))))
                };
                return self.by_namespace.entry(key).or_insert_with(one_of_each).clone();
            }
        }))
    }

    /// The same for all the objects that see the same namespace through these lookups.
    pub fn namespace_key(
        &mut self,
        slot: usize,
        lookups: &[Arc<Lookup>],
        object: &'a Arc<Object>,
        namespace: Option<&str>,
    ) -> NamespaceKey<'a> {
        let index = self.environment.index;
        let (view, unit) = (index.lookup_scope(object, namespace), index.lookup_scope(object, None).unit);
        let mut listing = lookups.iter().filter(|lookup| lookup.how == LookupKind::InNamespace);
        let depends_on_unit = listing.any(|lookup| self.indexes(lookup).by_key.depends_on_unit(view));
        (slot, view.namespace.map(str::to_owned), depends_on_unit.then_some(unit))
    }

    fn indexes(&mut self, lookup: &Lookup) -> Rc<Indexes<'a>> {
        let own = || {
            Rc::new(Indexes {
                by_key: self.environment.index.of_kind(&lookup.kind, &lookup.index_by),
                by_name: Default::default(),
            })
        };
        self.indexes.entry(lookup.slot).or_insert_with(own).clone()
    }

    /// Drops the referrers that lie nearer to another variant of the workload, and so refer to that variant.
    fn keep_referrers_of(&mut self, referrers: &mut Objects<'a>, workload: &'a Arc<Object>) {
        let index = self.environment.index;
        referrers.retain(|referrer| {
            let names = self
                .workload_names
                .get_or_insert_with(|| index.of_kind(&KindPattern::Workload, &IndexBy::Name));
            let mut own = vec![workload];
            keep_nearest(&mut own, referrer, index.lookup_scope(referrer, None), names);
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

fn selector<'a>(value: &Value<'a>) -> EvalResult<Selector<'a>> {
    match value.node() {
        Some(node) if value.is_map() => Ok(Selector::read(node)),
        None if value.is_map() && value.entries()?.is_empty() => Ok(Selector::default()),
        _ => Err(value.type_error("a selector field of an object")),
    }
}

/// The index keys of the workloads that meet the selector's rarest requirement, or of all if the index can answer none.
fn rarest_requirement<'k>(
    by_key: &KindIndex<'_>,
    view: LookupScope<'_>,
    selector: &Selector<'k>,
) -> Vec<(&'k str, &'k str)> {
    let count = |labels: &Vec<_>| labels.iter().map(|label| by_key.count(view, *label)).sum::<usize>();
    selector.required_choices().min_by_key(count).unwrap_or_else(|| vec![ALL])
}

fn has_many(by_key: &KindIndex<'_>, view: LookupScope<'_>, keys: &[(&str, &str)]) -> bool {
    keys.iter().map(|key| by_key.count(view, *key)).sum::<usize>() >= LONG_LIST
}

/// Otherwise the answer depends on where the object that asks lies.
fn have_no_variants(candidates: &Objects<'_>, view: LookupScope<'_>, names: &KindIndex<'_>) -> bool {
    candidates.iter().all(|candidate| names.count(view, ("", &candidate.name)) <= 1)
}

/// The index keys under which a selector of this workload's pods may stand.
fn label_keys(workload: &Object) -> Vec<(&str, &str)> {
    let labels = workload.pod_labels().flatten().flat_map(Node::children);
    let mut keys: Vec<_> = labels.map(|label| (label.key(), label.scalar())).chain([ALL]).collect();
    keys.sort_unstable();
    keys.dedup();
    keys
}

/// An empty result is unknown if a placeholder, in the query or in an object, could have matched.
fn unless_uncertain<'a>(
    found: Objects<'a>,
    sought_placeholder: bool,
    by_key: &KindIndex<'a>,
    view: LookupScope<'_>,
    could_match: impl Fn(&Object) -> bool,
) -> EvalResult<Objects<'a>> {
    let could_have = || {
        by_key
            .find(view, UNCERTAIN)
            .enumerate()
            .any(|(count, object)| count == MAX_GUESSES || could_match(object))
    };
    if found.is_empty() && (sought_placeholder || could_have()) { Err(EvalError::Unknown) } else { Ok(found) }
}

fn unless_value_is_uncertain<'a>(
    found: Objects<'a>,
    by_key: &KindIndex<'a>,
    view: LookupScope<'_>,
    index_by: &IndexBy,
    wanted: &Value<'a>,
) -> EvalResult<Objects<'a>> {
    let text = wanted.str()?;
    unless_uncertain(found, wanted.is_placeholder() && *index_by == IndexBy::Name, by_key, view, |object| {
        match index_by {
            IndexBy::Field(path) => {
                path.find(object.node()).into_iter().any(|value| could_become(value, text))
            }
            _ => object.node().at(&["metadata", "name"]).is_some_and(|name| could_become(name, text)),
        }
    })
}

/// Every workload misses a selector of one requirement by one, so there it counts only if it is the only workload.
fn nearly_selected_by<'a>(
    by_key: &KindIndex<'a>,
    view: LookupScope<'_>,
    selector: &Selector<'_>,
) -> Option<&'a Arc<Object>> {
    let mut keys: Vec<_> = selector.required_labels().collect();
    keys.sort_by_key(|label| by_key.count(view, *label));
    keys.extend((selector.len() > 1 || by_key.count(view, ALL) == 1).then_some(ALL));
    let mut candidates = keys.into_iter().flat_map(|key| by_key.find(view, key)).take(MAX_GUESSES);
    candidates.find(|workload| selector.unmet(workload) == 1)
}
