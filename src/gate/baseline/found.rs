//! A finding in the terms of a baseline's entry.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::entry::{Conditions, Entry, Place};
use super::names::{FileNames, without_hash_suffix};
use super::value;
use crate::digest::short_sha256;
use crate::document::{Kind, Node};
use crate::model::{Object, Origin, Site, Source};
use crate::rule::{Severity, Target};
use crate::scan::{Finding, Identity, in_own_file};

pub(super) struct Found<'a> {
    pub finding: &'a Finding,
    /// What a new entry records.
    pub own: Alias,
    /// What a scan that built less, or built other roots, has recorded of the same finding.
    pub others: Vec<Alias>,
    /// The part of its field that leads to the container, pod spec or object that the rule judged.
    pub target: String,
    pub severity: Severity,
    pub value: BTreeSet<String>,
    pub objects_to: Option<BTreeSet<String>>,
    pub is_from_helm: bool,
    version_1_item: OnceCell<Option<String>>,
}

/// One way to say where a finding is.
pub(super) struct Alias {
    pub place: Place,
    /// Version 1 knew an object by its own name, even a generated one.
    pub version_1_object: Option<String>,
    pub field: String,
}

impl Alias {
    /// A chart's finding goes by its template, wherever its value comes from.
    fn as_built(finding: &Finding, names: &mut FileNames) -> Self {
        let site = finding.site.as_ref();
        let in_files = finding.cause.as_deref().or(site);
        let location = in_files.and_then(|site| site.template().as_ref().unwrap_or(site).location());
        let rendering =
            in_files.map(|site| &site.source).filter(|it| matches!(it.origin, Origin::Rendered(_)));
        let mut alias = Self::new(Identity::as_built(finding));
        alias.place.file = location.map(|location| names.of(&location.file));
        alias.place.via = rendering.map(|source| names.of(&source.path));
        alias.place.context =
            finding.context.as_deref().filter(|_| alias.place.file.is_none()).map(|it| names.of_context(it));
        alias.place.object = match (Identity::of_controller(finding).and_then(|it| it.object), site) {
            (Some(controller), _) => Some(format!("{}/{}", controller.kind, controller.name)),
            // A remark on the text between objects only borrows the nearest one.
            (None, Some(Site { node: Some(_), .. })) => finding.subject().map(|object| object_name(object)),
            (None, _) => None,
        };
        alias
    }

    fn as_written(finding: &Finding, written: &Site, names: &mut FileNames) -> Self {
        let mut alias = Self::new(Identity::as_written(finding, written));
        alias.place.file = Some(names.of(&written.source.path));
        alias.place.object = alias
            .version_1_object
            .clone()
            .filter(|_| finding.site.as_ref().is_some_and(|it| it.node.is_some()));
        alias
    }

    fn new(Identity { object, field, .. }: Identity) -> Self {
        let place =
            Place { namespace: object.as_ref().and_then(|it| it.namespace.clone()), ..Place::default() };
        Self {
            place,
            version_1_object: object.map(|it| without_hash_suffix(format!("{}/{}", it.kind, it.name))),
            field,
        }
    }
}

/// As each root builds it, as its base or its chart's CRD file lies, and as its chart renders on its own.
fn others(finding: &Finding, names: &mut FileNames) -> Vec<Alias> {
    let mut others = Vec::new();
    for (finding, site) in finding.with_repeats().filter_map(|it| Some((it, it.site.as_ref()?))) {
        if site.source.map().is_none() {
            continue;
        }
        others.push(Alias::as_built(finding, names));
        let written = in_own_file(site).into_iter().chain(site.templates()).filter(|it| it.node.is_some());
        others.extend(written.map(|written| Alias::as_written(finding, &written, names)).collect::<Vec<_>>());
        let printed = site.before_kustomize();
        if let Some(chart) =
            printed.source.map().and_then(|map| map.chart()).filter(|chart| **chart != site.source.path)
        {
            let mut alias = Alias::as_built(finding, names);
            alias.place.via = Some(names.of(chart));
            others.push(alias);
        }
    }
    others
}

impl<'a> Found<'a> {
    pub fn new(finding: &'a Finding, names: &mut FileNames) -> Self {
        let site = finding.site.as_ref();
        let is_named = |site: &&Site| site.source.build.as_ref().is_some_and(|build| build.is_named);
        let written = site.filter(|site| !is_named(site)).and_then(in_own_file);
        let own = match written {
            Some(written) => Alias::as_written(finding, &written, names),
            None => Alias::as_built(finding, names),
        };
        let field = own.field.clone();
        let target = target_of(finding);
        Self {
            finding,
            others: others(finding, names),
            own,
            target: target.unwrap_or(field),
            severity: finding.severity,
            value: value::of_field(finding),
            objects_to: value::declared(finding),
            is_from_helm: site.is_some_and(|site| site.template().is_some()),
            version_1_item: OnceCell::new(),
        }
    }

    pub fn rule(&self) -> &str {
        &self.finding.rule.id
    }

    pub fn to_entry(&self, under: Conditions, alone: bool) -> Entry {
        let is_declared = self.objects_to.is_some();
        Entry {
            place: self.own.place.clone(),
            rule: self.rule().to_owned(),
            field: if is_declared { &self.target } else { &self.own.field }.clone(),
            severity: Some(self.severity),
            value: if is_declared { BTreeSet::new() } else { self.value.clone() },
            objects_to: self.objects_to.clone(),
            item: None,
            under,
            alone,
            count: 1,
        }
    }

    /// Whether the rule has no loop that could report one container, pod spec or object for several fields.
    pub fn is_one_per_target(&self) -> bool {
        let program = &self.finding.rule.program;
        let mut conditions = program.arms.iter().map(|arm| &arm.condition).chain([&program.condition]);
        program.target != Target::Source && (program.once || conditions.all(|it| it.each.is_empty()))
    }

    /// The digest that version 1 stored of the nearest list item that has no name.
    pub fn version_1_item(&self) -> Option<&str> {
        let digest = || {
            let site = self.finding.site.as_ref()?;
            let root = site.object.as_ref()?.root;
            let is_unnamed = |node: &Node<'_>| {
                node.parent().is_some_and(|list| list.kind() == Kind::List)
                    && node.str_at(&["name"]).is_none()
            };
            let item = site.node()?.ancestors().take_while(|node| node.id() != root).find(is_unnamed)?;
            Some(short_sha256(&item.to_json().to_string(), 3))
        };
        self.version_1_item.get_or_init(digest).as_deref()
    }
}

/// `Deployment/shop`, without the part of the name that the API server or Kustomize has added.
pub(super) fn object_name(object: &Object) -> String {
    let prefix = object.node().str_at(&["metadata", "generateName"]).filter(|prefix| !prefix.is_empty());
    // A rule that reports the Pods of a controller one by one means each by its name, as in `db-0`.
    let prefix = prefix.filter(|prefix| object.name.starts_with(prefix) && object.controller().is_none());
    without_hash_suffix(format!("{}/{}", object.kind, prefix.unwrap_or(&object.name)))
}

/// None if the finding points outside what its rule judged.
fn target_of(finding: &Finding) -> Option<String> {
    let (site, target) = (finding.site.as_ref()?, finding.rule.program.target);
    let object = site.object.as_ref()?;
    let node = site.node()?.ancestors().find(|node| value::is_target(object, *node, target))?;
    Some(Identity::field_of(finding, object, node))
}

pub(super) fn is_from_helm(source: &Source) -> bool {
    source.map().is_some_and(|map| map.is_helm())
}
