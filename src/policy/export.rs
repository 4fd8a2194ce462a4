//! Decides whether a rule exports.

use std::sync::LazyLock;

use serde_json::Value as Json;

use super::error::NotExportable;
use super::manifest;
use super::options::Options;
use crate::model::{Version, WorkloadKinds};
use crate::rule::cel::LookupKind;
use crate::rule::{Rule, Target};

/// Admission policies are stable from this release on.
pub const OLDEST_SERVER: Version = Version { major: 1, minor: 30, patch: None };
/// Every later minor is taken to behave as this one.
const NEWEST_MINOR: u32 = 40;

static WORKLOADS: LazyLock<WorkloadKinds> = LazyLock::new(WorkloadKinds::default);

/// The policy and its binding; none if, with these options, the rule fires on nothing.
pub fn export(rule: &Rule, options: &Options) -> Result<Option<[Json; 2]>, NotExportable> {
    check(rule).and_then(|()| manifest::objects(rule, options, &WORKLOADS))
}

pub fn is_exportable(rule: &Rule) -> bool {
    check(rule).is_ok()
}

/// A rule exports at every version or at none, so that an upgrade never takes a policy away.
fn check(rule: &Rule) -> Result<(), NotExportable> {
    let versions = (OLDEST_SERVER.minor..=NEWEST_MINOR).map(|minor| Some(Version { minor, ..OLDEST_SERVER }));
    let mut ever_fires = false;
    for kube_version in std::iter::once(None).chain(versions) {
        // Of several reasons, the need for other objects is the easiest to understand.
        ever_fires |= manifest::can_fire(rule, kube_version, &WORKLOADS).map_err(|reason| {
            if looks_up_objects(rule) { NotExportable::NeedsOtherObjects } else { reason }
        })?;
    }
    if ever_fires { Ok(()) } else { Err(NotExportable::NeverFires) }
}

fn looks_up_objects(rule: &Rule) -> bool {
    rule.program.target != Target::Cluster
        && rule.program.firing.lookups.iter().any(|lookup| lookup.how != LookupKind::Everywhere)
}
