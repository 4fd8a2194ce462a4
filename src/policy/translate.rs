//! A rule's expressions as Kubernetes' CEL. What does not depend on the object is worked out now and written as a literal.

use std::sync::Arc;

use super::code::Code;
use crate::rule::cel::{Definition, Evaluator, Expr, Level, LookupKind, Loop, LoopKind, Value, Variable};

const TOO_LARGE: &str = "it is too large once its terms are written out";
const MOST_STEPS: usize = 200_000;

/// The error is why the server could not decide the same thing.
pub type Translated<T> = Result<T, String>;

#[derive(Clone)]
enum Term<'a> {
    Known(Value<'a>),
    Open(Code),
}

pub struct Translator<'a> {
    /// Has no objects, so that evidence about the cluster is empty, as in a scan of one object alone.
    evaluator: Evaluator<'a>,
    /// Tells the variables about `oldObject` from those about `object`.
    suffix: &'static str,
    pub is_init: bool,
    pub each: Vec<Code>,
    locals: Vec<Term<'a>>,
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
        match self.term(expr)? {
            Term::Open(code) => Ok(code),
            Term::Known(Value::Absent) => Ok(Code::primary("optional.none()")),
            Term::Known(Value::Type(name)) => Ok(Code::primary(name)),
            Term::Known(Value::Duration(seconds)) => Ok(Code::primary(format!("duration('{seconds}s')"))),
            Term::Known(Value::Quantity(quantity)) => Ok(Code::primary(format!("quantity('{quantity}')"))),
            Term::Known(value) => {
                let literal = Code::literal(
                    &value.to_json().map_err(|_| "it compares a version with a field of the object")?,
                );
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
        if let Ok(Term::Known(value)) = self.term(expr) { Some(value.to_string()) } else { None }
    }

    fn term(&mut self, expr: &'a Expr) -> Translated<Term<'a>> {
        self.steps += 1;
        if self.steps > MOST_STEPS {
            return Err(TOO_LARGE.to_owned());
        }
        if !self.is_closed(expr) {
            let code = self.open(expr)?;
            return if code.is_too_long() { Err(TOO_LARGE.to_owned()) } else { Ok(Term::Open(code)) };
        }
        let known =
            |local: &Term<'a>| if let Term::Known(value) = local { value.clone() } else { Value::Absent };
        let value = self.evaluator.eval_with(expr, self.locals.iter().map(known));
        value.map(Term::Known).map_err(|_| "a part of it has no value at this version".to_owned())
    }

    fn is_closed(&self, expr: &Expr) -> bool {
        let is_own_part_closed = match expr {
            Expr::Variable(variable) => matches!(
                variable,
                Variable::KubeVersion | Variable::UpgradeTo | Variable::Fragment | Variable::Live
            ),
            Expr::Each(_) | Expr::OwnerInInput(_) => false,
            Expr::Local(position) => !matches!(self.locals.get(*position), Some(Term::Open(_))),
            Expr::Term(definition) | Expr::Apply(definition, _) => definition.body.level == Level::SCAN,
            Expr::Lookup(lookup, _) => matches!(lookup.how, LookupKind::Everywhere | LookupKind::Listable),
            _ => true,
        };
        is_own_part_closed && expr.operands().into_iter().all(|operand| self.is_closed(operand))
    }

    fn open(&mut self, expr: &'a Expr) -> Translated<Code> {
        let mark = |optional: &bool| if *optional { "?" } else { "" };
        Ok(match expr {
            Expr::Variable(variable) => self.subject(*variable)?,
            Expr::Each(depth) => self.each[*depth].clone(),
            Expr::Local(position) => match &self.locals[*position] {
                Term::Open(code) => code.clone(),
                Term::Known(_) => self.code(expr)?,
            },
            Expr::Term(definition) => self.hoist(definition)?,
            Expr::Apply(definition, arguments) => {
                let arguments =
                    arguments.iter().map(|argument| self.term(argument)).collect::<Translated<_>>()?;
                self.inline(definition, arguments)?
            }
            Expr::Select { field, .. } | Expr::Has(_, field) if field == "status" => {
                return Err("it reads `status`, which the cluster writes after admission".to_owned());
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
            Expr::And(operands) => Code::all(self.unless_decided(operands, false)?),
            Expr::Or(operands) => Code::any(self.unless_decided(operands, true)?),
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
            Expr::Loop(looped) => self.looped(looped)?,
            Expr::Match(usage, operands, _) => {
                self.code(&operands[0])?.then(format_args!(".{}({})", usage.name(), self.code(&operands[1])?))
            }
            Expr::Call(function, operands) => {
                let name = function.name;
                if !function.is_portable {
                    return Err(format!("it uses `{name}`, which a policy cannot"));
                }
                let codes =
                    operands.iter().map(|operand| self.code(operand)).collect::<Translated<Vec<_>>>()?;
                match codes.split_first().filter(|_| function.is_method) {
                    Some((receiver, arguments)) => {
                        receiver.then(format_args!(".{name}({})", listed(arguments)))
                    }
                    None => Code::primary(format!("{name}({})", listed(&codes))),
                }
            }
            Expr::Lookup(..) | Expr::OwnerInInput(_) => return Err("it needs other objects".to_owned()),
            Expr::Table(..) => return Err("it looks the object up in a table".to_owned()),
            Expr::Constant(_) | Expr::Type(_) => self.code(expr)?,
        })
    }

    fn subject(&self, variable: Variable) -> Translated<Code> {
        match variable {
            Variable::Object => Ok(self.variable("subject")),
            Variable::PodSpec => Ok(self.variable("podSpec")),
            Variable::Container => Ok(Code::primary("container")),
            Variable::IsInit => Ok(Code::primary(self.is_init.to_string())),
            Variable::Stored => {
                Err("it tells a manifest from a stored object, which admission cannot".to_owned())
            }
            _ => Err("it needs the object's file".to_owned()),
        }
    }

    /// An operand that cannot be translated does no harm where another decides the result.
    fn unless_decided(&mut self, operands: &'a [Expr], decisive: bool) -> Translated<Vec<Code>> {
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

    fn inline(&mut self, definition: &'a Definition, arguments: Vec<Term<'a>>) -> Translated<Code> {
        let outer = std::mem::replace(&mut self.locals, arguments);
        let code = self.code(&definition.body.expr);
        self.locals = outer;
        code
    }

    fn looped(&mut self, looped: &'a Loop) -> Translated<Code> {
        let range = self.code(&looped.range)?;
        if range.is_empty_list() {
            return Ok(if looped.kind == LoopKind::Collect {
                range
            } else {
                Code::primary((looped.kind == LoopKind::All).to_string())
            });
        }
        if looped.has_two_variables {
            return Err("it uses a loop with two variables, which older servers lack".to_owned());
        }
        let variable = self.fresh_name();
        self.locals.push(Term::Open(variable.clone()));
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
        Ok(range.then(format_args!(".{name}({variable}, {})", listed(parts))))
    }
}

fn listed(codes: &[Code]) -> String {
    codes.iter().map(Code::to_string).collect::<Vec<_>>().join(", ")
}
