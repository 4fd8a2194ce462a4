//! A finding in the terms of a baseline's entry.

use std::cell::OnceCell;
use std::collections::BTreeSet;

use super::entry::{Conditions, Entry, Place};
use super::names::{FileNames, without_hash_suffix};
use super::value;
use crate::document::{Kind, Node};
use crate::model::{Object, Origin, Site, Source};
use crate::rule::{Severity, Target};
use crate::scan::{Finding, Identity, field_path};

pub(super) struct Found<'a> {
    pub finding: &'a Finding,
    pub place: Place,
    /// Version 1 knew an object by its own name, even a generated one.
    pub version_1_object: Option<String>,
    pub field: String,
    /// The part of `field` that leads to the container, pod spec or object that the rule judged.
    pub target: String,
    pub severity: Severity,
    pub value: BTreeSet<String>,
    pub objects_to: Option<BTreeSet<String>>,
    pub is_from_helm: bool,
    version_1_item: OnceCell<Option<String>>,
}

impl<'a> Found<'a> {
    pub fn new(finding: &'a Finding, names: &mut FileNames) -> Self {
        let site = finding.site.as_ref();
        let file = site.and_then(Site::location).map(|location| names.of(&location.file));
        let rendering = site.map(|site| &site.source).filter(|it| matches!(it.origin, Origin::Rendered(_)));
        let Identity { object: own, field, .. } = Identity::of(finding);
        let object = match (Identity::of_controller(finding).and_then(|it| it.object), site) {
            (Some(controller), _) => Some(format!("{}/{}", controller.kind, controller.name)),
            // A remark on the text between objects only borrows the nearest one.
            (None, Some(Site { object: Some(object), node: Some(_), .. })) => Some(object_name(object)),
            (None, _) => None,
        };
        let target = site.and_then(|site| target_of(site, finding.rule.program.target));
        Self {
            finding,
            place: Place {
                context: finding.context.as_deref().filter(|_| file.is_none()).map(str::to_owned),
                file,
                via: rendering.map(|source| names.of(&source.path)),
                namespace: own.as_ref().and_then(|own| own.namespace.clone()),
                object,
            },
            version_1_object: own.map(|own| without_hash_suffix(format!("{}/{}", own.kind, own.name))),
            target: target.unwrap_or_else(|| field.clone()),
            field,
            severity: finding.severity,
            value: value::of_field(finding),
            objects_to: value::declared(finding),
            is_from_helm: rendering.is_some_and(|source| is_from_helm(source)),
            version_1_item: OnceCell::new(),
        }
    }

    pub fn rule(&self) -> &str {
        &self.finding.rule.id
    }

    pub fn to_entry(&self, under: Conditions, alone: bool) -> Entry {
        let is_declared = self.objects_to.is_some();
        Entry {
            place: self.place.clone(),
            rule: self.rule().to_owned(),
            field: if is_declared { &self.target } else { &self.field }.clone(),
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
            Some(value::digest(&item.to_json().to_string(), 3))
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
fn target_of(site: &Site, target: Target) -> Option<String> {
    let object = site.object.as_ref()?;
    let node = site.node()?.ancestors().find(|node| value::is_target(object, *node, target))?;
    Some(field_path(node, object.root))
}

pub(super) fn is_from_helm(source: &Source) -> bool {
    matches!(&source.origin, Origin::Rendered(map) if map.is_helm())
}
