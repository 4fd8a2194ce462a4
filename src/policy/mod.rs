//! Rules as ValidatingAdmissionPolicies. What exports is worked out from a rule's own expressions.

mod code;
mod manifest;
mod question;
mod resources;
mod translate;

use std::sync::LazyLock;

use serde_json::Value as Json;

use crate::model::{Version, WorkloadKinds};
use crate::rule::cel::LookupKind;
use crate::rule::{Rule, Severity, Target};

/// Admission policies are stable from this release on.
pub const OLDEST_SERVER: Version = Version { major: 1, minor: 30, patch: None };
/// Every later minor is taken to behave as this one.
const NEWEST_MINOR: u32 = 40;

static WORKLOADS: LazyLock<WorkloadKinds> = LazyLock::new(WorkloadKinds::default);

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum, serde::Serialize)]
#[value(rename_all = "PascalCase")]
pub enum Action {
    /// Accept, and return a warning to the client
    #[default]
    Warn,
    /// Accept, and record it in the audit log
    Audit,
    /// Refuse an object that brings a new pitfall
    Deny,
}

#[derive(Clone, Debug)]
pub struct Options {
    pub action: Action,
    pub kube_version: Option<Version>,
    /// Findings below it do not count.
    pub least: Severity,
    pub excluded_namespaces: Vec<String>,
    /// The annotation that makes an exception.
    pub annotation: &'static str,
}

#[derive(Debug)]
pub enum Export {
    /// The policy and its binding.
    Objects(Box<[Json; 2]>),
    /// With these options the rule fires on nothing.
    Idle,
    /// With the reason.
    Impossible(String),
}

pub fn export(rule: &Rule, options: &Options) -> Export {
    match obstacle(rule).map_or_else(|| manifest::objects(rule, options, &WORKLOADS), Err) {
        Ok(Some(objects)) => Export::Objects(Box::new(objects)),
        Ok(None) => Export::Idle,
        Err(reason) => Export::Impossible(reason),
    }
}

pub fn is_exportable(rule: &Rule) -> bool {
    obstacle(rule).is_none()
}

/// A rule exports at every version or at none, so that an upgrade never takes a policy away.
fn obstacle(rule: &Rule) -> Option<String> {
    let versions = (OLDEST_SERVER.minor..=NEWEST_MINOR).map(|minor| Some(Version { minor, ..OLDEST_SERVER }));
    let mut ever_fires = false;
    for kube_version in std::iter::once(None).chain(versions) {
        match manifest::fires(rule, kube_version, &WORKLOADS) {
            Ok(fires) => ever_fires |= fires,
            Err(_) if looks_at_others(rule) => return Some("it needs other objects".to_owned()),
            Err(reason) => return Some(reason),
        }
    }
    (!ever_fires).then(|| "it needs other objects, or a cluster too old for admission policies".to_owned())
}

/// The plainest reason, where a rule has several.
fn looks_at_others(rule: &Rule) -> bool {
    rule.program.target != Target::Cluster
        && rule.program.firing.lookups.iter().any(|lookup| lookup.how != LookupKind::Everywhere)
}
