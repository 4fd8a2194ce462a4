//! Decides whether a rule exports.

use std::sync::LazyLock;

use super::error::NotExportable;
use super::manifest::{self, Policy};
use super::options::Options;
use crate::model::{KindPattern, Version, WorkloadKinds};
use crate::rule::cel::LookupKind;
use crate::rule::{Rule, Target};

/// Admission policies are stable from this release on.
pub const OLDEST_SERVER: Version = Version { major: 1, minor: 30, patch: None };
/// Every later minor is taken to behave as this one.
const NEWEST_MINOR: u32 = 40;

static WORKLOADS: LazyLock<WorkloadKinds> = LazyLock::new(WorkloadKinds::default);

/// None if, with these options, the rule fires on nothing.
pub fn export(rule: &Rule, options: &Options<'_>) -> Result<Option<Policy>, NotExportable> {
    check(rule, options.workloads).and_then(|()| manifest::policy(rule, options))
}

pub fn is_exportable(rule: &Rule) -> bool {
    check(rule, &WORKLOADS).is_ok()
}

/// A rule that exports at one version does at each later one, so that an upgrade never takes a policy away.
fn check(rule: &Rule, workloads: &WorkloadKinds) -> Result<(), NotExportable> {
    let versions = (OLDEST_SERVER.minor..=NEWEST_MINOR).map(|minor| Some(Version { minor, ..OLDEST_SERVER }));
    let mut ever_fires = false;
    for kube_version in std::iter::once(None).chain(versions) {
        match manifest::can_fire(rule, kube_version, workloads) {
            Ok(can_fire) => ever_fires |= can_fire,
            Err(NotExportable::NewerServer(..)) => {}
            // Of several reasons, the need for other objects is the easiest to understand.
            Err(_) if looks_up_objects(rule) => return Err(NotExportable::NeedsOtherObjects),
            Err(reason) => return Err(reason),
        }
    }
    if ever_fires { Ok(()) } else { Err(NotExportable::NeverFires) }
}

fn looks_up_objects(rule: &Rule) -> bool {
    let namespace = KindPattern::BuiltIn("Namespace".to_owned());
    !matches!(rule.program.target, Target::Cluster | Target::Change)
        && rule
            .program
            .firing
            .lookups
            .iter()
            .any(|lookup| lookup.how != LookupKind::Everywhere && lookup.kind != namespace)
}
