//! Evaluates an expression for its place, which may not exist yet.

use super::eval::Evaluator;
use super::expr::Expr;
use super::value::{EvalError, EvalResult, Value};

/// The deepest part of a path that exists, and the keys below it that do not.
pub struct Located<'a> {
    pub value: Value<'a>,
    pub missing: Vec<String>,
}

impl<'a> Evaluator<'a> {
    /// The value, if it exists and has a place.
    pub fn place_of(&mut self, expr: &'a Expr) -> Option<Value<'a>> {
        self.follow(expr).filter(|value| matches!(value, Value::Field(..) | Value::Place(_)))
    }

    /// Unlike `eval`, builds no error message for a missing field, which is common here.
    fn follow(&mut self, expr: &'a Expr) -> Option<Value<'a>> {
        match expr {
            Expr::Select { operand, field, .. } => self.follow(operand)?.get(field).ok()?,
            _ => self.eval(expr).ok(),
        }
    }

    /// None if not even the start of the path has a place.
    pub fn locate(&mut self, expr: &'a Expr) -> EvalResult<Option<Located<'a>>> {
        if let Some(value) = self.place_of(expr) {
            return Ok(Some(Located { value, missing: Vec::new() }));
        }
        match expr {
            Expr::Select { operand, field, .. } => self.locate_below(operand, field),
            Expr::Index { operand, index, .. } => {
                let key = self.eval(index).map_or_else(|_: EvalError| String::new(), |key| key.to_string());
                self.locate_below(operand, &key)
            }
            Expr::Otherwise { operands, .. } => self.locate(&operands[0]),
            Expr::Call(function, operands) if function.takes_optional && operands.len() == 1 => {
                self.locate(&operands[0])
            }
            Expr::Term(definition) => self.with_locals(&[], |this| this.locate(&definition.body.expr)),
            Expr::Apply(definition, arguments) => {
                self.with_locals(arguments, |this| this.locate(&definition.body.expr))
            }
            Expr::If(parts) => {
                let branch = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.locate(branch)
            }
            _ => Ok(None),
        }
    }

    fn locate_below(&mut self, operand: &'a Expr, key: &str) -> EvalResult<Option<Located<'a>>> {
        let mut located = self.locate(operand)?;
        if let Some(located) = &mut located {
            located.missing.push(key.to_owned());
        }
        Ok(located)
    }
}
