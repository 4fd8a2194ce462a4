//! The parts of a compiled rule.

use std::ops::Deref;
use std::sync::OnceLock;

use super::deferred::Deferred;
use crate::model::change::Operation;
use crate::model::{KindPattern, Object};
use crate::rule::cel::{Compiled, Expr, Template, Uses};
use crate::rule::format::{NeededVersion, PreflightGroup, Target};
use crate::rule::severity::Severity;

/// Its own fields tell which objects the rule is about. Reading any field of its [`Logic`] compiles that.
#[derive(Debug)]
pub struct Program {
    pub target: Target,
    /// Empty for any.
    pub kinds: Vec<KindPattern>,
    pub judges_fragments: bool,
    /// False only if no text of the rule or its terms is a version such as 1.33.2.
    pub(super) may_name_a_patch: bool,
    pub(super) logic: Deferred<Logic>,
}

/// What every target of the rule meets first. Reading any field of its [`Arms`] compiles those.
#[derive(Debug)]
pub struct Logic {
    pub owned: Option<Expr>,
    /// Without one of these, a scan cannot tell that an exception for the rule is stale.
    pub needs: Vec<NeededVersion>,
    pub once: bool,
    /// For a rule about changes.
    pub operations: Vec<Operation>,
    /// The ids of the rules whose finding at the same field says the same.
    pub supersedes: Vec<String>,
    pub condition: Condition,
    pub(super) rest: Deferred<Arms>,
}

/// What a scan of files needs only once the rule's own condition has held.
#[derive(Debug)]
pub struct Arms {
    /// At least one.
    pub arms: Vec<Arm>,
    /// What the conditions read, which decide whether the rule fires.
    pub firing: Uses,
    pub live_kinds: Option<Expr>,
    pub passed: Option<Passed>,
    /// What the rule's own keys read, those of its arms aside.
    pub(super) own_uses: Uses,
    pub(super) all_uses: OnceLock<Uses>,
}

/// What `preflight` says of a rule that has found nothing.
#[derive(Debug)]
pub struct Passed {
    pub name: String,
    pub when: Option<Expr>,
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

/// Reading any field of its [`Description`] compiles that.
#[derive(Debug)]
pub struct Arm {
    pub condition: Condition,
    pub(super) condition_uses: Uses,
    pub(super) description: Deferred<Description>,
}

/// What an arm reports once it has fired.
#[derive(Debug)]
pub struct Description {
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
    /// The first that has no condition, or whose condition holds.
    pub preflight: Vec<(PreflightGroup, Option<Expr>)>,
    pub(super) uses: Uses,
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

impl Deref for Program {
    type Target = Logic;

    #[inline]
    fn deref(&self) -> &Logic {
        &self.logic
    }
}

impl Deref for Logic {
    type Target = Arms;

    #[inline]
    fn deref(&self) -> &Arms {
        &self.rest
    }
}

impl Deref for Arm {
    type Target = Description;

    fn deref(&self) -> &Description {
        &self.description
    }
}

impl Arms {
    /// What the whole rule reads: its severities, texts and edits too.
    pub fn uses(&self) -> &Uses {
        self.all_uses.get_or_init(|| self.uses_of(self.arms.iter()))
    }

    /// The same, if only these of its arms run.
    pub(super) fn uses_of<'a>(&self, arms: impl Iterator<Item = &'a Arm>) -> Uses {
        let mut all = self.own_uses.clone();
        arms.flat_map(|arm| [&arm.condition_uses, &arm.uses]).for_each(|uses| all.extend(uses));
        all
    }
}

impl Program {
    /// Whether the rule is about objects of this kind.
    pub fn applies_to(&self, object: &Object) -> bool {
        self.kinds.is_empty() || self.kinds.iter().any(|kind| kind.matches(object))
    }

    /// Whether it also has a target in this object.
    pub fn runs_on(&self, object: &Object) -> bool {
        let has_target = match self.target {
            Target::Object => true,
            Target::PodSpec | Target::Container => object.is_workload(),
            Target::Cluster | Target::Source | Target::Change => false,
        };
        has_target && self.applies_to(object)
    }

    pub fn highest_severity(&self) -> Severity {
        let of_arm =
            |arm: &Arm| arm.severities.iter().map(|(severity, _)| *severity).fold(arm.severity, Ord::max);
        self.arms.iter().map(of_arm).fold(Severity::Info, Ord::max)
    }

    pub fn has_preflight_group(&self) -> bool {
        self.arms.iter().any(|arm| !arm.preflight.is_empty())
    }

    pub fn has_edit(&self) -> bool {
        self.arms.iter().flat_map(|arm| &arm.fixes).any(|fix| matches!(fix.action, FixAction::Edit(..)))
    }
}
