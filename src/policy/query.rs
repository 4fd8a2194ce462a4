//! A whole rule as one CEL expression: whether it fires, how often, or with which messages.

use super::code::Code;
use super::error::Translated;
use super::translate::Translator;
use crate::rule::cel::{Expr, LoopKind, Operator, Piece, Template};
use crate::rule::program::{Arm, Condition, Each};
use crate::rule::{Rule, Severity, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Query {
    Fires,
    Count,
    /// Each message on a line of its own.
    Messages,
}

impl Query {
    fn no_findings(self) -> Code {
        Code::primary(match self {
            Self::Fires => "false",
            Self::Count => "0",
            Self::Messages => r#""""#,
        })
    }

    fn only_if(self, condition: Code, result: Code) -> Code {
        if self == Self::Fires {
            Code::all([condition, result])
        } else {
            condition.choose(result, self.no_findings())
        }
    }

    fn combine(self, results: Vec<Code>) -> Code {
        if self == Self::Fires {
            return Code::any(results);
        }
        let results = results.into_iter().filter(|result| *result != self.no_findings());
        results.reduce(|sum, result| sum.binary(Operator::Add, &result)).unwrap_or_else(|| self.no_findings())
    }

    fn for_each(self, range: &Code, name: &Code, result: Code) -> Code {
        match self {
            _ if result == self.no_findings() => result,
            Self::Fires => range.then(format_args!(".exists({name}, {result})")),
            Self::Count => range.then(format_args!(".map({name}, {result}).sum()")),
            Self::Messages => range.then(format_args!(".map({name}, {result}).join()")),
        }
    }
}

pub struct QueryBuilder<'t, 'a> {
    pub translator: &'t mut Translator<'a>,
    pub rule: &'a Rule,
    pub query: Query,
    /// Findings below it do not count.
    pub min_severity: Severity,
    /// The containers that the ignore annotation exempts, if the rule is about pods.
    pub exempt: Option<Code>,
}

impl<'a> QueryBuilder<'_, 'a> {
    pub fn build(&mut self) -> Translated<Code> {
        if self.rule.program.target != Target::Container {
            return self.build_for_target();
        }
        let (mut results, container) = (Vec::new(), Code::primary("container"));
        for (list, is_init) in [("containers", false), ("initContainers", true)] {
            self.translator.is_init = is_init;
            let result = self.query.only_if(self.is_not_exempt(&container), self.build_for_target()?);
            let range = self.translator.variable("podSpec").then(format_args!(".?{list}.orValue([])"));
            results.push(self.query.for_each(&range, &container, result));
        }
        Ok(self.query.combine(results))
    }

    fn build_for_target(&mut self) -> Translated<Code> {
        let program = &self.rule.program;
        self.within(&program.condition, 0, &|this| {
            let arms = program
                .arms
                .iter()
                .map(|arm| this.within(&arm.condition, 0, &|this| this.build_for_arm(arm)));
            let results = arms.collect::<Translated<_>>()?;
            Ok(this.query.combine(results))
        })
    }

    /// Runs over the variables of `each` from `bound` on, and builds `inner` where `when` holds.
    fn within(
        &mut self,
        condition: &'a Condition,
        bound: usize,
        inner: &dyn Fn(&mut Self) -> Translated<Code>,
    ) -> Translated<Code> {
        let Some(Each { range, .. }) = condition.each.get(bound) else {
            let when = condition
                .when
                .as_ref()
                .map_or(Ok(Code::primary("true")), |when| self.translator.code(&when.expr));
            if when.as_ref().is_ok_and(|when| when.as_bool() == Some(false)) {
                return Ok(self.query.no_findings());
            }
            let result = inner(self)?;
            return if result == self.query.no_findings() {
                Ok(result)
            } else {
                Ok(self.query.only_if(when?, result))
            };
        };
        let items = self
            .translator
            .code(range)
            .map(|items| if range.is_optional() { items.then(".orValue([])") } else { items });
        if items.as_ref().is_ok_and(Code::is_empty_list) {
            return Ok(self.query.no_findings());
        }
        let name = self.translator.fresh_name();
        self.translator.each.push(name.clone());
        let result = self.within(condition, bound + 1, inner);
        self.translator.each.pop();
        match result? {
            result if result == self.query.no_findings() => Ok(result),
            // A container rule has tested its container already. In any other, this variable may be a container.
            result if self.rule.program.target == Target::Container => {
                Ok(self.query.for_each(&items?, &name, result))
            }
            result => {
                Ok(self.query.for_each(&items?, &name, self.query.only_if(self.is_not_exempt(&name), result)))
            }
        }
    }

    fn is_not_exempt(&self, candidate: &Code) -> Code {
        self.exempt
            .as_ref()
            .map_or(Code::primary("true"), |exempt| candidate.binary(Operator::In, exempt).negated())
    }

    fn build_for_arm(&mut self, arm: &'a Arm) -> Translated<Code> {
        let mut counts = Code::primary((arm.severity >= self.min_severity).to_string());
        for (severity, condition) in arm.severities.iter().rev() {
            counts = match *severity >= self.min_severity {
                same if counts.as_bool() == Some(same) => counts,
                true => Code::any([self.translator.code(condition)?, counts]),
                false => Code::all([self.translator.code(condition)?.negated(), counts]),
            };
        }
        let result = match self.query {
            Query::Fires => Code::primary("true"),
            Query::Count => Code::primary("1"),
            Query::Messages => self
                .message(&arm.message)
                .unwrap_or_else(|_| Code::string(&format!("{}\n", self.rule.summary))),
        };
        Ok(self.query.only_if(counts, result))
    }

    fn message(&mut self, message: &'a Template) -> Translated<Code> {
        let mut parts = Vec::new();
        for piece in &message.0 {
            parts.push(match piece {
                Piece::Text(text) => Code::string(text),
                Piece::Value(expr) => match self.translator.known_text(expr) {
                    Some(text) => Code::string(&text),
                    None if is_list(expr) => {
                        self.translator.code(expr)?.then(r#".map(item, string(item)).join(", ")"#)
                    }
                    None => Code::primary(format!("string({})", self.translator.code(expr)?)),
                },
            });
        }
        parts.push(Code::string("\n"));
        Ok(Query::Messages.combine(parts))
    }
}

fn is_list(expr: &Expr) -> bool {
    match expr {
        Expr::List(_) => true,
        Expr::Constant(value) => value.is_array(),
        Expr::Loop(looped) => looped.kind == LoopKind::Collect,
        Expr::Term(definition) | Expr::Apply(definition, _) => is_list(&definition.body.expr),
        Expr::Binary(Operator::Add, operands) | Expr::Otherwise { operands, .. } => {
            operands.iter().any(is_list)
        }
        _ => false,
    }
}
