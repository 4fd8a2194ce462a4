//! A rule's expressions as Kubernetes' CEL. What does not depend on the object is worked out now and written as a literal.

use std::sync::Arc;

use super::code::Code;
use super::error::{NotExportable, Translated};
use crate::rule::cel::{Definition, Evaluator, Expr, Level, LookupKind, Loop, LoopKind, Value, Variable};

const MAX_STEPS: usize = 200_000;

/// An expression after partial evaluation.
#[derive(Clone)]
enum Partial<'a> {
    Known(Value<'a>),
    Code(Code),
}

pub struct Translator<'a> {
    /// Has no objects, so that evidence about the cluster is empty, as in a scan of one object alone.
    evaluator: Evaluator<'a>,
    /// Added to each variable's name, so that those for `oldObject` differ from those for `object`.
    suffix: &'static str,
    pub is_init: bool,
    pub each: Vec<Code>,
    locals: Vec<Partial<'a>>,
    /// The policy's variables, each before its first use.
    pub variables: Vec<(String, Code)>,
    hoisted: Vec<(usize, Code)>,
    steps: usize,
    names: usize,
}

impl<'a> Translator<'a> {
    pub fn new(evaluator: Evaluator<'a>, suffix: &'static str) -> Self {
        let (each, locals, variables, hoisted) = Default::default();
        Self { evaluator, suffix, is_init: false, each, locals, variables, hoisted, steps: 0, names: 0 }
    }

    pub fn variable(&self, name: &str) -> Code {
        Code::primary(format!("variables.{name}{}", self.suffix))
    }

    pub fn define(&mut self, name: &str, code: Code) -> Code {
        let is_taken =
            |name: &String| self.variables.iter().any(|(own, _)| *own == format!("{name}{}", self.suffix));
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}{number}")));
        let name = names.find(|name| !is_taken(name)).unwrap_or_default();
        self.variables.push((format!("{name}{}", self.suffix), code));
        self.variable(&name)
    }

    pub fn fresh_name(&mut self) -> Code {
        self.names += 1;
        Code::primary(format!("x{}", self.names))
    }

    pub fn code(&mut self, expr: &'a Expr) -> Translated<Code> {
        match self.evaluate_partially(expr)? {
            Partial::Code(code) => Ok(code),
            Partial::Known(Value::Absent) => Ok(Code::primary("optional.none()")),
            Partial::Known(Value::Type(name)) => Ok(Code::primary(name)),
            Partial::Known(Value::Duration(seconds)) => Ok(Code::primary(format!("duration('{seconds}s')"))),
            Partial::Known(Value::Quantity(quantity)) => Ok(Code::primary(format!("quantity('{quantity}')"))),
            Partial::Known(value) if value.check_size().is_err() => Err(NotExportable::TooLarge),
            Partial::Known(value) => {
                let literal = Code::literal(&value.to_json().map_err(|_| NotExportable::ComparesVersion)?);
                Ok(if expr.is_optional() {
                    Code::primary(format!("optional.of({literal})"))
                } else {
                    literal
                })
            }
        }
    }

    /// The text of a value that is known now.
    pub fn known_text(&mut self, expr: &'a Expr) -> Option<String> {
        if let Ok(Partial::Known(value)) = self.evaluate_partially(expr) {
            Some(value.to_string())
        } else {
            None
        }
    }

    fn evaluate_partially(&mut self, expr: &'a Expr) -> Translated<Partial<'a>> {
        self.steps += 1;
        if self.steps > MAX_STEPS {
            return Err(NotExportable::TooLarge);
        }
        if !self.is_known_now(expr) {
            let code = self.translate(expr)?;
            return if code.is_too_long() { Err(NotExportable::TooLarge) } else { Ok(Partial::Code(code)) };
        }
        let known = |local: &Partial<'a>| {
            if let Partial::Known(value) = local { value.clone() } else { Value::Absent }
        };
        let value = self.evaluator.eval_with(expr, self.locals.iter().map(known));
        value.map(Partial::Known).map_err(|_| NotExportable::NoValue)
    }

    fn is_known_now(&self, expr: &Expr) -> bool {
        let is_own_part_known = match expr {
            Expr::Variable(variable) => matches!(
                variable,
                Variable::KubeVersion | Variable::UpgradeTo | Variable::Fragment | Variable::Live
            ),
            Expr::Each(_) | Expr::OwnerInInput(_) => false,
            Expr::Local(position) => !matches!(self.locals.get(*position), Some(Partial::Code(_))),
            Expr::Term(definition) | Expr::Apply(definition, _) => definition.body.level == Level::SCAN,
            Expr::Lookup(lookup, _) => matches!(lookup.how, LookupKind::Everywhere | LookupKind::Listable),
            _ => true,
        };
        is_own_part_known && expr.operands().into_iter().all(|operand| self.is_known_now(operand))
    }

    fn translate(&mut self, expr: &'a Expr) -> Translated<Code> {
        let mark = |optional: &bool| if *optional { "?" } else { "" };
        Ok(match expr {
            Expr::Variable(variable) => self.translate_variable(*variable)?,
            Expr::Each(depth) => self.each[*depth].clone(),
            Expr::Local(position) => match &self.locals[*position] {
                Partial::Code(code) => code.clone(),
                Partial::Known(_) => self.code(expr)?,
            },
            Expr::Term(definition) => self.hoist(definition)?,
            Expr::Apply(definition, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.evaluate_partially(argument))
                    .collect::<Translated<_>>()?;
                self.inline(definition, arguments)?
            }
            Expr::Select { field, .. } | Expr::Has(_, field) if field == "status" => {
                return Err(NotExportable::ReadsStatus);
            }
            Expr::Select { operand, field, optional } => {
                self.code(operand)?.then(format_args!(".{}{field}", mark(optional)))
            }
            Expr::Index { operand, index, optional } => {
                self.code(operand)?.then(format_args!("[{}{}]", mark(optional), self.code(index)?))
            }
            Expr::Has(operand, field) => {
                Code::primary(format!("has({})", self.code(operand)?.then(format_args!(".{field}"))))
            }
            Expr::List(items) => {
                let codes = items
                    .iter()
                    .map(|(item, optional)| Ok((self.code(item)?, *optional)))
                    .collect::<Translated<Vec<_>>>()?;
                Code::list(codes.into_iter(), items.len() == 1)
            }
            Expr::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((self.code(key)?, self.code(value)?)));
                Code::map(entries.collect::<Translated<Vec<_>>>()?.into_iter())
            }
            Expr::Not(operand) => self.code(operand)?.negated(),
            Expr::And(operands) => Code::all(self.logical_operands(operands, false)?),
            Expr::Or(operands) => Code::any(self.logical_operands(operands, true)?),
            Expr::If(parts) => match self.code(&parts[0])? {
                test if test.as_bool() == Some(true) => self.code(&parts[1])?,
                test if test.as_bool() == Some(false) => self.code(&parts[2])?,
                test => test.choose(self.code(&parts[1])?, self.code(&parts[2])?),
            },
            Expr::Otherwise { operands, optional } => {
                let name = if *optional { "or" } else { "orValue" };
                self.code(&operands[0])?.then(format_args!(".{name}({})", self.code(&operands[1])?))
            }
            Expr::Binary(operator, operands) => {
                self.code(&operands[0])?.binary(*operator, &self.code(&operands[1])?)
            }
            Expr::Loop(looped) => self.translate_loop(looped)?,
            Expr::Match(usage, operands, _) => {
                self.code(&operands[0])?.then(format_args!(".{}({})", usage.name(), self.code(&operands[1])?))
            }
            Expr::Call(function, operands) => {
                let name = function.name;
                if !function.is_portable {
                    return Err(NotExportable::Function(name));
                }
                let codes =
                    operands.iter().map(|operand| self.code(operand)).collect::<Translated<Vec<_>>>()?;
                if let Some(expansion) = function.expansion {
                    return Ok(expand(expansion, &codes));
                }
                match codes.split_first().filter(|_| function.is_method) {
                    Some((receiver, arguments)) => {
                        receiver.then(format_args!(".{name}({})", comma_separated(arguments)))
                    }
                    None => Code::primary(format!("{name}({})", comma_separated(&codes))),
                }
            }
            Expr::Lookup(..) | Expr::OwnerInInput(_) => return Err(NotExportable::NeedsOtherObjects),
            Expr::Table(..) => return Err(NotExportable::Table),
            Expr::Constant(_) | Expr::Type(_) => self.code(expr)?,
        })
    }

    fn translate_variable(&self, variable: Variable) -> Translated<Code> {
        match variable {
            Variable::Object => Ok(self.variable("subject")),
            Variable::PodSpec => Ok(self.variable("podSpec")),
            Variable::Container => Ok(Code::primary("container")),
            Variable::IsInit => Ok(Code::primary(self.is_init.to_string())),
            Variable::Stored => Err(NotExportable::ReadsStored),
            _ => Err(NotExportable::NeedsFile),
        }
    }

    /// The operands of `&&` or `||`. If a constant one decides the result, the others need not be translatable.
    fn logical_operands(&mut self, operands: &'a [Expr], decisive: bool) -> Translated<Vec<Code>> {
        let codes: Vec<Translated<Code>> = operands.iter().map(|operand| self.code(operand)).collect();
        match codes.iter().flatten().find(|code| code.as_bool() == Some(decisive)) {
            Some(decided) => Ok(vec![decided.clone()]),
            None => codes.into_iter().collect(),
        }
    }

    /// A term about the object or its pod spec becomes a variable, which the server computes once.
    fn hoist(&mut self, definition: &'a Arc<Definition>) -> Translated<Code> {
        if let Some((_, variable)) = self.hoisted.iter().find(|(slot, _)| *slot == definition.slot) {
            return Ok(variable.clone());
        }
        let code = self.inline(definition, Vec::new())?;
        let is_literal = code.as_bool().is_some() || code.is_empty_list();
        if definition.body.level > Level::POD_SPEC || definition.body.expr.is_optional() || is_literal {
            return Ok(code);
        }
        let variable = self.define(definition.name(), code);
        self.hoisted.push((definition.slot, variable.clone()));
        Ok(variable)
    }

    fn inline(&mut self, definition: &'a Definition, arguments: Vec<Partial<'a>>) -> Translated<Code> {
        let outer = std::mem::replace(&mut self.locals, arguments);
        let code = self.code(&definition.body.expr);
        self.locals = outer;
        code
    }

    fn translate_loop(&mut self, looped: &'a Loop) -> Translated<Code> {
        let range = self.code(&looped.range)?;
        if range.is_empty_list() {
            return Ok(if looped.kind == LoopKind::Collect {
                range
            } else {
                Code::primary((looped.kind == LoopKind::All).to_string())
            });
        }
        if looped.has_two_variables {
            return Err(NotExportable::TwoVariableLoop);
        }
        let variable = self.fresh_name();
        self.locals.push(Partial::Code(variable.clone()));
        let parts: Translated<Vec<Code>> =
            looped.filter.iter().chain([&looped.body]).map(|part| self.code(part)).collect();
        self.locals.pop();
        let parts = parts?;
        let (name, parts) = match (looped.kind, parts.as_slice()) {
            (LoopKind::All, parts) => ("all", parts),
            (LoopKind::Exists, parts) => ("exists", parts),
            (LoopKind::ExistsOne, parts) => ("exists_one", parts),
            (LoopKind::Collect, [_, kept]) if *kept == variable => ("filter", &parts[..1]),
            (LoopKind::Collect, parts) => ("map", parts),
        };
        Ok(range.then(format_args!(".{name}({variable}, {})", comma_separated(parts))))
    }
}

/// Puts the operands in the place of `$0`, `$1` and so on.
fn expand(expansion: &str, operands: &[Code]) -> Code {
    let mut pieces = expansion.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    Code::primary(pieces.fold(start, |text, piece| {
        match piece.get(..1).and_then(|digit| operands.get(digit.parse::<usize>().ok()?)) {
            Some(operand) => format!("{text}{}", operand.then(&piece[1..])),
            None => format!("{text}${piece}"),
        }
    }))
}

fn comma_separated(codes: &[Code]) -> String {
    codes.iter().map(Code::to_string).collect::<Vec<_>>().join(", ")
}
