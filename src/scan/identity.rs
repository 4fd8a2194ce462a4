//! What makes two findings the same, wherever their lines are.

use rustc_hash::FxHashMap;

use super::finding::Finding;
use crate::digest::short_sha256;
use crate::document::{Kind, Node, NodeId};
use crate::model::{Object, Site};
use crate::rule::Target;

/// Fingerprints, baselines, `--live` and `fix` all compare findings by this.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Identity {
    pub rule: String,
    /// The file, chart or kustomization from the repository's root, or the name of a stream or a cluster.
    pub source: String,
    pub object: Option<ObjectName>,
    /// As [`field_path`] gives it.
    pub field: String,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct ObjectName {
    pub group: String,
    pub kind: String,
    pub namespace: Option<String>,
    pub name: String,
}

impl Identity {
    /// A finding in a base or a patch is the same through whichever root it comes, and as that file lies.
    pub fn of(finding: &Finding) -> Self {
        let is_named = |site: &&Site| site.source.build.as_ref().is_some_and(|build| build.is_named);
        let written = finding.site.as_ref().filter(|site| !is_named(site)).and_then(in_own_file);
        written.map_or_else(|| Self::as_built(finding), |written| Self::as_written(finding, &written))
    }

    pub fn as_built(finding: &Finding) -> Self {
        Self::at(finding, finding.site.as_ref())
    }

    /// `written` is a place in a file that has a part in the finding.
    pub fn as_written(finding: &Finding, written: &Site) -> Self {
        let own = Self::at(finding, Some(written));
        let Some(built) =
            finding.object().filter(|built| written.object.as_ref().is_none_or(|it| it.kind != built.kind))
        else {
            return own;
        };
        // A JSON patch or a setting of a kustomization is no object, so the base gives the name.
        let base = in_own_file(&Site::of(built, built.root))
            .filter(|it| it.object.as_ref().is_some_and(|it| it.kind == built.kind));
        let built = Self::as_built(finding);
        Self {
            source: own.source,
            object: base.map_or(built.object.clone(), |base| Self::at(finding, Some(&base)).object),
            ..built
        }
    }

    fn at(finding: &Finding, site: Option<&Site>) -> Self {
        let object = finding.owner().or(site.and_then(|site| site.object.as_ref()));
        let path = finding.owner().map(|owner| &owner.source.path).or(site.map(|site| &site.source.path));
        let source = path.map(|path| path.in_repository().map_or_else(|| path.to_string(), str::to_owned));
        let field = site.and_then(|site| Some(Self::field_of(finding, site.object.as_ref()?, site.node()?)));
        Self {
            rule: finding.rule.id.clone(),
            source: source.unwrap_or_default(),
            object: object.map(|object| ObjectName {
                group: object.group().to_owned(),
                kind: object.kind.clone(),
                namespace: object.namespace.clone(),
                name: object.name.clone(),
            }),
            field: field.unwrap_or_default(),
        }
    }

    /// The path to a node of the object. A field of a Pod goes by the path that it would have in the template,
    /// so a finding stays the same when only old Pods still have it.
    pub fn field_of(finding: &Finding, object: &Object, node: Node<'_>) -> String {
        let in_template = || {
            let (owner, spec) = (finding.owner()?, object.pod_spec().filter(|spec| spec.holds(node.id()))?);
            let path =
                format!("{}.{}", field_path(owner.pod_spec()?, owner.root), field_path(node, spec.id()));
            Some(path.trim_end_matches('.').to_owned())
        };
        in_template().unwrap_or_else(|| field_path(node, object.root))
    }

    /// For a finding that a workload has from its controller: the same for all that the controller makes, in any file.
    pub fn of_controller(finding: &Finding) -> Option<Self> {
        let program = &finding.rule.program;
        let is_about_each = program.owned.is_some() || program.target == Target::Source;
        let object = finding.subject().filter(|object| object.is_workload() && !is_about_each)?;
        // A Node owns its static Pods, which have nothing in common.
        let controller = object.controller().filter(|controller| controller.kind != "Node")?;
        let owner = ObjectName {
            kind: controller.kind.to_owned(),
            namespace: object.namespace.clone(),
            name: controller.name.to_owned(),
            ..ObjectName::default()
        };
        Some(Self { source: String::new(), object: Some(owner), ..Self::of(finding) })
    }

    /// For comparing findings across an edit, which may move one to another field of its object.
    pub fn without_field(self) -> Self {
        Self { field: String::new(), ..self }
    }

    /// Code hosts store this, so what goes into it must never change.
    pub(super) fn fingerprint(&self) -> String {
        let object = self.object.as_ref().map_or([""; 4], |object| {
            [&object.group, &object.kind, object.namespace.as_deref().unwrap_or_default(), &object.name]
        });
        digest([self.rule.as_str(), &self.source, &self.field].into_iter().chain(object))
    }
}

/// The base, patch or kustomization that states a built field. None if Helm printed it, or if nothing was built.
pub fn in_own_file(site: &Site) -> Option<Site> {
    site.source.build.as_ref()?;
    Some(site.before_kustomize()).filter(|written| written.source.map().is_none())
}

/// The path from `base` down to `node`, as in `spec.containers[app].args[]`. List items go by their name, so that
/// inserting one changes no other's path.
pub fn field_path(node: Node<'_>, base: NodeId) -> String {
    let steps: Vec<_> = node.ancestors().take_while(|step| step.id() != base).collect();
    let mut path = String::new();
    for step in steps.into_iter().rev() {
        if step.parent().is_some_and(|parent| parent.kind() == Kind::List) {
            path.extend(["[", step.str_at(&["name"]).unwrap_or_default(), "]"]);
        } else {
            path.extend([if path.is_empty() { "" } else { "." }, step.key()]);
        }
    }
    path
}

/// The first of equal fingerprints stays as it is, and each later one is hashed again with its number.
pub(super) fn make_fingerprints_unique(findings: &mut [Finding]) {
    let mut counts: FxHashMap<&str, usize> =
        FxHashMap::with_capacity_and_hasher(findings.len(), Default::default());
    let mut repeats = Vec::new();
    for (position, finding) in findings.iter().enumerate() {
        let count = counts.entry(&finding.fingerprint).and_modify(|count| *count += 1).or_default();
        repeats.extend((*count > 0).then_some((position, *count)));
    }
    for (position, number) in repeats {
        findings[position].fingerprint =
            digest([findings[position].fingerprint.as_str(), &number.to_string()]);
    }
}

fn digest<'p>(parts: impl IntoIterator<Item = &'p str>) -> String {
    let mut text = String::with_capacity(256);
    parts.into_iter().for_each(|part| text.extend([part, "\0"]));
    short_sha256(&text, 16)
}
