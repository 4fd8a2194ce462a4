//! The result of a run of `fix`.

use serde_json::Value;

use super::{Action, Edit, Finding};
use crate::disk::InputPath;
use crate::mask;
use crate::model::{Problem, Skipped};

#[derive(Debug, Default)]
pub struct FixReport {
    /// How many files change.
    pub files: usize,
    /// The edits in them, each with its risk.
    pub made: Vec<EditRecord>,
    /// The edits that are not made, each with the reason.
    pub refused: Vec<EditRecord>,
    /// The edits that only their risk holds back.
    pub risky: Vec<EditRecord>,
    /// The findings that are left, with or without an edit.
    pub findings_left: usize,
    pub objects: usize,
    pub problems: Vec<Problem>,
    pub skipped: Vec<Skipped>,
    /// What the user must know about the patch.
    pub notices: Vec<String>,
}

/// One edit in words. It has no line, because edits move lines.
#[derive(Clone, Debug)]
pub struct EditRecord {
    pub rule: String,
    pub file: Option<InputPath>,
    pub object: Option<String>,
    /// `set spec.enableServiceLinks`
    pub what: String,
    /// The risk, or the reason for a refusal.
    pub remark: Option<String>,
}

impl EditRecord {
    pub fn new(finding: &Finding, edit: Option<&Edit>, remark: Option<&str>) -> Self {
        let site = edit.map(|edit| &edit.site).or(finding.site.as_ref());
        let object = site.and_then(|site| site.object.as_ref());
        let config = object
            .and_then(|object| object.holder.as_ref().map(|(holder, _)| format!("{object} in {holder}")));
        Self {
            rule: finding.rule.id.clone(),
            file: site.and_then(|site| site.location()).map(|location| location.file),
            object: config.or_else(|| object.map(ToString::to_string)),
            what: edit.map(describe).or_else(|| site?.field()).unwrap_or_default(),
            remark: remark.map(str::to_owned),
        }
    }
}

fn describe(edit: &Edit) -> String {
    let path =
        edit.site.field().into_iter().chain(edit.missing.iter().cloned()).collect::<Vec<_>>().join(".");
    let shown = |value: &str| match edit.site.object.as_ref().zip(edit.site.node()) {
        Some((object, node)) => object.mask().new_value(node, &edit.missing, value),
        None => mask::text(value).into_owned(),
    };
    let shown_json = |value: &Value| match value {
        Value::String(text) => Value::from(shown(text)).to_string(),
        other => shown(&other.to_string()),
    };
    match &edit.action {
        Action::Set(value) if value.is_array() || value.is_object() => format!("set {path}"),
        Action::Set(value) => format!("set {path} to {}", shown_json(value)),
        Action::ReplaceText(text) => format!("set {path} to {}", shown(text)),
        Action::Append(value) => format!("add {} to {path}", shown_json(value)),
        Action::Remove => format!("remove {path}"),
        Action::Quote => format!("quote {path}"),
        Action::Prepend(line) => format!("insert the line {}", shown(line)),
    }
}
