//! The parser's syntax tree to an [`Expr`]. CEL has no type checker here, so every name is checked now.

mod calls;
mod loops;

use std::sync::Arc;

use cel::common::ast::{EntryExpr, Expr as Syntax, IdedExpr, LiteralValue};
use serde_json::Value as Json;

use super::compile::{MOST_LEVELS, Resolved};
use super::{CompileError, Compiled, Compiler, Definition, Expr, Level, Uses, Variable};
use crate::rule::nearest;

type Lowered = Result<Expr, CompileError>;

const TYPES: [&str; 7] = ["string", "int", "double", "bool", "list", "map", "null_type"];

pub(super) struct Lowering<'l, 's> {
    compiler: &'l mut Compiler<'s>,
    source: &'l str,
    locals: Vec<&'l str>,
    level: Level,
    uses: Uses,
    depth: usize,
    height: usize,
    looks_everywhere: bool,
}

impl<'l, 's> Lowering<'l, 's> {
    pub fn run(
        compiler: &'l mut Compiler<'s>,
        source: &'l str,
        parameters: &[&'l str],
        syntax: &'l IdedExpr,
    ) -> Result<Compiled, CompileError> {
        let (locals, uses) = (parameters.to_vec(), Uses::default());
        let mut this = Self {
            compiler,
            source,
            locals,
            level: Level::SCAN,
            uses,
            depth: 0,
            height: 0,
            looks_everywhere: false,
        };
        let expr = this.lower(syntax)?;
        if this.looks_everywhere && (this.level > Level::SCAN || !parameters.is_empty()) {
            return Err(this
                .error("`everywhere` would run for each object here: give it a `let` or a term of its own"));
        }
        Ok(Compiled { expr, level: this.level, uses: this.uses, height: this.height })
    }

    fn error(&self, message: impl Into<String>) -> CompileError {
        CompileError::new(self.source, message)
    }

    fn unknown<'n>(&self, what: &str, name: &str, known: impl Iterator<Item = &'n str>) -> CompileError {
        let hint = nearest(name, known).map(|near| format!("; did you mean `{near}`?"));
        self.error(format!("unknown {what} `{name}`{}", hint.unwrap_or_default()))
    }

    fn depends_on(&mut self, level: Level) {
        self.level = self.level.max(level);
    }

    fn lower(&mut self, syntax: &'l IdedExpr) -> Lowered {
        if self.depth == MOST_LEVELS {
            return Err(self.error(format!("the expression is more than {MOST_LEVELS} levels deep")));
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
            Syntax::Struct(_) | Syntax::Unspecified => Err(self.error("message literals are not supported")),
        };
        self.depth -= 1;
        lowered
    }

    /// An optional would compare as false in Kubernetes, so it is refused where a value belongs.
    fn value(&mut self, syntax: &'l IdedExpr) -> Lowered {
        let expr = self.lower(syntax)?;
        if expr.is_optional() {
            return Err(self.error(
                "an optional (`.?`) stands where a value belongs: add `.orValue(…)` or `.hasValue()`",
            ));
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
                return Err(self.error("unsigned and bytes literals are not supported"));
            }
        }))
    }

    fn name(&mut self, name: &str) -> Lowered {
        if let Some(position) = self.locals.iter().rposition(|local| *local == name) {
            return Ok(Expr::Local(position));
        }
        if let Some(&(_, variable, level)) = Variable::ALL.iter().find(|(own, ..)| *own == name) {
            self.depends_on(level);
            self.uses.add_variable(variable);
            return Ok(Expr::Variable(variable));
        }
        match self.compiler.resolve(name)? {
            Some(Resolved::Each(depth)) => {
                self.depends_on(Level::each(depth));
                Ok(Expr::Each(depth))
            }
            Some(Resolved::Definition(definition)) => self.apply(definition, &[]),
            None => TYPES.into_iter().find(|own| *own == name).map(Expr::Type).ok_or_else(|| {
                self.unknown(
                    "name",
                    name,
                    self.compiler.known_names().chain(Variable::ALL.map(|(own, ..)| own)),
                )
            }),
        }
    }

    fn apply(&mut self, definition: Arc<Definition>, arguments: &'l [IdedExpr]) -> Lowered {
        if arguments.len() != definition.parameters {
            let (name, wanted) = (&definition.name, definition.parameters);
            return Err(self.error(format!("`{name}` takes {wanted} arguments, not {}", arguments.len())));
        }
        self.depends_on(definition.body.level);
        self.uses.extend(&definition.body.uses);
        self.height = self.height.max(self.depth + definition.body.height);
        Ok(match &definition.body.expr {
            Expr::Constant(value) if arguments.is_empty() => Expr::Constant(value.clone()),
            _ if arguments.is_empty() => Expr::Term(definition),
            _ => Expr::Apply(
                definition,
                arguments.iter().map(|argument| self.lower(argument)).collect::<Result<_, _>>()?,
            ),
        })
    }

    fn select(&mut self, operand: &'l IdedExpr, field: &str, optional: bool) -> Lowered {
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
                _ => return Err(self.error("optional map entries are not supported")),
            }
        }
        let constants: Option<Json> = entries
            .iter()
            .map(|(key, value)| Some((constant(key)?.as_str()?, constant(value)?.clone())))
            .collect();
        Ok(constants.map_or(Expr::Map(entries), Expr::Constant))
    }
}

fn constant(expr: &Expr) -> Option<&Json> {
    match expr {
        Expr::Constant(value) => Some(value),
        _ => None,
    }
}
