//! Where the rules' data ends.

use super::{Context, Settings};
use crate::model::Version;
use crate::rule::RuleSet;
use crate::rule::cel::{Compiler, Value};

/// The newest Kubernetes release that the rules' data covers.
pub fn newest_known_release(rules: &RuleSet) -> Option<Version> {
    let context = Context::empty(Settings::default());
    let term = Compiler::new(rules.built_in_terms()).expression("newestKnownRelease").ok()?;
    let value = context.evaluator().eval(&term.expr).ok()?;
    if let Value::Version(version) = value { version } else { None }
}
