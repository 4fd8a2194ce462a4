//! Parses expressions, and compiles each definition that they name when it is first used.

use std::sync::Arc;

use super::compile_error::CompileError;
use super::declarations::{Declarations, Entry, Source, split_signature};
use super::expr::{Compiled, Definition, Expr, Level, Uses};
use super::lower::{Resolved, Scope, lower};
use super::parsed::Parsed;
use super::table::Table;

/// The parser does not limit chains such as `a.b.c`, so the length of the text must.
const MAX_BYTES: usize = 4096;
const MAX_DEPTH_WITH_TERMS: usize = 200;
const MAX_NESTED_DEFINITIONS: usize = 32;

pub struct Compiler<'d> {
    declarations: &'d Declarations,
    /// The positions of the entries that are being compiled, the innermost last.
    in_progress: Vec<usize>,
    /// What all the expressions that this compiler was given read.
    pub uses: Uses,
}

impl<'d> Compiler<'d> {
    pub fn new(declarations: &'d Declarations) -> Self {
        Self { declarations, in_progress: Vec::new(), uses: Uses::default() }
    }

    /// The list that the variable of `each` with this name and depth runs over.
    pub fn each_range(&mut self, name: &str, depth: usize, source: &str) -> Result<Expr, CompileError> {
        self.in_progress.extend(self.declarations.entries.get_index_of(name));
        let range = self.expression(source)?;
        self.in_progress.clear();
        match range.level < Level::each(depth) {
            true => Ok(range.expr),
            false => Err(CompileError::new("a variable of `each` can only use those before it")),
        }
    }

    /// If the declarations are thorough, compiles those that nothing uses, so that they are checked too.
    pub fn check_definitions(&mut self) -> Result<(), CompileError> {
        let count = if self.declarations.is_thorough { self.declarations.entries.len() } else { 0 };
        (0..count).try_for_each(|position| self.resolve_entry(position).map(drop))
    }

    pub fn expression(&mut self, source: &str) -> Result<Compiled, CompileError> {
        let compiled = self.compile(source, &[])?;
        self.uses.extend(&compiled.uses);
        Ok(compiled)
    }

    fn resolve_entry(&mut self, position: usize) -> Result<Resolved, CompileError> {
        let definition = match &self.declarations.entries[position] {
            Entry::Each(depth) => return Ok(Resolved::Each(*depth)),
            Entry::Constant(definition) => definition,
            Entry::Expression { signature, source, compiled, .. } => match compiled.get() {
                Some(definition) => definition,
                None => {
                    // Two threads may both get here, and then share the first result.
                    let definition = self.define(position, signature, source)?;
                    compiled.get_or_init(|| definition)
                }
            },
        };
        Ok(Resolved::Definition(definition.clone()))
    }

    fn define(
        &mut self,
        position: usize,
        signature: &Source,
        source: &str,
    ) -> Result<Arc<Definition>, CompileError> {
        let (name, parameters) = split_signature(signature);
        if self.in_progress.contains(&position) {
            return Err(CompileError::new(format!("`{name}` is defined by itself")));
        }
        if self.in_progress.len() >= MAX_NESTED_DEFINITIONS {
            return Err(CompileError::new(format!(
                "definitions are nested more than {MAX_NESTED_DEFINITIONS} deep"
            )));
        }
        let parameters: Vec<_> = parameters.collect();
        self.in_progress.push(position);
        // An error that has a path already comes from another definition, which this one uses.
        let body = self
            .compile(source, &parameters)
            .map_err(|error| if error.path.is_root() { error.under(signature) } else { error })?;
        self.in_progress.pop();
        Ok(self.declarations.definition(signature.clone(), parameters.len(), body))
    }

    fn compile(&mut self, source: &str, parameters: &[&str]) -> Result<Compiled, CompileError> {
        if source.trim().is_empty() {
            return Err(CompileError::new("the expression is empty")
                .with_help("quote an expression that starts with `!`, which YAML takes for a tag"));
        }
        if source.len() > MAX_BYTES {
            return Err(CompileError::new(format!("the expression is longer than {MAX_BYTES} bytes"))
                .with_help("name parts of it under `let`, and keep long lists under `data`"));
        }
        let compiled = lower(self, parameters, &parse(source)?)?;
        if compiled.height > MAX_DEPTH_WITH_TERMS {
            let message =
                format!("with its terms, the expression is more than {MAX_DEPTH_WITH_TERMS} levels deep");
            return Err(CompileError::new(message));
        }
        Ok(compiled)
    }
}

impl Scope for Compiler<'_> {
    fn resolve(&mut self, name: &str, arguments: usize) -> Result<Option<Resolved>, CompileError> {
        // Inside its own definition, a name means what it would mean without that definition.
        let entry = self.declarations.entries.get_full(name);
        match (entry, &self.declarations.outer) {
            (Some((position, _, entry)), _)
                if entry.parameters() == arguments && self.in_progress.last() != Some(&position) =>
            {
                self.resolve_entry(position).map(Some)
            }
            (_, Some(outer)) => Compiler::new(outer).resolve(name, arguments),
            (_, None) => Ok(None),
        }
    }

    fn misuse(&self, name: &str, arguments: usize) -> Option<CompileError> {
        let wanted = self.declarations.layers().find_map(|layer| layer.entries.get(name))?.parameters();
        Some(CompileError::new(match wanted == arguments {
            true => format!("`{name}` is defined by itself"),
            false => format!("`{name}` takes {wanted} arguments, not {arguments}"),
        }))
    }

    fn names(&self) -> Vec<&str> {
        let is_suggested =
            |name: &&str| !name.starts_with('_') || self.declarations.entries.contains_key(*name);
        self.declarations.names().map(|(name, _)| name).filter(is_suggested).collect()
    }

    fn tables(&self) -> Vec<(&str, &Arc<Table>)> {
        self.declarations.tables().collect()
    }

    fn new_slot(&self) -> usize {
        self.declarations.new_slot()
    }

    fn is_thorough(&self) -> bool {
        self.declarations.is_thorough
    }
}

fn parse(source: &str) -> Result<Parsed, CompileError> {
    Parsed::new(source).map_err(|errors| {
        let first =
            errors.errors.first().map(|error| format!("{} (at character {})", error.msg, error.pos.1));
        CompileError::new(format!("`{}` is not valid CEL: {}", excerpt(source), first.unwrap_or_default()))
    })
}

fn excerpt(source: &str) -> String {
    let start: String = source.trim().chars().take(60).collect();
    if start.len() < source.trim().len() { start + "…" } else { start }
}
