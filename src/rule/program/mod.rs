//! A rule, compiled.

mod compile;

use super::cel::{Compiled, Expr, Template, Uses};
use super::{Severity, Target};
use crate::model::{KindPattern, Object};

#[derive(Debug)]
pub struct Program {
    pub target: Target,
    /// Empty for any.
    pub kinds: Vec<KindPattern>,
    pub judges_fragments: bool,
    pub owned: Option<Expr>,
    pub live_kinds: Option<Expr>,
    pub once: bool,
    pub condition: Condition,
    /// At least one.
    pub arms: Vec<Arm>,
    /// What decides whether it fires.
    pub firing: Uses,
    /// That, and what its severities, texts and edits read.
    pub uses: Uses,
}

#[derive(Debug, Default)]
pub struct Condition {
    /// The depth of each variable, and what it runs over.
    pub each: Vec<(usize, Expr)>,
    pub when: Option<Compiled>,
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
    pub remedy: Remedy,
}

#[derive(Debug)]
pub enum Remedy {
    Edit(Expr, Change),
    Refuse(Template),
}

#[derive(Debug)]
pub enum Change {
    Set(Expr),
    Replace(Expr),
    Spell(Template),
    Append(Expr),
    Remove,
    Quote,
    Prepend(Template),
}

impl Program {
    /// By its kind alone.
    pub fn applies_to(&self, object: &Object) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|kind| kind.matches(object))
    }

    pub fn highest_severity(&self) -> Severity {
        let of_arm =
            |arm: &Arm| arm.severities.iter().map(|(severity, _)| *severity).fold(arm.severity, Ord::max);
        self.arms.iter().map(of_arm).fold(Severity::Info, Ord::max)
    }

    pub fn has_edit(&self) -> bool {
        self.arms.iter().flat_map(|arm| &arm.fixes).any(|fix| matches!(fix.remedy, Remedy::Edit(..)))
    }
}
