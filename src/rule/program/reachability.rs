//! Whether a rule could fire at all with the versions that a scan knows, whatever the objects.

use super::parts::{Condition, Program};
use crate::rule::cel::{Evaluator, Expr, Level, LoopKind, Value, Variable};

/// Terms are followed at each use, which can multiply. Past this many expressions, anything counts as possible.
const MAX_VISITS: usize = 10_000;

impl Program {
    /// False only if the evaluator's versions rule out every finding, as an unknown one does for `kubeVersion.below(…)`.
    pub fn can_fire<'a>(&'a self, evaluator: Evaluator<'a>) -> bool {
        let mut analysis = Analysis { evaluator, visits: 0 };
        analysis.can_hold(&self.condition) && self.arms.iter().any(|arm| analysis.can_hold(&arm.condition))
    }
}

struct Analysis<'a> {
    evaluator: Evaluator<'a>,
    visits: usize,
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
        Expr::Each(_) | Expr::Local(_) | Expr::Lookup(..) => false,
        Expr::Term(definition) | Expr::Apply(definition, _) => {
            definition.body.level == Level::SCAN && definition.body.uses.lookups.is_empty()
        }
        _ => true,
    };
    own_part_does && expr.operands().into_iter().all(reads_only_versions)
}
