//! The objects of a cluster as they will be after an apply, and the way back to what was read.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::merge;
use crate::document::{Node, NodeId, Patch, Provenance};
use crate::model::{Input, MadeFrom, Object, Revision, Site, Template, address, is_built_in_group};
use crate::rule::cel::Variable;
use crate::scan::{Finding, Fix, Related};

/// An object of the files, and the stored one that it replaces.
pub(super) struct Applied<'a> {
    pub manifest: &'a Arc<Object>,
    pub stored: Option<&'a Arc<Object>>,
}

/// Where a predicted object comes from.
struct Original<'a> {
    object: &'a Arc<Object>,
    /// For a manifest, the stored object whose fields were added.
    stored: Option<&'a Arc<Object>>,
    provenance: Vec<Provenance>,
}

#[derive(Default)]
pub(super) struct After<'a> {
    /// The files' objects come first.
    pub objects: Vec<Arc<Object>>,
    pub applied: Vec<Applied<'a>>,
    /// By the address of the predicted object.
    originals: FxHashMap<usize, Original<'a>>,
}

impl<'a> After<'a> {
    pub fn predict(files: &'a Input, cluster: &'a Input) -> Self {
        let stored = cluster.objects.iter().filter(|object| object.holder.is_none());
        let by_name: FxHashMap<_, _> =
            stored.map(|it| ((kind_and_name(it), it.namespace.as_deref()), it)).collect();
        let mut after = Self::default();
        // By the address of each stored object that is replaced: its new template.
        let mut replaced = FxHashMap::<usize, Arc<Template>>::default();
        for manifest in &files.objects {
            let is_patch = manifest.is_built_in_fragment();
            // The scope of a custom resource cannot be told from its manifest.
            let mut namespaces = [manifest.namespace.as_deref(), None].into_iter();
            let stored =
                namespaces.find_map(|namespace| by_name.get(&(kind_and_name(manifest), namespace)).copied());
            let stored = stored.filter(|_| !is_patch && manifest.holder.is_none());
            after.applied.push(Applied { manifest, stored });
            let patch = stored.map(|stored| merge::kept_fields(manifest, stored)).unwrap_or_default();
            let applied = if patch.additions.is_empty() {
                manifest.clone()
            } else {
                after.copy(manifest, stored, &patch, |_| ())
            };
            if let Some(stored) = stored {
                replaced.entry(address(stored)).or_insert_with(|| Template::new(&applied));
            }
            after.objects.push(applied);
        }
        for object in &cluster.objects {
            let holder = object.holder.as_ref().map_or(object, |(holder, _)| holder);
            let successor = |it: &MadeFrom| replaced.get(&address(&it.template.owner));
            match object.made_from.as_ref().and_then(|made_from| Some((made_from, successor(made_from)?))) {
                _ if replaced.contains_key(&address(holder)) => {}
                Some((made_from, template)) if object.kind == "Pod" => {
                    after.roll_out(object, made_from, template)
                }
                Some(_) => {}
                None => after.objects.push(object.clone()),
            }
        }
        after
    }

    /// Only a current Pod tells what will be added to the new template. An older one still shows labels and ports.
    fn roll_out(&mut self, pod: &'a Arc<Object>, made_from: &MadeFrom, template: &Arc<Template>) {
        let MadeFrom { template: old, revision, .. } = made_from;
        if old.has_exact_copy() {
            template.note_exact_copy();
        }
        let is_older = matches!(revision, Revision::Older | Revision::Retired);
        let patch = merge::rolled_out(pod, &old.owner, &template.owner, !is_older || !made_from.differs());
        let predicted = self.copy(pod, None, &patch, |copy| {
            let digest = template.diff.digest(copy.pod_spec());
            if digest == template.digest && !is_older {
                template.note_exact_copy();
            }
            // A new pod spec starts a rollout, which replaces it.
            let revision =
                if is_older && old.digest != template.digest { Revision::Retired } else { *revision };
            copy.made_from = Some(MadeFrom { template: template.clone(), revision, digest });
        });
        self.objects.push(predicted);
    }

    fn copy(
        &mut self,
        object: &'a Arc<Object>,
        stored: Option<&'a Arc<Object>>,
        patch: &Patch<'_>,
        finish: impl FnOnce(&mut Object),
    ) -> Arc<Object> {
        let (mut copy, provenance) = object.copy_with(patch);
        finish(&mut copy);
        let copy = Arc::new(copy);
        self.originals.insert(address(&copy), Original { object, stored, provenance });
        copy
    }

    /// Moves a finding's places to the objects as they were read. False if the finding is to be dropped.
    pub fn restore(&self, finding: &mut Finding) -> bool {
        if let Some(original) =
            finding.judged.as_ref().and_then(|object| self.originals.get(&address(object)))
        {
            finding.judged = Some(original.object.clone());
        }
        for related in &mut finding.related {
            if let Some(stored) = self.restore_site(&mut related.site) {
                related.site = stored;
            }
        }
        if let Some(Fix::Edit(edit)) = &mut finding.fix
            && self.restore_site(&mut edit.site).is_some()
        {
            finding.fix = None;
        }
        let Some(stored) = finding.site.as_mut().and_then(|site| self.restore_site(site)) else {
            return true;
        };
        let message = finding.label.take().unwrap_or_else(|| "here".to_owned());
        finding.label = Some("the apply keeps what the cluster has set here".to_owned());
        finding.related.insert(0, Related { message, site: stored });
        // Such a rule objects to what a manifest says, and this one does not say it.
        !finding.rule.program.firing.variable(Variable::Stored)
    }

    /// If the field is one that the stored object keeps, returns its place there.
    fn restore_site(&self, site: &mut Site) -> Option<Site> {
        let Original { object, stored, provenance } = self.originals.get(&address(site.object.as_ref()?))?;
        let Provenance { original, added } = provenance[site.node? as usize];
        (site.object, site.node) = (Some(Arc::clone(object)), Some(original));
        site.span = site.span.filter(|_| added.is_none());
        Some(Site::of((*stored)?, added?))
    }
}

impl Applied<'_> {
    /// The manifest's values that the stored object does not have; none for a new object.
    pub fn changed_fields(&self) -> Vec<NodeId> {
        let mut changed = Vec::new();
        let content =
            self.manifest.node().children().filter(|it| !matches!(it.key(), "apiVersion" | "metadata"));
        if let Some(stored) = self.stored {
            content.for_each(|field| find_changed(field, stored.node().get(field.key()), &mut changed));
        }
        changed
    }
}

fn find_changed(own: Node<'_>, stored: Option<Node<'_>>, changed: &mut Vec<NodeId>) {
    match stored.filter(|stored| stored.kind() == own.kind() && stored.scalar() == own.scalar()) {
        None => changed.push(own.id()),
        Some(stored) => {
            let mut items = stored.children();
            for child in own.children() {
                let counterpart = if child.key().is_empty() { items.next() } else { stored.get(child.key()) };
                find_changed(child, counterpart, changed);
            }
        }
    }
}

/// Some of Kubernetes' own kinds have moved between its groups.
fn kind_and_name(object: &Object) -> (&str, &str, &str) {
    (if is_built_in_group(object.group()) { "" } else { object.group() }, &object.kind, &object.name)
}
