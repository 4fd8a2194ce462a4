//! The names that a rule, an arm or the files of terms define, and the parsing of their expressions.

use std::sync::Arc;

use cel::parser::PrattParser;

use super::compile_error::CompileError;
use super::expr::{Compiled, Definition, Expr, Level, Uses};
use super::library::Library;
use super::lower::{MAX_DEPTH, Resolved, Scope, is_identifier, lower};

/// The parser does not limit chains such as `a.b.c`, so the length of the text must.
const MAX_BYTES: usize = 4096;
const MAX_DEPTH_WITH_TERMS: usize = 200;
const MAX_NESTED_DEFINITIONS: usize = 32;

#[derive(Clone)]
struct Entry<'s> {
    name: &'s str,
    parameters: usize,
    state: State<'s>,
}

#[derive(Clone)]
enum State<'s> {
    /// Compiled when first used, so that the order of definitions does not matter.
    Declared {
        signature: &'s str,
        source: &'s str,
    },
    Compiling,
    Defined(Arc<Definition>),
    Each(usize),
}

#[derive(Clone)]
pub struct Compiler<'s> {
    library: &'s Library,
    entries: Vec<Entry<'s>>,
    each_depth: usize,
    /// The positions of the entries that are being compiled, the innermost last.
    in_progress: Vec<usize>,
    is_thorough: bool,
    /// What all the expressions that were compiled in this scope read.
    pub uses: Uses,
}

impl<'s> Compiler<'s> {
    /// A thorough compiler also compiles regular expressions, which is too slow for the built-in rules.
    pub fn new(library: &'s Library, is_thorough: bool) -> Self {
        let (entries, in_progress, uses) = Default::default();
        Self { library, entries, each_depth: 0, in_progress, is_thorough, uses }
    }

    /// `signature` is `name` or `name(parameter, ...)`.
    pub fn declare(&mut self, signature: &'s str, source: &'s str) -> Result<(), CompileError> {
        let (name, parameters) = split_signature(signature);
        let state = State::Declared { signature, source };
        self.add(signature, Entry { name, parameters: parameters.len(), state })
    }

    pub fn constant(&mut self, name: &'s str, value: serde_json::Value) -> Result<(), CompileError> {
        let body =
            Compiled { expr: Expr::Constant(value), level: Level::SCAN, uses: Uses::default(), height: 1 };
        self.add(name, Entry { name, parameters: 0, state: State::Defined(self.definition(name, 0, body)) })
    }

    /// Declares the next variable of `each`, and gives its depth.
    pub fn each(&mut self, name: &'s str) -> Result<usize, CompileError> {
        if self.each_depth == Level::MAX_EACH {
            return Err(CompileError::about_key(
                name,
                format!("`each` has more than {} variables", Level::MAX_EACH),
            ));
        }
        self.add(name, Entry { name, parameters: 0, state: State::Each(self.each_depth) })?;
        self.each_depth += 1;
        Ok(self.each_depth - 1)
    }

    /// The list that the variable of `each` at this depth runs over.
    pub fn each_range(&mut self, depth: usize, source: &str) -> Result<Expr, CompileError> {
        let variable =
            self.entries.iter().position(|entry| matches!(entry.state, State::Each(own) if own == depth));
        self.in_progress.extend(variable);
        let range = self.expression(source)?;
        self.in_progress.clear();
        match range.level < Level::each(depth) {
            true => Ok(range.expr),
            false => Err(CompileError::new("a variable of `each` can only use those before it")),
        }
    }

    /// Compiles what nothing has used yet, so that it is checked too, and gives every definition.
    pub fn definitions(&mut self) -> Result<Vec<Arc<Definition>>, CompileError> {
        let mut definitions = Vec::new();
        for position in 0..self.entries.len() {
            if let Resolved::Definition(definition) = self.resolve_entry(position)? {
                definitions.push(definition);
            }
        }
        Ok(definitions)
    }

    pub fn expression(&mut self, source: &str) -> Result<Compiled, CompileError> {
        let compiled = self.compile(source, &[])?;
        self.uses.extend(&compiled.uses);
        Ok(compiled)
    }

    fn position_of(&self, name: &str) -> Option<usize> {
        self.entries.iter().rposition(|entry| entry.name == name)
    }

    fn resolve_entry(&mut self, position: usize) -> Result<Resolved, CompileError> {
        let Entry { name, state, .. } = self.entries[position].clone();
        match state {
            State::Defined(definition) => Ok(Resolved::Definition(definition)),
            State::Each(depth) => Ok(Resolved::Each(depth)),
            State::Compiling => Err(CompileError::new(format!("`{name}` is defined by itself"))),
            State::Declared { .. } if self.in_progress.len() >= MAX_NESTED_DEFINITIONS => Err(
                CompileError::new(format!("definitions are nested more than {MAX_NESTED_DEFINITIONS} deep")),
            ),
            State::Declared { signature, source } => {
                let (_, parameters) = split_signature(signature);
                self.entries[position].state = State::Compiling;
                self.in_progress.push(position);
                // An error that has a path already comes from another definition, which this one uses.
                let body = self
                    .compile(source, &parameters)
                    .map_err(|error| if error.path.is_root() { error.under(signature) } else { error })?;
                self.in_progress.pop();
                let definition = self.definition(signature, parameters.len(), body);
                self.entries[position].state = State::Defined(definition.clone());
                Ok(Resolved::Definition(definition))
            }
        }
    }

    fn definition(&self, signature: &str, parameters: usize, body: Compiled) -> Arc<Definition> {
        Arc::new(Definition {
            signature: signature.to_owned(),
            slot: self.library.new_slot(),
            parameters,
            body,
        })
    }

    fn add(&mut self, key: &str, entry: Entry<'s>) -> Result<(), CompileError> {
        let name = entry.name;
        if !is_identifier(name) {
            return Err(CompileError::about_key(key, format!("`{name}` is not a valid name"))
                .with_help("use letters, digits and `_`"));
        }
        if self.position_of(name).is_some() {
            return Err(CompileError::about_key(key, format!("`{name}` is already defined")));
        }
        self.entries.push(entry);
        Ok(())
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
        let parser = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
        let parser = parser.max_recursion_depth(MAX_DEPTH as u16).max_expression_node_count(1500);
        let syntax = parser.parse(source).map_err(|errors| {
            let first =
                errors.errors.first().map(|error| format!("{} (at character {})", error.msg, error.pos.1));
            CompileError::new(format!(
                "`{}` is not valid CEL: {}",
                excerpt(source),
                first.unwrap_or_default()
            ))
        })?;
        let compiled = lower(self, parameters, &syntax)?;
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
        let fits = |position: &usize| {
            self.entries[*position].parameters == arguments && self.in_progress.last() != Some(position)
        };
        if let Some(position) = self.position_of(name).filter(fits) {
            return self.resolve_entry(position).map(Some);
        }
        let term = self.library.terms.get(name).filter(|term| term.parameters == arguments);
        Ok(term.cloned().map(Resolved::Definition))
    }

    fn misuse(&self, name: &str, arguments: usize) -> Option<CompileError> {
        let entry = self.position_of(name).map(|position| &self.entries[position]);
        let wanted =
            entry.map(|entry| entry.parameters).or(self.library.terms.get(name).map(|it| it.parameters))?;
        Some(CompileError::new(match wanted == arguments {
            true => format!("`{name}` is defined by itself"),
            false => format!("`{name}` takes {wanted} arguments, not {arguments}"),
        }))
    }

    fn names(&self) -> Vec<&str> {
        let public_terms =
            self.library.terms.keys().map(String::as_str).filter(|name| !name.starts_with('_'));
        self.entries.iter().map(|entry| entry.name).chain(public_terms).collect()
    }

    fn library(&self) -> &Library {
        self.library
    }

    fn compiles_patterns(&self) -> bool {
        self.is_thorough
    }
}

fn split_signature(signature: &str) -> (&str, Vec<&str>) {
    match signature.strip_suffix(')').and_then(|call| call.split_once('(')) {
        Some((name, list)) => {
            (name, list.split(',').map(str::trim).filter(|name| !name.is_empty()).collect())
        }
        None => (signature, Vec::new()),
    }
}

fn excerpt(source: &str) -> String {
    let start: String = source.trim().chars().take(60).collect();
    if start.len() < source.trim().len() { start + "…" } else { start }
}
