//! The input with the config's `podDefaults`, and the way back from its findings to what the user wrote.
//!
//! Rules see copies of the workloads that have the defaults. No copy leaves the scan: exceptions, baselines, reports and
//! `fix` get only places in the original objects.

use std::sync::Arc;

use indexmap::IndexMap;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

use super::finding::{Action, Edit, Finding, Fix, Objection, Related};
use crate::document::{Kind, Node, NodeId, Provenance};
use crate::model::{Object, PodDefaults, Site, address};

pub(super) struct Defaulted<'a> {
    defaults: &'a PodDefaults,
    /// Every object of the input, or its copy.
    pub objects: Vec<Arc<Object>>,
    /// By the address of the copy.
    originals: FxHashMap<usize, (&'a Arc<Object>, Vec<Provenance>)>,
}

impl<'a> Defaulted<'a> {
    pub fn new(defaults: &'a PodDefaults, written: &'a [Arc<Object>]) -> Self {
        let copies: Vec<_> = written.par_iter().map(|object| defaults.apply(object)).collect();
        let mut originals = FxHashMap::default();
        let objects = written.iter().zip(copies).map(|(original, copy)| {
            let Some((copy, provenance)) = copy else { return original.clone() };
            let copy = Arc::new(copy);
            originals.insert(address(&copy), (original, provenance));
            copy
        });
        Self { defaults, objects: objects.collect(), originals }
    }

    pub fn original(&self, object: &'a Arc<Object>) -> &'a Arc<Object> {
        self.originals.get(&address(object)).map_or(object, |(original, _)| original)
    }

    fn trace(&self, object: &Arc<Object>, node: NodeId) -> Option<(&'a Arc<Object>, Provenance)> {
        self.originals.get(&address(object)).map(|(original, nodes)| (*original, nodes[node as usize]))
    }

    /// Moves a site to the original object. If it was in the defaults, returns that node of theirs.
    pub fn restore_site(&self, site: &mut Site) -> Option<NodeId> {
        let (original, provenance) = self.trace(site.object.as_ref()?, site.node?)?;
        (site.object, site.node) = (Some(original.clone()), Some(provenance.original));
        site.span = site.span.filter(|_| provenance.added.is_none());
        provenance.added
    }

    /// Moves every place of the findings to what the user wrote. `as_written` is what the same rules say without the
    /// defaults. A finding that is not among those is caused by the defaults, and says so.
    pub fn restore(&self, findings: &mut [Finding], as_written: &[Finding]) {
        let defaults: Vec<_> = findings.iter_mut().map(|finding| self.restore_places(finding)).collect();
        let mut unmatched: IndexMap<_, _> = as_written.iter().rev().map(|it| (key(it), it)).collect();
        let matched: Vec<_> = findings.iter().map(|finding| unmatched.swap_remove(&key(finding))).collect();
        for ((finding, default), same) in findings.iter_mut().zip(defaults).zip(matched) {
            // Of several places in `at`, a default may have brought an earlier one into being.
            let same = same.or_else(|| {
                let says_the_same =
                    |it: &&Finding| it.rule.id == finding.rule.id && it.message == finding.message;
                let position = default.and_then(|_| unmatched.values().rposition(says_the_same))?;
                unmatched.shift_remove_index(position).map(|(_, same)| same)
            });
            match same {
                // Its fingerprint and its entry in a baseline must be the same with the defaults as without.
                Some(same) => {
                    finding.site.clone_from(&same.site);
                    (finding.value, finding.objects_to) = (same.value.clone(), same.objects_to.clone());
                }
                None => self.blame_defaults(finding, default),
            }
        }
    }

    /// Returns the node of the defaults that the finding pointed at, if it did.
    fn restore_places(&self, finding: &mut Finding) -> Option<NodeId> {
        for related in &mut finding.related {
            if let Some(node) = self.restore_site(&mut related.site) {
                related.site = self.defaults.site(node);
            }
        }
        if let Some(Fix::Edit(edit)) = &mut finding.fix
            && !self.restore_edit(edit)
        {
            let config = &self.defaults.source.path;
            finding.fix =
                Some(Fix::Refused(format!("the edit would change what podDefaults in {config} sets")));
        }
        finding.site.as_mut().and_then(|site| self.restore_site(site))
    }

    fn blame_defaults(&self, finding: &mut Finding, default: Option<NodeId>) {
        let objections = finding.value.iter_mut().chain(finding.objects_to.iter_mut().flatten());
        objections.for_each(|objection| self.restore_objection(objection));
        finding.message += &format!("; this comes from podDefaults in {}", self.defaults.source.path);
        if let Some(node) = default {
            let label = finding.label.replace("podDefaults adds to this".to_owned());
            let message = label.unwrap_or_else(|| "set here".to_owned());
            finding.related.insert(0, Related { message, site: self.defaults.site(node) });
        } else if !finding.related.iter().any(|it| Arc::ptr_eq(&it.site.source, &self.defaults.source)) {
            let message = "set on every pod".to_owned();
            finding.related.push(Related { message, site: self.defaults.site(0) });
        }
    }

    fn restore_objection(&self, objection: &mut Objection) {
        let Objection::Field(object, node) = objection else { return };
        let Some((original, provenance)) = self.trace(object, *node) else { return };
        let field = object.tree.node(*node);
        *objection = match provenance.added {
            None => Objection::Field(original.clone(), provenance.original),
            Some(_) if field.is_scalar() => Objection::Computed(object.mask().scalar(field).into_owned()),
            Some(_) => Objection::Computed(object.mask().computed(&field.to_json().to_string()).into_owned()),
        };
    }

    /// False if the edit would change a default, or copy one into the file.
    fn restore_edit(&self, edit: &mut Edit) -> bool {
        let Some((object, node)) = edit.site.object.clone().zip(edit.site.node) else { return true };
        let is_added =
            |node: &Node<'_>| self.trace(&object, node.id()).is_some_and(|(_, it)| it.added.is_some());
        let node = object.tree.node(node);
        let added: Vec<Node<'_>> = node.ancestors().take_while(is_added).collect();
        let is_allowed = match (&edit.action, edit.missing.is_empty()) {
            (Action::Set(_), true) => !node.written_descendants().any(|node| is_added(&node)),
            // A list that the pod states would hide the default items, unless they merge by name.
            (Action::Append(_), true) if is_added(&node) => {
                node.children().all(|item| item.get("name").is_some())
            }
            (Action::Set(_) | Action::Append(_), _) => true,
            _ => added.is_empty(),
        };
        let is_in_item = added.iter().any(|node| node.parent().is_some_and(|it| it.kind() == Kind::List));
        edit.missing.splice(0..0, added.iter().rev().map(|node| node.key().to_owned()));
        self.restore_site(&mut edit.site);
        is_allowed && !is_in_item
    }
}

/// Tells findings apart within one object.
fn key(finding: &Finding) -> impl Eq + std::hash::Hash + use<> {
    let place = finding.site.as_ref().map(|site| (site.node, site.span.map(|span| span.start)));
    (place, finding.rule.id.clone(), finding.message.clone())
}
