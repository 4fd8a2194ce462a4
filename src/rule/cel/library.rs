//! The terms and tables that all rules share.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use rustc_hash::FxHashMap;

use super::expr::Definition;
use super::table::Table;

#[derive(Debug, Default)]
pub struct Library {
    pub terms: FxHashMap<String, Arc<Definition>>,
    pub tables: FxHashMap<String, Arc<Table>>,
    slots: AtomicUsize,
}

impl Library {
    /// A number that no other definition or lookup has, under which an evaluator caches its result.
    pub(super) fn new_slot(&self) -> usize {
        self.slots.fetch_add(1, Ordering::Relaxed)
    }
}
