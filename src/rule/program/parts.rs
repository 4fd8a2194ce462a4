//! The parts of a compiled rule.

use crate::model::{KindPattern, Object};
use crate::rule::cel::{Compiled, Expr, Template, Uses};
use crate::rule::format::{NeededVersion, Target};
use crate::rule::severity::Severity;

#[derive(Debug)]
pub struct Program {
    pub target: Target,
    /// Empty for any.
    pub kinds: Vec<KindPattern>,
    pub judges_fragments: bool,
    pub owned: Option<Expr>,
    pub live_kinds: Option<Expr>,
    /// Without one of these, a scan cannot tell that an exception for the rule is stale.
    pub needs: Vec<NeededVersion>,
    pub once: bool,
    pub condition: Condition,
    /// At least one.
    pub arms: Vec<Arm>,
    /// What the conditions read, which decide whether the rule fires.
    pub firing: Uses,
    /// What the whole rule reads: its severities, texts and edits too.
    pub uses: Uses,
}

#[derive(Debug, Default)]
pub struct Condition {
    pub each: Vec<Each>,
    pub when: Option<Compiled>,
}

/// A variable of `each`.
#[derive(Debug)]
pub struct Each {
    pub name: String,
    /// How many variables of the rule and the arm come before it.
    pub depth: usize,
    pub range: Expr,
}

#[derive(Debug)]
pub struct Arm {
    pub condition: Condition,
    /// The first whose condition holds, and otherwise `severity`.
    pub severities: Vec<(Severity, Expr)>,
    pub severity: Severity,
    pub at: Vec<Expr>,
    /// A string, or a list taken as a set. Without it, the finding objects to the value at `at`.
    pub objects_to: Option<Expr>,
    pub message: Template,
    pub help: Template,
    pub label: Option<Template>,
    pub labels: Vec<Label>,
    pub fixes: Vec<Fix>,
}

#[derive(Debug)]
pub struct Label {
    pub at: Vec<Expr>,
    pub text: Template,
    pub when: Option<Expr>,
}

#[derive(Debug)]
pub struct Fix {
    pub when: Option<Expr>,
    pub risk: Option<Template>,
    pub action: FixAction,
}

#[derive(Debug)]
pub enum FixAction {
    Edit(Expr, Change),
    Refuse(Template),
}

#[derive(Debug)]
pub enum Change {
    Set(Expr),
    Replace(Expr),
    /// Replaces a scalar with text that is written as it is, such as `0644`.
    ReplaceText(Template),
    Append(Expr),
    Remove,
    Quote,
    Prepend(Template),
}

impl Program {
    /// Whether the rule is about objects of this kind.
    pub fn applies_to(&self, object: &Object) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|kind| kind.matches(object))
    }

    pub fn highest_severity(&self) -> Severity {
        let of_arm =
            |arm: &Arm| arm.severities.iter().map(|(severity, _)| *severity).fold(arm.severity, Ord::max);
        self.arms.iter().map(of_arm).fold(Severity::Info, Ord::max)
    }

    pub fn has_edit(&self) -> bool {
        self.arms.iter().flat_map(|arm| &arm.fixes).any(|fix| matches!(fix.action, FixAction::Edit(..)))
    }
}
