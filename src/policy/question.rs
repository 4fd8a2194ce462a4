//! Asks a whole rule one question in CEL: whether it fires, how often, or with what words.

use super::code::Code;
use super::translate::{Translated, Translator};
use crate::rule::cel::{Expr, LoopKind, Operator, Piece, Template};
use crate::rule::program::{Arm, Condition, Each};
use crate::rule::{Rule, Severity, Target};

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Question {
    Whether,
    HowOften,
    /// Each message on a line of its own.
    Words,
}

impl Question {
    fn nothing(self) -> Code {
        Code::primary(match self {
            Self::Whether => "false",
            Self::HowOften => "0",
            Self::Words => r#""""#,
        })
    }

    fn provided(self, condition: Code, answer: Code) -> Code {
        if self == Self::Whether {
            Code::all([condition, answer])
        } else {
            condition.choose(answer, self.nothing())
        }
    }

    fn together(self, answers: Vec<Code>) -> Code {
        if self == Self::Whether {
            return Code::any(answers);
        }
        let answers = answers.into_iter().filter(|answer| *answer != self.nothing());
        answers.reduce(|sum, answer| sum.binary(Operator::Add, &answer)).unwrap_or_else(|| self.nothing())
    }

    fn for_each(self, range: &Code, name: &Code, answer: Code) -> Code {
        match self {
            _ if answer == self.nothing() => answer,
            Self::Whether => range.then(format_args!(".exists({name}, {answer})")),
            Self::HowOften => range.then(format_args!(".map({name}, {answer}).sum()")),
            Self::Words => range.then(format_args!(".map({name}, {answer}).join()")),
        }
    }
}

pub struct Asker<'t, 'a> {
    pub translator: &'t mut Translator<'a>,
    pub rule: &'a Rule,
    pub question: Question,
    /// Findings below it do not count.
    pub least: Severity,
    /// The containers that the ignore annotation exempts, if the rule is about pods.
    pub exempt: Option<Code>,
}

impl<'a> Asker<'_, 'a> {
    pub fn ask(&mut self) -> Translated<Code> {
        if self.rule.program.target != Target::Container {
            return self.ask_target();
        }
        let (mut answers, container) = (Vec::new(), Code::primary("container"));
        for (list, is_init) in [("containers", false), ("initContainers", true)] {
            self.translator.is_init = is_init;
            let answer = self.question.provided(self.is_not_exempt(&container), self.ask_target()?);
            let range = self.translator.variable("podSpec").then(format_args!(".?{list}.orValue([])"));
            answers.push(self.question.for_each(&range, &container, answer));
        }
        Ok(self.question.together(answers))
    }

    fn ask_target(&mut self) -> Translated<Code> {
        let program = &self.rule.program;
        self.within(&program.condition, 0, &|this| {
            let arms =
                program.arms.iter().map(|arm| this.within(&arm.condition, 0, &|this| this.ask_arm(arm)));
            let answers = arms.collect::<Translated<_>>()?;
            Ok(this.question.together(answers))
        })
    }

    /// Runs over the variables of `each` from `bound` on, and asks `inner` where `when` holds.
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
                return Ok(self.question.nothing());
            }
            let answer = inner(self)?;
            return if answer == self.question.nothing() {
                Ok(answer)
            } else {
                Ok(self.question.provided(when?, answer))
            };
        };
        let items = self
            .translator
            .code(range)
            .map(|items| if range.is_optional() { items.then(".orValue([])") } else { items });
        if items.as_ref().is_ok_and(Code::is_empty_list) {
            return Ok(self.question.nothing());
        }
        let name = self.translator.fresh_name();
        self.translator.each.push(name.clone());
        let answer = self.within(condition, bound + 1, inner);
        self.translator.each.pop();
        match answer? {
            answer if answer == self.question.nothing() => Ok(answer),
            // Only a container rule names its container; in any other, a variable may be one.
            answer if self.rule.program.target == Target::Container => {
                Ok(self.question.for_each(&items?, &name, answer))
            }
            answer => Ok(self.question.for_each(
                &items?,
                &name,
                self.question.provided(self.is_not_exempt(&name), answer),
            )),
        }
    }

    fn is_not_exempt(&self, candidate: &Code) -> Code {
        self.exempt
            .as_ref()
            .map_or(Code::primary("true"), |exempt| candidate.binary(Operator::In, exempt).negated())
    }

    fn ask_arm(&mut self, arm: &'a Arm) -> Translated<Code> {
        let mut counts = Code::primary((arm.severity >= self.least).to_string());
        for (severity, condition) in arm.severities.iter().rev() {
            counts = match *severity >= self.least {
                same if counts.as_bool() == Some(same) => counts,
                true => Code::any([self.translator.code(condition)?, counts]),
                false => Code::all([self.translator.code(condition)?.negated(), counts]),
            };
        }
        let answer = match self.question {
            Question::Whether => Code::primary("true"),
            Question::HowOften => Code::primary("1"),
            Question::Words => {
                self.words(&arm.message).unwrap_or_else(|_| Code::string(&format!("{}\n", self.rule.summary)))
            }
        };
        Ok(self.question.provided(counts, answer))
    }

    fn words(&mut self, message: &'a Template) -> Translated<Code> {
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
        Ok(Question::Words.together(parts))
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
