//! Turns the names that a rule uses into errors and warnings.

use super::fields::{FieldUse, Names};
use super::kinds;
use crate::data_file::FileError;
use crate::rule::loaded::Rule;

/// Errors and warnings, each at its place in the rule's file.
pub fn lint(rule: &Rule, names: &Names) -> Vec<FileError> {
    let unknown_kinds = names.kinds.iter().filter_map(|(kind, path)| kinds::check(rule, kind, path));
    let unknown_fields = names.fields.iter().filter_map(|used| unknown_field(rule, used));
    let repeated_keys = rule.file.iter().flat_map(|file| file.repeated_keys()).map(FileError::into_warning);
    let mut all: Vec<_> = unknown_kinds.chain(unknown_fields).chain(repeated_keys).collect();
    let mut seen = rustc_hash::FxHashSet::default();
    all.retain(|error| seen.insert(error.message.clone()));
    all
}

fn unknown_field(rule: &Rule, used: &FieldUse) -> Option<FileError> {
    let FieldUse { name, path, .. } = used;
    let unknown = used.unknown.as_ref()?;
    let known = || unknown.known_fields.iter().map(String::as_str);
    if unknown.may_be_custom {
        let nearest = kinds::misspelling_of(name, known())?;
        let error = rule.error_at(path, format!("no built-in kind has a field `{name}` here"));
        return Some(error.with_help(format!("did you mean `{nearest}`?")).into_warning());
    }
    let help = match crate::data_file::nearest(name, known()) {
        Some(nearest) => format!("did you mean `{nearest}`?"),
        None => {
            format!("for a field that is newer than this release, or was removed, write `dyn(…).?{name}`")
        }
    };
    Some(rule.error_at(path, format!("the Kubernetes API has no field `{name}` here")).with_help(help))
}
