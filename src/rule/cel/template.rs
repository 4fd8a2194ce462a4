//! Text with `{{ expression }}` in it.

use std::fmt::Write;

use super::compile_error::CompileError;
use super::compiler::Compiler;
use super::eval::Evaluator;
use super::expr::Expr;
use super::value::{EvalError, EvalResult, Value};

#[derive(Debug)]
pub enum Piece {
    Text(String),
    Value(Expr),
}

#[derive(Debug, Default)]
pub struct Template(pub Vec<Piece>);

impl Template {
    pub fn compile(source: &str, compiler: &mut Compiler<'_>) -> Result<Self, CompileError> {
        let mut pieces = Vec::new();
        let mut rest = source.trim_end();
        while let Some((text, after)) = rest.split_once("{{") {
            let (inner, after) =
                after.split_once("}}").ok_or_else(|| CompileError::new("`{{` is never closed"))?;
            let value = compiler.expression(inner)?;
            pieces.extend([Piece::Text(text.to_owned()), Piece::Value(value.expr)]);
            rest = after;
        }
        pieces.push(Piece::Text(rest.to_owned()));
        Ok(Self(pieces))
    }

    pub fn expressions(&self) -> impl Iterator<Item = &Expr> {
        self.0.iter().filter_map(|piece| if let Piece::Value(expr) = piece { Some(expr) } else { None })
    }

    /// For people to read: secrets are masked.
    pub fn render<'a>(&'a self, evaluator: &mut Evaluator<'a>) -> EvalResult<String> {
        let subject = evaluator.object();
        self.render_with(evaluator, |value| value.masked(subject))
    }

    /// For text that an edit writes to a file.
    pub fn render_unmasked<'a>(&'a self, evaluator: &mut Evaluator<'a>) -> EvalResult<String> {
        self.render_with(evaluator, |value| value)
    }

    fn render_with<'a>(
        &'a self,
        evaluator: &mut Evaluator<'a>,
        show: impl Fn(Value<'a>) -> Value<'a>,
    ) -> EvalResult<String> {
        let mut rendered = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => rendered.push_str(text),
                Piece::Value(expr) => {
                    match evaluator.eval(expr).and_then(|value| value.check_size().map(|()| value)) {
                        Ok(value) => drop(write!(rendered, "{}", show(value))),
                        Err(EvalError::Unknown) => rendered.push('?'),
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        Ok(rendered)
    }
}
