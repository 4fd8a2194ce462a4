//! What to read of a cluster.

use std::sync::Arc;

use indicatif::ProgressBar;

use super::Scope;
use crate::model::{Needs, Object, WorkloadKinds};

pub struct ReadRequest<'a> {
    pub needs: &'a Needs,
    pub workloads: &'a WorkloadKinds,
    pub scope: &'a Scope,
    pub retention: &'a dyn Retention,
    pub progress: &'a ProgressBar,
}

pub type IsWanted<'a> = dyn Fn(&Arc<Object>) -> bool + 'a;

/// Chooses the ReplicaSets, Jobs and Pods to keep although their owner was read.
pub trait Retention {
    /// `read` are the objects of all other kinds.
    fn beside<'a>(&'a self, read: &'a [Arc<Object>]) -> Box<IsWanted<'a>>;
}
