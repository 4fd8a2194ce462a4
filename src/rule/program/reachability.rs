//! Whether a rule could fire at all with the versions that a scan knows, whatever the objects.

use super::parts::{Condition, Program};
use crate::rule::cel::{Compiled, Evaluator, Expr, Level, LoopKind, Uses, Value, Variable};

/// Terms are followed at each use, which can multiply. Past this many expressions, anything counts as possible.
const MAX_VISITS: usize = 10_000;

impl Program {
    /// False only if the evaluator's versions rule out every finding, as an unknown one does for `kubeVersion.below(…)`.
    pub fn can_fire<'a>(&'a self, evaluator: Evaluator<'a>) -> bool {
        let mut analysis = Analysis { evaluator, visits: 0, is_all_stored: false };
        analysis.can_hold(&self.condition) && self.arms.iter().any(|arm| analysis.can_hold(&arm.condition))
    }

    /// What the arms that could fire read. `is_all_stored` says that every object comes from a cluster.
    pub fn reachable_uses<'a>(&'a self, evaluator: Evaluator<'a>, is_all_stored: bool) -> Uses {
        let mut analysis = Analysis { evaluator, visits: 0, is_all_stored };
        match analysis.can_hold(&self.condition) {
            true => self.uses_of(self.arms.iter().filter(|arm| analysis.can_hold(&arm.condition))),
            false => Uses::default(),
        }
    }
}

struct Analysis<'a> {
    evaluator: Evaluator<'a>,
    visits: usize,
    is_all_stored: bool,
}

impl<'a> Analysis<'a> {
    fn can_hold(&mut self, condition: &'a Condition) -> bool {
        !condition.each.iter().any(|each| self.is_empty_list(&each.range))
            && condition.when.as_ref().is_none_or(|when| self.can_be(true, &when.expr))
    }

    fn can_be(&mut self, wanted: bool, expr: &'a Expr) -> bool {
        self.visits += 1;
        match expr {
            _ if self.visits > MAX_VISITS => true,
            _ if reads_only_versions(expr) => self.evaluator.test(expr).is_ok_and(|value| value == wanted),
            Expr::Variable(Variable::Stored | Variable::Live) if self.is_all_stored => wanted,
            Expr::Not(operand) => self.can_be(!wanted, operand),
            Expr::And(operands) | Expr::Or(operands) => match matches!(expr, Expr::And(_)) == wanted {
                true => operands.iter().all(|operand| self.can_be(wanted, operand)),
                false => operands.iter().any(|operand| self.can_be(wanted, operand)),
            },
            Expr::Term(definition) | Expr::Apply(definition, _) => self.can_be(wanted, &definition.body.expr),
            Expr::Loop(looped) if self.is_empty_list(&looped.range) => {
                wanted == (looped.kind == LoopKind::All)
            }
            // Both are false for an unknown version, whatever the bound.
            Expr::Call(function, operands) if matches!(function.name, "below" | "atLeast") => {
                !wanted || !matches!(self.value(&operands[0]), Some(Value::Version(None)))
            }
            _ => true,
        }
    }

    fn is_empty_list(&mut self, expr: &'a Expr) -> bool {
        self.value(expr).and_then(|value| value.as_list()).is_some_and(|mut items| items.next().is_none())
    }

    fn value(&mut self, expr: &'a Expr) -> Option<Value<'a>> {
        reads_only_versions(expr).then(|| self.evaluator.eval(expr).ok()).flatten()
    }
}

fn reads_only_versions(expr: &Expr) -> bool {
    let own_part_does = match expr {
        Expr::Variable(variable) => matches!(variable, Variable::KubeVersion | Variable::UpgradeTo),
        Expr::Each(_) | Expr::Local(_) | Expr::Lookup(..) | Expr::Before(_) => false,
        Expr::Term(definition) | Expr::Apply(definition, _) => {
            let Compiled { level, uses, .. } = &definition.body;
            *level == Level::SCAN && uses.lookups.is_empty() && !uses.variable(Variable::RequestedApis)
        }
        _ => true,
    };
    own_part_does && expr.operands().into_iter().all(reads_only_versions)
}
