//! Where many selectors match many workloads, equal lookups share one answer.

use std::ffi::OsStr;
use std::sync::Arc;

use rustc_hash::{FxHashMap, FxHashSet};

use super::expr::Lookup;
use super::value::Value;
use crate::document::Node;
use crate::model::{Index, IndexBy, LookupScope, Object, is_controller_label, selector_of};

const MAX_ANSWERS: usize = 256;

#[derive(PartialEq, Eq, Hash)]
pub(super) struct Question {
    slot: usize,
    namespace: Option<String>,
    /// Only where it decides what the namespace holds.
    unit: Option<Box<OsStr>>,
    /// The source of the object that asks, if it was built: it does not see the alternatives of its build.
    build: Option<usize>,
    /// The selector, or the labels that selectors ask for.
    subject: String,
}

pub(super) struct SharedAnswers<'a> {
    index: &'a Index<'a>,
    answers: FxHashMap<Question, Value<'a>>,
    /// By the slot of a lookup: the labels that the selectors of its kind name.
    selected_labels: FxHashMap<usize, FxHashSet<&'a str>>,
    /// How many workloads of the whole input have each name.
    workload_names: Option<FxHashMap<&'a str, usize>>,
}

impl<'a> SharedAnswers<'a> {
    pub fn new(index: &'a Index<'a>) -> Self {
        Self {
            index,
            answers: FxHashMap::default(),
            selected_labels: FxHashMap::default(),
            workload_names: None,
        }
    }

    /// For `selectedBy`.
    pub fn about_selector(
        &self,
        lookup: &Lookup,
        view: LookupScope<'_>,
        selector: &Value<'_>,
        from: &Object,
    ) -> Question {
        let written = selector.node().map(|node| node.to_json().to_string());
        self.question(lookup, view, from, written.unwrap_or_default())
    }

    /// For `selecting`. None if the workload has variants, as each of them has its own answer.
    pub fn about_workload(
        &mut self,
        lookup: &Lookup,
        view: LookupScope<'_>,
        workload: &Object,
    ) -> Option<Question> {
        let objects = self.index.objects;
        let names = self.workload_names.get_or_insert_with(|| count_workload_names(objects));
        if names.get(workload.name.as_str()) > Some(&1) {
            return None;
        }
        let selected = self.selected_labels.entry(lookup.slot).or_insert_with(|| {
            let selectors = objects.iter().filter(|object| lookup.kind.matches(object));
            selectors.flat_map(|object| selector_of(object).labels()).collect()
        });
        let of_pod = |labels: Option<Node<'_>>| {
            let labels =
                labels.into_iter().flat_map(Node::children).filter(|label| selected.contains(label.key()));
            format!("{:?}", labels.map(|label| (label.key(), label.scalar())).collect::<Vec<_>>())
        };
        let mut subject: String = workload.pod_labels().map(of_pod).collect();
        if selected.iter().any(|label| is_controller_label(label)) {
            subject += &format!(
                "{:?}",
                (&workload.api_version, &workload.kind, &workload.name, workload.is_fragment)
            );
        }
        Some(self.question(lookup, view, workload, subject))
    }

    pub fn get(&self, question: &Question) -> Option<Value<'a>> {
        self.answers.get(question).cloned()
    }

    /// Gives the answer back.
    pub fn insert(&mut self, question: Option<Question>, answer: Value<'a>) -> Value<'a> {
        if self.answers.len() >= MAX_ANSWERS {
            self.answers.clear();
        }
        self.answers.extend(question.map(|question| (question, answer.clone())));
        answer
    }

    fn question(&self, lookup: &Lookup, view: LookupScope<'_>, from: &Object, subject: String) -> Question {
        let depends_on_unit = self.index.of_kind(&lookup.kind, &IndexBy::Namespace).depends_on_unit(view);
        let (namespace, unit) =
            (view.namespace.map(str::to_owned), depends_on_unit.then(|| view.unit.into()));
        let build = from.source.build.as_ref().map(|_| Arc::as_ptr(&from.source).addr());
        Question { slot: lookup.slot, namespace, unit, build, subject }
    }
}

fn count_workload_names(objects: &[Arc<Object>]) -> FxHashMap<&str, usize> {
    let mut counts = FxHashMap::default();
    for workload in objects.iter().filter(|object| object.is_workload()) {
        *counts.entry(workload.name.as_str()).or_default() += 1;
    }
    counts
}
