//! Names, literals and fields.

use std::sync::Arc;

use cel::common::ast::{EntryExpr, Expr as Syntax, IdedExpr, LiteralValue};
use serde_json::Value as Json;

use super::scope::{Resolved, Scope};
use crate::data_file::nearest;
use crate::rule::cel::compile_error::CompileError;
use crate::rule::cel::expr::{Compiled, Definition, Expr, Level, Uses, Variable};

pub const MAX_DEPTH: usize = 64;
/// A constant is copied to where it is used. Without a limit, constants that hold each other would double at each level.
const MAX_INLINED_ITEMS: usize = 1000;
const TYPES: [&str; 7] = ["string", "int", "double", "bool", "list", "map", "null_type"];

pub(super) type Lowered = Result<Expr, CompileError>;

pub(super) struct Lowering<'l> {
    pub scope: &'l mut dyn Scope,
    pub locals: Vec<&'l str>,
    pub uses: Uses,
    pub calls_everywhere: bool,
    level: Level,
    depth: usize,
    height: usize,
}

pub fn lower<'l>(
    scope: &'l mut dyn Scope,
    parameters: &[&'l str],
    syntax: &'l IdedExpr,
) -> Result<Compiled, CompileError> {
    let (locals, uses) = (parameters.to_vec(), Uses::default());
    let mut lowering =
        Lowering { scope, locals, uses, calls_everywhere: false, level: Level::SCAN, depth: 0, height: 0 };
    let expr = lowering.lower(syntax)?;
    let Lowering { level, uses, height, calls_everywhere, .. } = lowering;
    if calls_everywhere && (level > Level::SCAN || !parameters.is_empty()) {
        return Err(CompileError::new("`everywhere` would run for each object here")
            .with_help("give it a `let` or a term of its own"));
    }
    Ok(Compiled { expr, level, uses, height })
}

pub(super) fn unknown<'n>(what: &str, name: &str, known: impl Iterator<Item = &'n str>) -> CompileError {
    let help = nearest(name, known).map(|nearest| format!("did you mean `{nearest}`?"));
    CompileError { help, ..CompileError::new(format!("unknown {what} `{name}`")) }
}

impl<'l> Lowering<'l> {
    pub fn depends_on(&mut self, level: Level) {
        self.level = self.level.max(level);
    }

    pub fn lower(&mut self, syntax: &'l IdedExpr) -> Lowered {
        if self.depth == MAX_DEPTH {
            return Err(CompileError::new(format!("the expression is more than {MAX_DEPTH} levels deep")));
        }
        self.depth += 1;
        self.height = self.height.max(self.depth);
        let lowered = match &syntax.expr {
            Syntax::Literal(literal) => self.literal(literal),
            Syntax::Ident(name) => self.name(name),
            Syntax::Select(select) if select.test => {
                Ok(Expr::Has(Box::new(self.lower(&select.operand)?), select.field.clone()))
            }
            Syntax::Select(select) => self.select(&select.operand, &select.field, false),
            Syntax::Call(call) => self.call(call),
            Syntax::Comprehension(comprehension) => self.comprehension(comprehension),
            Syntax::List(list) => self.list(&list.elements, &list.optional_indices),
            Syntax::Map(map) => self.map(map.entries.iter().map(|entry| &entry.expr)),
            Syntax::Struct(_) | Syntax::Unspecified => {
                Err(CompileError::new("message literals are not supported"))
            }
        };
        self.depth -= 1;
        lowered
    }

    /// Lowers an operand that must not be an optional. In Kubernetes, comparing one with a value is silently false.
    pub fn value(&mut self, syntax: &'l IdedExpr) -> Lowered {
        let expr = self.lower(syntax)?;
        if expr.is_optional() {
            return Err(CompileError::new("an optional (`.?`) stands where a value belongs")
                .with_help("add `.orValue(…)` or `.hasValue()`"));
        }
        Ok(expr)
    }

    fn literal(&self, literal: &LiteralValue) -> Lowered {
        Ok(Expr::Constant(match literal {
            LiteralValue::Null => Json::Null,
            LiteralValue::Boolean(value) => (*value.inner()).into(),
            LiteralValue::Int(value) => (*value.inner()).into(),
            LiteralValue::Double(value) => (*value.inner()).into(),
            LiteralValue::String(value) => value.inner().into(),
            LiteralValue::UInt(_) | LiteralValue::Bytes(_) => {
                return Err(CompileError::new("unsigned and bytes literals are not supported"));
            }
        }))
    }

    fn name(&mut self, name: &str) -> Lowered {
        if let Some(position) = self.locals.iter().rposition(|local| *local == name) {
            return Ok(Expr::Local(position));
        }
        if let Some(defined) = self.defined(name, &[])? {
            return Ok(defined);
        }
        if let Some(&(_, variable, level)) = Variable::ALL.iter().find(|(own, ..)| *own == name) {
            self.depends_on(level);
            self.uses.add_variable(variable);
            return Ok(Expr::Variable(variable));
        }
        TYPES.into_iter().find(|own| *own == name).map(Expr::Type).ok_or_else(|| {
            let known = self.scope.names().into_iter().chain(Variable::ALL.map(|(own, ..)| own));
            self.scope.misuse(name, 0).unwrap_or_else(|| unknown("name", name, known))
        })
    }

    /// A use of a term, a `let`, a constant or a variable of `each`, if one has this name and takes these arguments.
    pub fn defined(&mut self, name: &str, arguments: &'l [IdedExpr]) -> Result<Option<Expr>, CompileError> {
        match self.scope.resolve(name, arguments.len())? {
            Some(Resolved::Each(depth)) => {
                self.depends_on(Level::each(depth));
                Ok(Some(Expr::Each(depth)))
            }
            Some(Resolved::Definition(definition)) => self.apply(definition, arguments).map(Some),
            None => Ok(None),
        }
    }

    fn apply(&mut self, definition: Arc<Definition>, arguments: &'l [IdedExpr]) -> Lowered {
        self.depends_on(definition.body.level);
        self.uses.extend(&definition.body.uses);
        self.height = self.height.max(self.depth + definition.body.height);
        Ok(match &definition.body.expr {
            Expr::Constant(value) if arguments.is_empty() && count_items(value) <= MAX_INLINED_ITEMS => {
                Expr::Constant(value.clone())
            }
            _ if arguments.is_empty() => Expr::Term(definition),
            _ => Expr::Apply(
                definition,
                arguments.iter().map(|argument| self.lower(argument)).collect::<Result<_, _>>()?,
            ),
        })
    }

    pub fn select(&mut self, operand: &'l IdedExpr, field: &str, optional: bool) -> Lowered {
        let operand = Box::new(self.lower(operand)?);
        Ok(Expr::Select { optional: optional || operand.is_optional(), operand, field: field.to_owned() })
    }

    fn list(&mut self, elements: &'l [IdedExpr], optional: &[usize]) -> Lowered {
        let mut items = Vec::new();
        for (position, element) in elements.iter().enumerate() {
            items.push((self.lower(element)?, optional.contains(&position)));
        }
        let constants: Option<Json> = items.iter().map(|(item, _)| constant(item).cloned()).collect();
        Ok(constants.map_or(Expr::List(items), Expr::Constant))
    }

    fn map(&mut self, syntax: impl Iterator<Item = &'l EntryExpr>) -> Lowered {
        let mut entries = Vec::new();
        for entry in syntax {
            match entry {
                EntryExpr::MapEntry(entry) if !entry.optional => {
                    entries.push((self.value(&entry.key)?, self.lower(&entry.value)?))
                }
                _ => return Err(CompileError::new("optional map entries are not supported")),
            }
        }
        let constants: Option<Json> = entries
            .iter()
            .map(|(key, value)| Some((constant(key)?.as_str()?, constant(value)?.clone())))
            .collect();
        Ok(constants.map_or(Expr::Map(entries), Expr::Constant))
    }
}

fn count_items(value: &Json) -> usize {
    match value {
        Json::Array(items) => 1 + items.iter().map(count_items).sum::<usize>(),
        Json::Object(map) => 1 + map.values().map(count_items).sum::<usize>(),
        _ => 1,
    }
}

fn constant(expr: &Expr) -> Option<&Json> {
    match expr {
        Expr::Constant(value) => Some(value),
        _ => None,
    }
}
