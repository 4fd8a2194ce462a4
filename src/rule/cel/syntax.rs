//! The syntax tree of an expression. build.rs shares this file, and so parses the built-in rules ahead of time.

use std::hash::BuildHasher;

use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use cel::parser::{ParseErrors, PrattParser};
use serde::{Deserialize, Serialize};

pub const MAX_DEPTH: usize = 64;

#[derive(Debug, Deserialize, PartialEq, Serialize)]
pub enum Syntax<'s> {
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    String(&'s str),
    Name(&'s str),
    Select(Box<Self>, &'s str),
    Has(Box<Self>, &'s str),
    /// An operator too, under the name that `cel::common::ast::operators` gives it.
    Call {
        name: &'s str,
        receiver: Option<Box<Self>>,
        arguments: Vec<Self>,
    },
    Loop {
        kind: LoopKind,
        range: Box<Self>,
        variables: Vec<&'s str>,
        filter: Option<Box<Self>>,
        body: Box<Self>,
    },
    /// Each item, and whether it is left out when absent.
    List(Vec<(Self, bool)>),
    Map(Vec<(Self, Self)>),
    /// Valid CEL that rules cannot use, with the message that says so.
    Unsupported(&'s str),
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub enum LoopKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`.
    Collect,
}

pub fn parse(source: &str) -> Result<IdedExpr, ParseErrors> {
    let parser = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
    parser.max_recursion_depth(MAX_DEPTH as u16).max_expression_node_count(1500).parse(source)
}

/// What the expressions that were parsed ahead of time are found by.
pub fn hash(source: &str) -> u32 {
    rustc_hash::FxBuildHasher.hash_one(source) as u32
}

impl<'s> Syntax<'s> {
    pub fn new(parsed: &'s IdedExpr) -> Self {
        Self::at_depth(parsed, 0)
    }

    fn at_depth(parsed: &'s IdedExpr, depth: usize) -> Self {
        // The parser does not limit a chain such as `a.b.c`. Lowering refuses it before it gets to this node.
        if depth > MAX_DEPTH {
            return Self::Unsupported("the expression is too deep");
        }
        let part = |part| Self::at_depth(part, depth + 1);
        let new_loop = |Loop { kind, range, variables, filter, body }| Self::Loop {
            kind,
            range: Box::new(part(range)),
            variables,
            filter: filter.map(|filter| Box::new(part(filter))),
            body: Box::new(part(body)),
        };
        match &parsed.expr {
            Expr::Literal(literal) => Self::literal(literal),
            Expr::Ident(name) => Self::Name(name),
            Expr::Select(select) if select.test => Self::Has(Box::new(part(&select.operand)), &select.field),
            Expr::Select(select) => Self::Select(Box::new(part(&select.operand)), &select.field),
            Expr::Call(call) => Loop::with_two_variables(call).map(new_loop).unwrap_or_else(|| Self::Call {
                name: &call.func_name,
                receiver: call.target.as_deref().map(|receiver| Box::new(part(receiver))),
                arguments: call.args.iter().map(part).collect(),
            }),
            Expr::Comprehension(fold) => {
                Loop::of_fold(fold).map_or(Self::Unsupported("this kind of loop is not supported"), new_loop)
            }
            Expr::List(list) => {
                let item = |(position, item)| (part(item), list.optional_indices.contains(&position));
                Self::List(list.elements.iter().enumerate().map(item).collect())
            }
            Expr::Map(map) => {
                let entries = map.entries.iter().map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(it) if !it.optional => Some((part(&it.key), part(&it.value))),
                    _ => None,
                });
                let unsupported = Self::Unsupported("optional map entries are not supported");
                entries.collect::<Option<_>>().map_or(unsupported, Self::Map)
            }
            Expr::Struct(_) | Expr::Unspecified => Self::Unsupported("message literals are not supported"),
        }
    }

    fn literal(literal: &'s LiteralValue) -> Self {
        match literal {
            LiteralValue::Null => Self::Null,
            LiteralValue::Boolean(value) => Self::Bool(*value.inner()),
            LiteralValue::Int(value) => Self::Int(*value.inner()),
            LiteralValue::Double(value) => Self::Double(*value.inner()),
            LiteralValue::String(value) => Self::String(value.inner()),
            LiteralValue::UInt(_) | LiteralValue::Bytes(_) => {
                Self::Unsupported("unsigned and bytes literals are not supported")
            }
        }
    }
}

struct Loop<'s> {
    kind: LoopKind,
    range: &'s IdedExpr,
    variables: Vec<&'s str>,
    filter: Option<&'s IdedExpr>,
    body: &'s IdedExpr,
}

impl<'s> Loop<'s> {
    /// The parser expands `all`, `map` and the like into folds. Rules run them as plain loops, and export them by name.
    fn of_fold(fold: &'s ComprehensionExpr) -> Option<Self> {
        let (kind, filter, body) = match call_of(&fold.loop_step) {
            Some((operators::LOGICAL_OR, [_, body])) => (LoopKind::Exists, None, body),
            Some((operators::LOGICAL_AND, [_, body])) => (LoopKind::All, None, body),
            Some((operators::CONDITIONAL, [test, step, _])) => match appended(step) {
                Some(body) => (LoopKind::Collect, Some(test), body),
                None => (LoopKind::ExistsOne, None, test),
            },
            _ => (LoopKind::Collect, None, appended(&fold.loop_step)?),
        };
        Some(Self { kind, range: &fold.iter_range, variables: vec![&fold.iter_var], filter, body })
    }

    /// The parser leaves these as plain calls.
    fn with_two_variables(call: &'s CallExpr) -> Option<Self> {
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
        let (Expr::Ident(first), Expr::Ident(second)) = (&first.expr, &second.expr) else { return None };
        Some(Self { kind, range: call.target.as_deref()?, variables: vec![first, second], filter, body })
    }
}

fn call_of(parsed: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    match &parsed.expr {
        Expr::Call(call) => Some((&call.func_name, &call.args)),
        _ => None,
    }
}

/// The `item` of `result + [item]`.
fn appended(step: &IdedExpr) -> Option<&IdedExpr> {
    match call_of(step)? {
        (operators::ADD, [_, IdedExpr { expr: Expr::List(list), .. }]) => list.elements.first(),
        _ => None,
    }
}
