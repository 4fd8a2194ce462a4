//! Text with `{{ expression }}` in it.

use std::fmt::Write;

use super::compile_error::CompileError;
use super::compiler::Compiler;
use super::eval::Evaluator;
use super::expr::Expr;
use super::value::{EvalError, EvalResult};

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

    pub fn render<'a>(&'a self, evaluator: &mut Evaluator<'a>) -> EvalResult<String> {
        let mut rendered = String::new();
        for piece in &self.0 {
            match piece {
                Piece::Text(text) => rendered.push_str(text),
                Piece::Value(expr) => {
                    match evaluator.eval(expr).and_then(|value| value.check_size().map(|()| value)) {
                        Ok(value) => drop(write!(rendered, "{value}")),
                        Err(EvalError::Unknown) => rendered.push('?'),
                        Err(error) => return Err(error),
                    }
                }
            }
        }
        Ok(rendered)
    }
}
