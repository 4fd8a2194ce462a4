//! How policies are to be written.

use crate::model::{Version, WorkloadKinds};
use crate::rule::Severity;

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
pub struct Options<'a> {
    pub action: Action,
    pub kube_version: Option<Version>,
    /// Findings below it do not count.
    pub min_severity: Severity,
    pub excluded_namespaces: Vec<String>,
    pub workloads: &'a WorkloadKinds,
    /// The annotation that makes an exception.
    pub annotation: &'static str,
    /// The config's, for this rule.
    pub exceptions: Vec<Exception>,
}

/// It covers the findings that meet all the keys which it has.
#[derive(Clone, Debug)]
pub struct Exception {
    pub kind: Option<String>,
    pub name: Option<Name>,
    pub namespace: Option<Name>,
    pub container: Option<Name>,
}

#[derive(Clone, Debug)]
pub enum Name {
    Exact(String),
    Regex(String),
}
