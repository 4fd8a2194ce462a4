//! Finds the pod template that a ReplicaSet, Job or Pod was made from, and tells which revision of it.
//!
//! Objects come one at a time, owners first, so that a live scan can drop most of them as they arrive.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::index::selector_of;
use super::kinds::is_built_in_group;
use super::object::{MadeFrom, Object, Revision, Template};
use super::pod_spec_diff::PodSpecDiff;
use super::state::{condition, is_finished};
use crate::document::Node;

/// 0 for a kind that is never taken for a copy of a template. The other kinds have owners of a lower depth.
pub fn ownership_depth(group: &str, kind: &str) -> u8 {
    match (group, kind) {
        ("apps" | "extensions", "ReplicaSet") | ("batch", "Job") => 1,
        ("", "Pod") => 2,
        _ => 0,
    }
}

/// A ReplicaSet that its controller keeps only for a rollback.
pub fn is_old_replica_set(object: &Object) -> bool {
    object.kind == "ReplicaSet"
        && object.node().at(&["spec", "replicas"]).and_then(Node::as_int) == Some(0)
        && object.controller().is_some()
}

/// What the children of one object are made from.
#[derive(Clone, Debug)]
enum Link {
    /// Its own template.
    Own(Arc<Template>),
    /// It is itself a copy of this.
    Copy(MadeFrom),
}

#[derive(Debug, Default)]
pub struct Lineage {
    /// Two dumps may hold the same object, so each link has the address of its source.
    by_uid: FxHashMap<Box<str>, Vec<(usize, Link)>>,
    /// Every owner that has a template, and the copies that have no uid.
    by_name: FxHashMap<Box<str>, Vec<(Arc<Object>, Link)>>,
}

impl Lineage {
    /// Lets later objects find this one as their owner.
    pub fn add(&mut self, object: &Arc<Object>, made_from: Option<&MadeFrom>) {
        let link = match made_from {
            _ if object.kind == "Pod" => return,
            Some(made_from) => Link::Copy(made_from.clone()),
            None if object.pods.len() == 1 && !object.is_fragment => Link::Own(Template::new(object)),
            None => return,
        };
        if made_from.is_none() || object.uid().is_none() {
            self.by_name.entry(object.name.as_str().into()).or_default().push((object.clone(), link.clone()));
        }
        self.link_uid(object, link);
    }

    /// Takes the children of `object` for children of its equal sibling.
    pub fn add_as(&mut self, object: &Object, sibling: &Object) {
        if let Some(link) = sibling.uid().and_then(|uid| self.link_by_uid(uid, sibling)) {
            self.link_uid(object, link.clone());
        }
    }

    /// None for an object that is judged on its own. Notes on the template if this is an exact copy of it.
    pub fn made_from(&self, child: &Object) -> Option<MadeFrom> {
        let depth = ownership_depth(child.group(), &child.kind);
        let (controller, spec) = (child.controller().filter(|_| depth > 0)?, child.pod_spec()?);
        let is_pod = child.kind == "Pod";
        let link = self.link_by_uid(controller.uid, child).or_else(|| self.link_by_name(child));
        let (template, revision) = match link {
            Some(Link::Copy(copy)) if is_pod => (&copy.template, Some(copy.revision)),
            Some(Link::Own(template)) if makes(&template.owner, child) => {
                (template, is_pod.then(|| revision_by_label(child, &template.owner)))
            }
            Some(_) => return None,
            None => self.behind_unread_controller(child).filter(|_| is_pod)?,
        };
        let digest = template.diff.digest(Some(spec));
        let revision = match revision {
            _ if is_old_replica_set(child) || is_old_replica_set(&template.owner) => Revision::Retired,
            Some(Revision::Retired) => Revision::Retired,
            // A manifest may have changed since it was applied.
            _ if template.owner.uid().is_none() => Revision::Unknown,
            Some(revision) => revision,
            None if digest == template.digest => Revision::Current,
            None => Revision::Older,
        };
        let has_ended = || is_finished(child) || child.is_being_deleted();
        let revision =
            if revision != Revision::Current && has_ended() { Revision::Retired } else { revision };
        if is_pod && digest == template.digest && revision != Revision::Retired {
            template.note_exact_copy();
        }
        Some(MadeFrom { template: template.clone(), revision, digest })
    }

    fn link_uid(&mut self, object: &Object, link: Link) {
        if let Some(uid) = object.uid() {
            let links = self.by_uid.entry(uid.into()).or_insert_with(|| Vec::with_capacity(1));
            links.push((Arc::as_ptr(&object.source).addr(), link));
        }
    }

    fn link_by_uid(&self, uid: &str, from: &Object) -> Option<&Link> {
        let links = self.by_uid.get(uid)?;
        let in_same_source = links.iter().rfind(|(source, _)| *source == Arc::as_ptr(&from.source).addr());
        in_same_source.or(links.first()).map(|(_, link)| link)
    }

    /// A manifest has no uid.
    fn link_by_name(&self, child: &Object) -> Option<&Link> {
        let controller = child.controller()?;
        let mut namesakes = self.named(controller.name, child);
        namesakes
            .find(|(owner, _)| owner.uid().is_none() && owner.kind == controller.kind)
            .map(|(_, link)| link)
    }

    fn named(&self, name: &str, child: &Object) -> impl Iterator<Item = &(Arc<Object>, Link)> {
        self.by_name.get(name).into_iter().flatten().filter(|(owner, _)| owner.is_beside(child))
    }

    /// Where ReplicaSets or Jobs were not read, their names still lead to the Deployment or CronJob.
    fn behind_unread_controller(&self, pod: &Object) -> Option<(&Arc<Template>, Option<Revision>)> {
        let controller = pod.controller()?;
        let (name, suffix) = controller.name.rsplit_once('-')?;
        let is_its_owner = |owner: &Object| match (owner.kind.as_str(), controller.kind) {
            ("Deployment" | "Rollout", "ReplicaSet") => selector_of(owner).selects(pod),
            ("CronJob", "Job") => suffix.parse::<u64>().is_ok(),
            _ => false,
        };
        match self.named(name, pod).find(|(owner, _)| is_its_owner(owner))? {
            (owner, Link::Own(template)) if controller.kind == "ReplicaSet" => {
                Some((template, Some(revision_by_label(pod, owner))))
            }
            (_, Link::Own(template)) => Some((template, Some(Revision::Unknown))),
            (_, Link::Copy(_)) => None,
        }
    }
}

impl Template {
    pub fn new(owner: &Arc<Object>) -> Arc<Self> {
        let diff = PodSpecDiff::of(&owner.kind, owner.node());
        let digest = diff.digest(owner.pod_spec());
        Arc::new(Self { owner: owner.clone(), diff, digest, has_exact_copy: false.into() })
    }
}

/// Whether the owner makes such children from its template. An operator's Deployment owns what the operator makes.
fn makes(owner: &Object, child: &Object) -> bool {
    match (owner.kind.as_str(), child.kind.as_str()) {
        _ if !is_built_in_group(owner.group()) => {
            container_names(owner).any(|name| container_names(child).any(|other| other == name))
        }
        ("Deployment", "ReplicaSet") | ("CronJob", "Job") => true,
        ("ReplicaSet" | "StatefulSet" | "DaemonSet" | "Job" | "ReplicationController", "Pod") => true,
        _ => false,
    }
}

fn container_names(workload: &Object) -> impl Iterator<Item = &str> {
    let lists = workload.pods.iter().filter_map(|pod| workload.tree.node(pod.spec).get("containers"));
    lists.flat_map(Node::children).filter_map(|container| container.str_at(&["name"]))
}

/// Compares the Pod's revision label with what its owner records. A Pod that has none counts as current.
fn revision_by_label(pod: &Object, owner: &Object) -> Revision {
    let label = |key: &str| pod.node().str_at(&["metadata", "labels", key]);
    let number = |keys: &[&str]| owner.node().at(keys).and_then(Node::as_int);
    let is_stale = number(&["status", "observedGeneration"])
        .is_some_and(|observed| Some(observed) < number(&["metadata", "generation"]));
    let status = |key: &str| owner.node().str_at(&["status", key]).filter(|_| !is_stale);
    let (own, current) = match owner.kind.as_str() {
        "ReplicaSet" | "Job" | "ReplicationController" => (None, None),
        "Deployment" => (label("pod-template-hash"), newest_template_hash(owner).filter(|_| !is_stale)),
        "Rollout" => (label("rollouts-pod-template-hash"), status("currentPodHash")),
        "DaemonSet" if label("pod-template-generation").is_some() => {
            let recorded = ["metadata", "annotations", "deprecated.daemonset.template.generation"];
            (label("pod-template-generation"), owner.node().str_at(&recorded))
        }
        _ => (label("controller-revision-hash"), status("updateRevision")),
    };
    match (own, current) {
        (None, _) => Revision::Current,
        (Some(_), None) => Revision::Unknown,
        // The recorded revision may start with the owner's name.
        (Some(own), Some(current)) if current == own || current.ends_with(&format!("-{own}")) => {
            Revision::Current
        }
        _ => Revision::Older,
    }
}

/// From `ReplicaSet "web-5d9c" has successfully progressed.`
fn newest_template_hash(deployment: &Object) -> Option<&str> {
    let message = condition(deployment, "Progressing")?.str_at(&["message"])?;
    Some(message.split('"').nth(1)?.rsplit_once('-')?.1)
}
