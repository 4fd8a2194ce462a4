//! The versions at which a rule's answer may change.

use std::collections::BTreeSet;

use rustc_hash::FxHashSet;
use serde_json::Value as Json;

use super::parts::Program;
use crate::model::Version;
use crate::rule::cel::{Constant, Expr, Variable};

impl Program {
    /// Whether the rule's conditions tell the patch releases of the cluster's version apart.
    pub fn needs_a_patch_version(&self) -> bool {
        self.may_name_a_patch
            && self.firing.variable(Variable::KubeVersion)
            && self.version_bounds().iter().any(|version| version.patch > Some(0))
    }

    /// The Kubernetes versions that the rule's conditions name, also through terms and `data`.
    pub fn version_bounds(&self) -> BTreeSet<Version> {
        let conditions = self.arms.iter().map(|arm| &arm.condition).chain([&self.condition]);
        let mut pending: Vec<&Expr> = conditions
            .flat_map(|it| {
                it.each.iter().map(|each| &each.range).chain(it.when.iter().map(|when| &when.expr))
            })
            .collect();
        let (mut found, mut visited) = (BTreeSet::new(), FxHashSet::default());
        while let Some(expr) = pending.pop() {
            match expr {
                Expr::Constant(Constant::String(text)) => found.extend(version_in(text)),
                Expr::Constant(Constant::Collection(json)) => add_versions(json, &mut found),
                Expr::Term(term) | Expr::Apply(term, _) if visited.insert(term.slot) => {
                    pending.push(&term.body.expr)
                }
                _ => {}
            }
            pending.extend(expr.operands());
        }
        found
    }
}

fn version_in(text: &str) -> Option<Version> {
    text.parse().ok().map(Version::first_patch)
}

fn add_versions(value: &Json, found: &mut BTreeSet<Version>) {
    match value {
        Json::String(text) => found.extend(version_in(text)),
        Json::Array(items) => items.iter().for_each(|item| add_versions(item, found)),
        Json::Object(map) => map.values().for_each(|item| add_versions(item, found)),
        _ => {}
    }
}
