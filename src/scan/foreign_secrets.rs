//! Masks the secrets that a user's rule took from an object other than the one that it judged.
//!
//! A message masks the fields that it quotes, and what is computed from the object being judged. A text that is computed
//! from an object which the rule looked up no longer tells where it came from.

use std::cell::LazyCell;
use std::sync::Arc;

use super::finding::{Finding, Fix};
use super::judge::Failure;
use crate::mask::Values;
use crate::model::Object;
use crate::rule::{Rule, Target};

pub(super) fn mask<'a>(
    findings: &mut [Finding],
    failures: &mut [Failure],
    objects: impl IntoIterator<Item = &'a Arc<Object>>,
) {
    let secrets =
        LazyCell::new(|| objects.into_iter().flat_map(|object| object.mask().secrets()).collect::<Values>());
    let mask = |text: &mut String| *text = secrets.mask(text).into_owned();
    let looks_up = |rule: &Rule| {
        !rule.is_built_in
            && (rule.program.target == Target::Change || !rule.program.uses().lookups.is_empty())
    };
    for finding in findings.iter_mut().filter(|finding| looks_up(&finding.rule)) {
        let about_fix = finding.fix.as_mut().and_then(|fix| match fix {
            Fix::Refused(reason) => Some(reason),
            Fix::Edit(edit) => edit.risk.as_mut(),
        });
        let labels = finding.related.iter_mut().map(|related| &mut related.message).chain(&mut finding.label);
        [&mut finding.message, &mut finding.help].into_iter().chain(labels).chain(about_fix).for_each(mask);
    }
    failures
        .iter_mut()
        .filter(|failure| looks_up(&failure.rule))
        .for_each(|failure| mask(&mut failure.message));
}
