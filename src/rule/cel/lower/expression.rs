//! Names, literals, fields and loops.

use std::sync::Arc;

use serde_json::Value as Json;

use super::scope::{Resolved, Scope};
use crate::data_file::nearest;
use crate::rule::cel::compile_error::CompileError;
use crate::rule::cel::constant::Constant;
use crate::rule::cel::expr::{Compiled, Definition, Expr, Level, Loop, Uses, Variable};
use crate::rule::cel::parsed::Parsed;
use crate::rule::cel::syntax::{LoopKind, MAX_DEPTH, Syntax, Word};

/// A constant is copied to where it is used. Without a limit, constants that hold each other would double at each level.
const MAX_INLINED_ITEMS: usize = 1000;
const TYPES: [&str; 7] = ["string", "int", "double", "bool", "list", "map", "null_type"];

pub(super) type Lowered = Result<Expr, CompileError>;

pub(super) struct Lowering<'l> {
    pub scope: &'l mut dyn Scope,
    pub parsed: &'l Parsed,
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
    parsed: &'l Parsed,
) -> Result<Compiled, CompileError> {
    let (locals, uses) = (parameters.to_vec(), Uses::default());
    let mut lowering = Lowering {
        scope,
        parsed,
        locals,
        uses,
        calls_everywhere: false,
        level: Level::SCAN,
        depth: 0,
        height: 0,
    };
    let expr = lowering.lower(parsed.root())?;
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

    pub fn lower(&mut self, syntax: &'l Syntax) -> Lowered {
        if self.depth == MAX_DEPTH {
            return Err(CompileError::new(format!("the expression is more than {MAX_DEPTH} levels deep")));
        }
        self.depth += 1;
        self.height = self.height.max(self.depth);
        let parsed = self.parsed;
        let lowered = match *syntax {
            Syntax::Null => Ok(Expr::Constant(Constant::Null)),
            Syntax::Bool(value) => Ok(Expr::Constant(Constant::Bool(value))),
            Syntax::Int(value) => Ok(Expr::Constant(Constant::Int(value))),
            Syntax::Double(value) => Ok(Expr::Constant(Constant::Double(value))),
            Syntax::String(value) => Ok(Expr::Constant(Constant::String(parsed.lasting_word(value)))),
            Syntax::Name(name) => self.name(parsed.word(name)),
            Syntax::Has(operand, field) => {
                Ok(Expr::Has(Box::new(self.lower(parsed.node(operand))?), parsed.lasting_word(field)))
            }
            Syntax::Select(operand, field) => self.select(parsed.node(operand), field, false),
            Syntax::Call { name, receiver, arguments } => {
                self.call(parsed.word(name), receiver.map(|it| parsed.node(it)), parsed.nodes(arguments))
            }
            Syntax::Loop { kind, range, variables, filter, body } => {
                let filter = filter.map(|it| parsed.node(it));
                self.new_loop(kind, parsed.node(range), parsed.nodes(variables), filter, parsed.node(body))
            }
            Syntax::List(items) => self.list(parsed.nodes(items)),
            Syntax::OptionalItem(item) => self.lower(parsed.node(item)),
            Syntax::Map(entries) => self.map(parsed.nodes(entries).as_chunks().0),
            Syntax::Unsupported(message) => Err(CompileError::new(parsed.word(message))),
        };
        self.depth -= 1;
        lowered
    }

    /// Lowers an operand that must not be an optional. In Kubernetes, comparing one with a value is silently false.
    pub fn value(&mut self, syntax: &'l Syntax) -> Lowered {
        let expr = self.lower(syntax)?;
        if expr.is_optional() {
            return Err(CompileError::new("an optional (`.?`) stands where a value belongs")
                .with_help("add `.orValue(…)` or `.hasValue()`"));
        }
        Ok(expr)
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
    pub fn defined(&mut self, name: &str, arguments: &'l [Syntax]) -> Result<Option<Expr>, CompileError> {
        match self.scope.resolve(name, arguments.len())? {
            Some(Resolved::Each(depth)) => {
                self.depends_on(Level::each(depth));
                Ok(Some(Expr::Each(depth)))
            }
            Some(Resolved::Definition(definition)) => self.apply(definition, arguments).map(Some),
            None => Ok(None),
        }
    }

    fn apply(&mut self, definition: Arc<Definition>, arguments: &'l [Syntax]) -> Lowered {
        self.depends_on(definition.body.level);
        self.uses.extend(&definition.body.uses);
        self.height = self.height.max(self.depth + definition.body.height);
        Ok(match &definition.body.expr {
            Expr::Constant(value) if arguments.is_empty() && is_small(value) => Expr::Constant(value.clone()),
            _ if arguments.is_empty() => Expr::Term(definition),
            _ => Expr::Apply(
                definition,
                arguments.iter().map(|argument| self.lower(argument)).collect::<Result<_, _>>()?,
            ),
        })
    }

    pub fn select(&mut self, operand: &'l Syntax, field: Word, optional: bool) -> Lowered {
        let operand = Box::new(self.lower(operand)?);
        Ok(Expr::Select {
            optional: optional || operand.is_optional(),
            operand,
            field: self.parsed.lasting_word(field),
        })
    }

    fn new_loop(
        &mut self,
        kind: LoopKind,
        range: &'l Syntax,
        variables: &[Syntax],
        filter: Option<&'l Syntax>,
        body: &'l Syntax,
    ) -> Lowered {
        let range = self.value(range)?;
        let name = |it: &Syntax| if let Syntax::Name(name) = it { self.parsed.word(*name) } else { "" };
        self.locals.extend(variables.iter().map(name));
        let filter = filter.map(|filter| self.value(filter)).transpose()?;
        let body = if kind == LoopKind::Collect { self.lower(body)? } else { self.value(body)? };
        self.locals.truncate(self.locals.len() - variables.len());
        Ok(Expr::Loop(Box::new(Loop { kind, range, has_two_variables: variables.len() == 2, filter, body })))
    }

    fn list(&mut self, syntax: &'l [Syntax]) -> Lowered {
        let mut items = Vec::with_capacity(syntax.len());
        for item in syntax {
            items.push(match *item {
                Syntax::OptionalItem(item) => (self.lower(self.parsed.node(item))?, true),
                _ => (self.lower(item)?, false),
            });
        }
        let constants: Option<Json> = items.iter().map(|(item, _)| constant(item)).collect();
        Ok(constants.map_or(Expr::List(items), |json| Expr::Constant(json.into())))
    }

    fn map(&mut self, syntax: &'l [[Syntax; 2]]) -> Lowered {
        let mut entries = Vec::with_capacity(syntax.len());
        for [key, value] in syntax {
            entries.push((self.value(key)?, self.lower(value)?));
        }
        let constants: Option<Json> =
            entries.iter().map(|(key, value)| Some((key.as_constant_str()?, constant(value)?))).collect();
        Ok(constants.map_or(Expr::Map(entries), |json| Expr::Constant(json.into())))
    }
}

fn is_small(constant: &Constant) -> bool {
    !matches!(constant, Constant::Collection(json) if count_items(json) > MAX_INLINED_ITEMS)
}

fn count_items(value: &Json) -> usize {
    match value {
        Json::Array(items) => 1 + items.iter().map(count_items).sum::<usize>(),
        Json::Object(map) => 1 + map.values().map(count_items).sum::<usize>(),
        _ => 1,
    }
}

fn constant(expr: &Expr) -> Option<Json> {
    match expr {
        Expr::Constant(value) => Some(value.to_json()),
        _ => None,
    }
}
