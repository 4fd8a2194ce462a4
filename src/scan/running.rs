//! Judges what runs, where that is not what the owner's template says.
//!
//! For each distinct pod spec among a workload's Pods, the rules also see the workload with that spec in its template.
//! They thus see the same kind, name and replicas, and any difference in their findings comes from the pod spec. What
//! only the Pods have is reported on one of them. What no current Pod has was cured by admission, and is dropped.

use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::{FxHashMap, FxHashSet};

use super::finding::Finding;
use super::identity::Identity;
use super::judge::Failure;
use super::pitfall::Pitfall;
use crate::document::{Node, NodeId, Patch, Provenance};
use crate::model::{MadeFrom, Members, Object, Owners, Revision, Site, Template, address};
use crate::rule::Severity;

pub(super) struct Running<'a> {
    /// By the address of the owner.
    workloads: IndexMap<usize, (&'a Template, Vec<Variant<'a>>)>,
}

/// One pod spec that differs from the template.
struct Variant<'a> {
    /// The first Pod that has it, or a ReplicaSet or Job that has no Pod yet.
    child: &'a Arc<Object>,
    made_from: &'a MadeFrom,
    /// The owner, with that pod spec.
    object: Arc<Object>,
    provenance: Vec<Provenance>,
}

impl<'a> Running<'a> {
    pub fn new(owners: &'a Owners<'a>) -> Self {
        let copies: Vec<_> =
            owners.copies().filter(|(_, it)| it.differs() && it.template.owner.is_reported).collect();
        let pods = copies.iter().filter(|(child, _)| child.kind == "Pod");
        let with_pods: FxHashSet<&str> = pods.filter_map(|(pod, _)| Some(pod.controller()?.uid)).collect();
        let (mut workloads, mut seen) = (IndexMap::<_, (_, Vec<_>)>::new(), FxHashSet::default());
        for &(child, made_from) in &copies {
            let (template, owner) = (&*made_from.template, address(&made_from.template.owner));
            if !child.uid().is_some_and(|uid| with_pods.contains(uid))
                && seen.insert((owner, made_from.revision, made_from.digest))
            {
                workloads
                    .entry(owner)
                    .or_insert((template, Vec::new()))
                    .1
                    .extend(Variant::new(child, made_from));
            }
        }
        Self { workloads }
    }

    /// To be judged like the others, but not to be found by lookups.
    pub fn objects(&self) -> impl Iterator<Item = &Arc<Object>> {
        self.variants().map(|variant| &variant.object)
    }

    /// Leaves one finding for each pitfall of a workload, and none that refers to [`Self::objects`].
    pub fn merge_results(&self, findings: &mut Vec<Finding>, failures: &mut [Failure]) {
        if self.workloads.is_empty() {
            return;
        }
        let mut positions = FxHashMap::<usize, Vec<usize>>::default();
        for (position, finding) in findings.iter().enumerate() {
            positions.entry(finding.judged.as_ref().map_or(0, address)).or_default().push(position);
        }
        let mut is_kept = vec![true; findings.len()];
        for (template, variants) in self.workloads.values() {
            let on = |object| positions.get(&address(object)).map_or(&[][..], Vec::as_slice);
            let cured = cured(template, variants, findings, on);
            cured.iter().for_each(|&position| is_kept[position] = false);

            let mut reported = Reported::default();
            let remaining = on(&template.owner).iter().filter(|position| is_kept[**position]);
            remaining.for_each(|&position| reported.add(&findings[position]));
            let cured: FxHashSet<_> =
                cured.iter().map(|&position| Pitfall::of(&findings[position])).collect();
            for variant in variants {
                for &position in on(&variant.object) {
                    let finding = &findings[position];
                    // Admission will cure it in the Pods that an older ReplicaSet makes, too.
                    let will_be_cured = variant.child.kind != "Pod" && cured.contains(&Pitfall::of(finding));
                    is_kept[position] = is_about_templates(finding)
                        && !will_be_cured
                        && !reported.covers(finding, variant.made_from.revision);
                }
                for &position in on(&variant.object).iter().filter(|position| is_kept[**position]) {
                    reported.add(&findings[position]);
                    variant.move_to_child(&mut findings[position]);
                }
            }
        }
        let mut is_kept = is_kept.into_iter();
        findings.retain(|_| is_kept.next() == Some(true));
        for site in failures.iter_mut().filter_map(|failure| failure.site.as_mut()) {
            self.variants().for_each(|variant| variant.move_site(site));
        }
    }

    fn variants(&self) -> impl Iterator<Item = &Variant<'a>> {
        self.workloads.values().flat_map(|(_, variants)| variants)
    }
}

/// The template's findings that none of the Pods made from this very template has, if there are such Pods.
fn cured<'v>(
    template: &'v Template,
    variants: &'v [Variant<'_>],
    findings: &[Finding],
    on: impl Fn(&'v Arc<Object>) -> &'v [usize],
) -> Vec<usize> {
    let is_current_pod =
        |it: &&Variant<'_>| it.made_from.revision == Revision::Current && it.child.kind == "Pod";
    let mut current = variants.iter().filter(is_current_pod).peekable();
    if template.has_exact_copy() || current.peek().is_none() {
        return Vec::new();
    }
    let pitfall = |position: &usize| Pitfall::of(&findings[*position]).with_any_value();
    let in_pods: FxHashSet<_> = current.flat_map(|variant| on(&variant.object)).map(pitfall).collect();
    let own = on(&template.owner).iter().filter(|position| is_about_templates(&findings[**position]));
    own.filter(|position| !in_pods.contains(&pitfall(position))).copied().collect()
}

/// A rule with `owned` judges the Pods themselves.
fn is_about_templates(finding: &Finding) -> bool {
    finding.rule.program.owned.is_none()
}

/// The pitfalls that one workload is reported for, each with its highest severity.
#[derive(Default)]
struct Reported(FxHashMap<Pitfall, Severity>, FxHashMap<Pitfall, Severity>);

impl Reported {
    fn add(&mut self, finding: &Finding) {
        let (Self(exact, with_any_value), pitfall) = (self, Pitfall::of(finding));
        for (known, pitfall) in [(exact, pitfall.clone()), (with_any_value, pitfall.with_any_value())] {
            let highest = known.entry(pitfall).or_insert(finding.severity);
            *highest = finding.severity.max(*highest);
        }
    }

    fn covers(&self, finding: &Finding, revision: Revision) -> bool {
        let (Self(exact, with_any_value), pitfall) = (self, Pitfall::of(finding));
        let known = match revision {
            Revision::Older => exact.get(&pitfall),
            _ => with_any_value.get(&pitfall.with_any_value()),
        };
        known.is_some_and(|severity| *severity >= finding.severity)
    }
}

impl<'a> Variant<'a> {
    fn new(child: &'a Arc<Object>, made_from: &'a MadeFrom) -> Option<Self> {
        let Template { owner, diff, .. } = &*made_from.template;
        let mut patch = Patch::default();
        diff.carry_over((owner.pod_spec(), child.pod_spec()), owner.pod_spec()?, &mut patch);
        let (object, provenance) = owner.copy_with(&patch);
        Some(Self { child, made_from, object: Arc::new(object), provenance })
    }

    fn move_to_child(&self, finding: &mut Finding) {
        let owner = &self.made_from.template.owner;
        let related = finding.related.iter_mut().map(|related| &mut related.site);
        finding.site.iter_mut().chain(related).for_each(|site| self.move_site(site));
        let (kind, name) = (&owner.kind, &owner.name);
        finding.message += &match self.made_from.revision {
            Revision::Older => format!("; an older revision of {kind} {name} still runs with this"),
            _ => format!("; the Pods of {kind} {name} have this, though its template does not"),
        };
        (finding.judged, finding.is_only_in_pods, finding.fix) = (Some(owner.clone()), true, None);
        finding.fingerprint = Identity::of(finding).fingerprint();
    }

    /// A place in the pod spec goes to the child, and any other to the owner.
    fn move_site(&self, site: &mut Site) {
        let Some(node) =
            site.node.filter(|_| site.object.as_ref().is_some_and(|it| Arc::ptr_eq(it, &self.object)))
        else {
            return;
        };
        let Provenance { original, added } = self.provenance[node as usize];
        *site = match added.or_else(|| self.counterpart(self.object.tree.node(node))) {
            Some(in_child) => Site::of(self.child, in_child),
            None => Site::of(&self.made_from.template.owner, original),
        };
    }

    /// The child's node at the same path, or the nearest above it.
    fn counterpart(&self, node: Node<'_>) -> Option<NodeId> {
        let spec = self.object.pod_spec().filter(|spec| spec.holds(node.id()))?;
        let steps: Vec<_> = node.ancestors().take_while(|step| step.id() != spec.id()).collect();
        let mut reached = self.child.pod_spec()?;
        for step in steps.into_iter().rev() {
            let by_position = || {
                let position = step.parent()?.children().position(|item| item.id() == step.id())?;
                reached.children().nth(position).filter(|_| step.key().is_empty())
            };
            let Some(next) = Members::of(Some(reached)).get(step).or_else(by_position) else { break };
            reached = next;
        }
        Some(reached.id())
    }
}
