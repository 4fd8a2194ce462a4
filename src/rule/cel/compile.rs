//! Names in scope, and the limits on expressions.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use cel::parser::PrattParser;
use rustc_hash::FxHashMap;

use super::lower::Lowering;
use super::{Compiled, Definition, Expr, Level, Table, Uses, Variable};

/// The parser does not bound chains such as `a.b.c`, so their length must.
const MOST_BYTES: usize = 4096;
pub(super) const MOST_LEVELS: usize = 64;
const MOST_LEVELS_WITH_TERMS: usize = 200;
const MOST_NESTED_TERMS: usize = 32;

#[derive(Clone, Debug)]
pub struct CompileError {
    /// The value in the file that is at fault, by which its line is found.
    pub near: String,
    pub message: String,
}

impl CompileError {
    pub fn new(near: &str, message: impl Into<String>) -> Self {
        Self { near: near.to_owned(), message: message.into() }
    }

    pub(super) fn within(self, part: &str, whole: &str) -> Self {
        if self.near == part { Self::new(whole, self.message) } else { self }
    }
}

/// What all rules share.
#[derive(Debug, Default)]
pub struct Library {
    pub terms: FxHashMap<String, Arc<Definition>>,
    pub tables: FxHashMap<String, Arc<Table>>,
    slots: AtomicUsize,
}

impl Library {
    pub(super) fn new_slot(&self) -> usize {
        self.slots.fetch_add(1, Ordering::Relaxed)
    }
}

#[derive(Clone)]
enum Name<'s> {
    /// Compiled when first used, so that the order of definitions does not matter.
    Declared {
        parameters: Vec<&'s str>,
        source: &'s str,
    },
    Compiling,
    Defined(Arc<Definition>),
    Each(usize),
}

pub(super) enum Resolved {
    Definition(Arc<Definition>),
    Each(usize),
}

/// The scope of a rule, an arm or a file of terms.
#[derive(Clone)]
pub struct Compiler<'s> {
    pub(super) library: &'s Library,
    names: Vec<(&'s str, Name<'s>)>,
    each_depth: usize,
    nesting: usize,
    /// Also compile regular expressions now, which is too slow for the built-in rules.
    pub(super) is_thorough: bool,
    /// Of all that was compiled in this scope.
    pub uses: Uses,
}

impl<'s> Compiler<'s> {
    pub fn new(library: &'s Library, is_thorough: bool) -> Self {
        Self { library, names: Vec::new(), each_depth: 0, nesting: 0, is_thorough, uses: Uses::default() }
    }

    /// `signature` is `name` or `name(parameter, ...)`.
    pub fn declare(&mut self, signature: &'s str, source: &'s str) -> Result<(), CompileError> {
        let (name, parameters) = match signature.strip_suffix(')').and_then(|call| call.split_once('(')) {
            Some((name, parameters)) => {
                (name, parameters.split(',').map(str::trim).filter(|p| !p.is_empty()).collect())
            }
            None => (signature, Vec::new()),
        };
        self.add(name, Name::Declared { parameters, source }).map_err(|error| error.within(name, signature))
    }

    pub fn constant(&mut self, name: &'s str, value: serde_json::Value) -> Result<(), CompileError> {
        let body =
            Compiled { expr: Expr::Constant(value), level: Level::SCAN, uses: Uses::default(), height: 1 };
        self.add(name, Name::Defined(self.definition(name, 0, body)))
    }

    /// Declares the next variable of `each`, and gives its depth.
    pub fn each(&mut self, name: &'s str) -> Result<usize, CompileError> {
        if self.each_depth == Level::DEEPEST_EACH {
            return Err(CompileError::new(
                name,
                format!("`each` has more than {} variables", Level::DEEPEST_EACH),
            ));
        }
        self.add(name, Name::Each(self.each_depth))?;
        self.each_depth += 1;
        Ok(self.each_depth - 1)
    }

    /// Compiles what nothing has used yet, so that it is checked too, and gives every definition.
    pub fn definitions(&mut self) -> Result<Vec<Arc<Definition>>, CompileError> {
        let resolved = (0..self.names.len()).map(|position| self.resolve_own(position));
        let definitions = resolved.filter_map(|resolved| match resolved {
            Ok(Resolved::Definition(definition)) => Some(Ok(definition)),
            Ok(Resolved::Each(_)) => None,
            Err(error) => Some(Err(error)),
        });
        definitions.collect()
    }

    pub fn expression(&mut self, source: &str) -> Result<Compiled, CompileError> {
        let compiled = self.compile(source, &[])?;
        self.uses.extend(&compiled.uses);
        Ok(compiled)
    }

    pub(super) fn resolve(&mut self, name: &str) -> Result<Option<Resolved>, CompileError> {
        match self.names.iter().rposition(|(own, _)| *own == name) {
            Some(position) => self.resolve_own(position).map(Some),
            None => Ok(self.library.terms.get(name).cloned().map(Resolved::Definition)),
        }
    }

    pub(super) fn known_names(&self) -> impl Iterator<Item = &str> {
        self.names.iter().map(|(name, _)| *name).chain(self.library.terms.keys().map(String::as_str))
    }

    fn resolve_own(&mut self, position: usize) -> Result<Resolved, CompileError> {
        let (name, entry) = self.names[position].clone();
        match entry {
            Name::Defined(definition) => Ok(Resolved::Definition(definition)),
            Name::Each(depth) => Ok(Resolved::Each(depth)),
            Name::Compiling => Err(CompileError::new(name, format!("`{name}` is defined by itself"))),
            Name::Declared { .. } if self.nesting == MOST_NESTED_TERMS => Err(CompileError::new(
                name,
                format!("definitions are nested more than {MOST_NESTED_TERMS} deep"),
            )),
            Name::Declared { parameters, source } => {
                self.names[position].1 = Name::Compiling;
                self.nesting += 1;
                let body = self.compile(source, &parameters)?;
                self.nesting -= 1;
                let definition = self.definition(name, parameters.len(), body);
                self.names[position].1 = Name::Defined(definition.clone());
                Ok(Resolved::Definition(definition))
            }
        }
    }

    fn definition(&self, name: &str, parameters: usize, body: Compiled) -> Arc<Definition> {
        Arc::new(Definition { name: name.to_owned(), slot: self.library.new_slot(), parameters, body })
    }

    fn add(&mut self, name: &'s str, entry: Name<'s>) -> Result<(), CompileError> {
        let is_identifier = name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_');
        if !is_identifier {
            return Err(CompileError::new(name, format!("`{name}` is no name: use letters, digits and _")));
        }
        if self.names.iter().any(|(own, _)| *own == name)
            || Variable::ALL.iter().any(|(own, ..)| *own == name)
        {
            return Err(CompileError::new(name, format!("`{name}` is already defined")));
        }
        self.names.push((name, entry));
        Ok(())
    }

    fn compile(&mut self, source: &str, parameters: &[&str]) -> Result<Compiled, CompileError> {
        if source.len() > MOST_BYTES {
            return Err(CompileError::new(
                source,
                format!("the expression is longer than {MOST_BYTES} bytes"),
            ));
        }
        let parser = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
        let syntax = parser
            .max_recursion_depth(MOST_LEVELS as u16)
            .max_expression_node_count(1500)
            .parse(source)
            .map_err(|errors| {
                let first = errors
                    .errors
                    .first()
                    .map(|error| format!("{} (at character {})", error.msg, error.pos.1));
                CompileError::new(
                    source,
                    format!("`{}` is not valid CEL: {}", excerpt(source), first.unwrap_or_default()),
                )
            })?;
        let compiled = Lowering::run(self, source, parameters, &syntax)?;
        if compiled.height > MOST_LEVELS_WITH_TERMS {
            let message =
                format!("with its terms, the expression is more than {MOST_LEVELS_WITH_TERMS} levels deep");
            return Err(CompileError::new(source, message));
        }
        Ok(compiled)
    }
}

fn excerpt(source: &str) -> String {
    let start: String = source.trim().chars().take(60).collect();
    if start.len() < source.trim().len() { start + "…" } else { start }
}
