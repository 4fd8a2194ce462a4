//! Loops. The parser expands `all`, `map` and the like into folds. They are recognised here, so that they run as plain
//! loops and export under their own names.

use cel::common::ast::{CallExpr, ComprehensionExpr, Expr as Syntax, IdedExpr, operators};

use super::expression::{Lowered, Lowering};
use crate::rule::cel::compile_error::CompileError;
use crate::rule::cel::expr::{Expr, Loop, LoopKind};

impl<'l> Lowering<'l> {
    pub(super) fn comprehension(&mut self, fold: &'l ComprehensionExpr) -> Lowered {
        let (kind, filter, body) = match call_of(&fold.loop_step) {
            Some((operators::LOGICAL_OR, [_, body])) => (LoopKind::Exists, None, Some(body)),
            Some((operators::LOGICAL_AND, [_, body])) => (LoopKind::All, None, Some(body)),
            Some((operators::CONDITIONAL, [test, step, _])) => match appended(step) {
                Some(body) => (LoopKind::Collect, Some(test), Some(body)),
                None => (LoopKind::ExistsOne, None, Some(test)),
            },
            _ => (LoopKind::Collect, None, appended(&fold.loop_step)),
        };
        let body = body.ok_or_else(|| CompileError::new("this kind of loop is not supported"))?;
        self.build_loop(kind, &fold.iter_range, &[&fold.iter_var], filter, body)
    }

    /// The parser leaves these as plain calls.
    pub(super) fn two_variable_loop(&mut self, call: &'l CallExpr) -> Option<Lowered> {
        let (kind, first, second, filter, body) = match (call.func_name.as_str(), call.args.as_slice()) {
            ("all", [first, second, body]) => (LoopKind::All, first, second, None, body),
            ("exists", [first, second, body]) => (LoopKind::Exists, first, second, None, body),
            ("existsOne", [first, second, body]) => (LoopKind::ExistsOne, first, second, None, body),
            ("transformList", [first, second, body]) => (LoopKind::Collect, first, second, None, body),
            ("transformList", [first, second, filter, body]) => {
                (LoopKind::Collect, first, second, Some(filter), body)
            }
            _ => return None,
        };
        let (Syntax::Ident(first), Syntax::Ident(second)) = (&first.expr, &second.expr) else { return None };
        Some(self.build_loop(kind, call.target.as_ref()?, &[first, second], filter, body))
    }

    fn build_loop(
        &mut self,
        kind: LoopKind,
        range: &'l IdedExpr,
        variables: &[&'l str],
        filter: Option<&'l IdedExpr>,
        body: &'l IdedExpr,
    ) -> Lowered {
        let range = self.value(range)?;
        self.locals.extend(variables);
        let filter = filter.map(|filter| self.value(filter)).transpose()?;
        let body = if kind == LoopKind::Collect { self.lower(body)? } else { self.value(body)? };
        self.locals.truncate(self.locals.len() - variables.len());
        Ok(Expr::Loop(Box::new(Loop { kind, range, has_two_variables: variables.len() == 2, filter, body })))
    }
}

fn call_of(syntax: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    match &syntax.expr {
        Syntax::Call(call) => Some((&call.func_name, &call.args)),
        _ => None,
    }
}

/// The `item` of `result + [item]`.
fn appended(step: &IdedExpr) -> Option<&IdedExpr> {
    match call_of(step)? {
        (operators::ADD, [_, IdedExpr { expr: Syntax::List(list), .. }]) => list.elements.first(),
        _ => None,
    }
}
