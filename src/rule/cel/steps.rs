//! The limit on what one rule may compute for one target. It counts work and not time, so every machine agrees.

use std::cell::Cell;

use super::value::{EvalError, EvalResult};

pub const PER_TARGET: i64 = 10_000_000;
/// A term that serves a whole scan or namespace may look at every object.
pub const PER_SHARED_TERM: i64 = 20 * PER_TARGET;

/// The steps that are left. One step is a round of a loop, a call of a term, a comparison or an item that is built.
#[derive(Debug)]
pub struct Steps(Cell<i64>);

impl Steps {
    pub fn new(limit: i64) -> Self {
        Self(Cell::new(limit))
    }

    #[inline]
    pub fn spend(&self, steps: usize) -> EvalResult<()> {
        self.0.set(self.0.get().saturating_sub(steps as i64));
        if self.is_exhausted() { Err(EvalError::too_many_steps()) } else { Ok(()) }
    }

    #[inline]
    pub fn is_exhausted(&self) -> bool {
        self.0.get() < 0
    }
}
