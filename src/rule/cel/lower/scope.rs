//! What lowering asks about the names that rules define.

use std::sync::Arc;

use crate::rule::cel::compile_error::CompileError;
use crate::rule::cel::expr::Definition;
use crate::rule::cel::table::Table;

pub enum Resolved {
    Definition(Arc<Definition>),
    /// A variable of `each`, by depth.
    Each(usize),
}

pub trait Scope {
    /// The definition with this name and this many parameters. It is asked before the built-in variables and
    /// functions, so that a release which adds one breaks no rule.
    fn resolve(&mut self, name: &str, arguments: usize) -> Result<Option<Resolved>, CompileError>;

    /// Why a name that is defined did not resolve.
    fn misuse(&self, name: &str, arguments: usize) -> Option<CompileError>;

    /// The names to suggest for a misspelt one.
    fn names(&self) -> Vec<&str>;

    /// Of two with one name, the first counts.
    fn tables(&self) -> Vec<(&str, &Arc<Table>)>;

    fn new_slot(&self) -> usize;

    /// Whether patterns and the columns of tables are checked now. For built-in rules, `test` has done that.
    fn is_thorough(&self) -> bool;
}

pub fn is_identifier(name: &str) -> bool {
    name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
        && name.chars().all(|c| c.is_ascii_alphanumeric() || c == '_')
}
