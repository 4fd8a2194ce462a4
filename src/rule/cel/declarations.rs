//! The names that the files of terms, a rule or an arm define.

use std::borrow::Cow;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::compile_error::CompileError;
use super::expr::{Compiled, Definition, Expr, Level, Uses};
use super::lower::is_identifier;
use super::table::Table;

/// Borrowed for the built-in terms, which every start declares.
pub(super) type Source = Cow<'static, str>;

/// One layer of names. The layers are the built-in terms, the user's terms, a rule, and an arm.
#[derive(Debug, Default)]
pub struct Declarations {
    pub(super) outer: Option<Arc<Self>>,
    pub(super) entries: IndexMap<Source, Entry, FxBuildHasher>,
    /// Set where the first mistake must be found at once. Otherwise nothing is compiled before its first use.
    pub is_thorough: bool,
    /// An arm may hide a term, but no name of its rule.
    extends_outer: bool,
    tables: IndexMap<String, Arc<Table>, FxBuildHasher>,
    each_depth: usize,
    slots: Arc<AtomicUsize>,
}

#[derive(Debug)]
pub(super) enum Entry {
    Expression { signature: Source, parameters: usize, source: Source, compiled: OnceLock<Arc<Definition>> },
    Constant(Arc<Definition>),
    Each(usize),
}

impl Entry {
    pub fn parameters(&self) -> usize {
        if let Self::Expression { parameters, .. } = self { *parameters } else { 0 }
    }
}

impl Declarations {
    pub fn new(outer: Option<&Arc<Self>>, is_thorough: bool) -> Self {
        let slots = outer.map(|outer| outer.slots.clone()).unwrap_or_default();
        Self { outer: outer.cloned(), is_thorough, slots, ..Self::default() }
    }

    pub fn for_arm(rule: &Arc<Self>) -> Self {
        Self { extends_outer: true, each_depth: rule.each_depth, ..Self::new(Some(rule), rule.is_thorough) }
    }

    /// `signature` is `name` or `name(parameter, ...)`.
    pub fn declare(
        &mut self,
        signature: impl Into<Source>,
        source: impl Into<Source>,
    ) -> Result<(), CompileError> {
        let signature = signature.into();
        let name: Source = match &signature {
            Cow::Borrowed(signature) => split_signature(signature).0.into(),
            Cow::Owned(signature) => split_signature(signature).0.to_owned().into(),
        };
        self.check_name(&signature, &name)?;
        let (parameters, source) = (split_signature(&signature).1.count(), source.into());
        self.entries
            .insert(name, Entry::Expression { signature, parameters, source, compiled: OnceLock::new() });
        Ok(())
    }

    pub fn declare_constant(&mut self, name: &str, value: serde_json::Value) -> Result<(), CompileError> {
        let body = Compiled {
            expr: Expr::Constant(value.into()),
            level: Level::SCAN,
            uses: Uses::default(),
            height: 1,
        };
        self.add(name, Entry::Constant(self.definition(name.to_owned().into(), 0, body)))
    }

    /// Declares the next variable of `each`, and gives its depth.
    pub fn declare_each(&mut self, name: &str) -> Result<usize, CompileError> {
        if self.each_depth == Level::MAX_EACH {
            let message = format!("`each` has more than {} variables", Level::MAX_EACH);
            return Err(CompileError::about_key(name, message));
        }
        self.add(name, Entry::Each(self.each_depth))?;
        self.each_depth += 1;
        Ok(self.each_depth - 1)
    }

    pub fn add_table(&mut self, name: String, table: Table) {
        self.tables.insert(name, Arc::new(table));
    }

    /// Of two tables with one name, the first counts.
    pub fn tables(&self) -> impl Iterator<Item = (&str, &Arc<Table>)> {
        self.layers().flat_map(|layer| &layer.tables).map(|(name, table)| (name.as_str(), table))
    }

    /// Each name with the number of its parameters, the innermost layer first.
    pub fn names(&self) -> impl Iterator<Item = (&str, usize)> {
        self.layers().flat_map(|layer| &layer.entries).map(|(name, entry)| (&**name, entry.parameters()))
    }

    /// This layer, and then those around it.
    pub(super) fn layers(&self) -> impl Iterator<Item = &Self> {
        std::iter::successors(Some(self), |layer| layer.outer.as_deref())
    }

    /// A number that no other definition or lookup has, under which an evaluator caches its result.
    pub(super) fn new_slot(&self) -> usize {
        self.slots.fetch_add(1, Ordering::Relaxed)
    }

    pub(super) fn definition(&self, signature: Source, parameters: usize, body: Compiled) -> Arc<Definition> {
        Arc::new(Definition { signature, slot: self.new_slot(), parameters, body })
    }

    fn add(&mut self, name: &str, entry: Entry) -> Result<(), CompileError> {
        self.check_name(name, name)?;
        self.entries.insert(name.to_owned().into(), entry);
        Ok(())
    }

    fn check_name(&self, key: &str, name: &str) -> Result<(), CompileError> {
        if !is_identifier(name) {
            return Err(CompileError::about_key(key, format!("`{name}` is not a valid name"))
                .with_help("use letters, digits and `_`"));
        }
        if self.layers().take(1 + usize::from(self.extends_outer)).any(|it| it.entries.contains_key(name)) {
            return Err(CompileError::about_key(key, format!("`{name}` is already defined")));
        }
        Ok(())
    }
}

/// The name and the parameters.
pub(super) fn split_signature(signature: &str) -> (&str, impl Iterator<Item = &str>) {
    let call = signature.strip_suffix(')').and_then(|call| call.split_once('('));
    let (name, list) = call.unwrap_or((signature, ""));
    (name, list.split(',').map(str::trim).filter(|name| !name.is_empty()))
}
