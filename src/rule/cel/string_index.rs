//! Hashes a long list of strings that a rule searches again and again, as `names.filter(n, names.indexOf(n) …)` does.
//!
//! Such a rule would otherwise take quadratic time, and reach the step limit with a few thousand items.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::steps::Steps;
use super::value::{EvalResult, LONG_LIST, Value};

/// Hashing a list costs about as much as searching it this often.
const SEARCHES_BEFORE_HASHING: usize = 8;
const MAX_LISTS: usize = 8;

#[derive(Default)]
pub(super) struct StringIndexes<'a>(Vec<Entry<'a>>);

struct Entry<'a> {
    /// Held, so that no other list can get its address.
    list: Rc<Vec<Value<'a>>>,
    searches: usize,
    /// None until it is hashed, and for a list that holds anything but plain strings.
    positions: Option<FxHashMap<Box<str>, Positions>>,
}

/// Both are -1 for a string that is not in the list, as `indexOf` has it.
#[derive(Clone, Copy)]
pub(super) struct Positions {
    pub first: i64,
    pub last: i64,
}

impl<'a> StringIndexes<'a> {
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// None if the caller must search the list itself.
    #[inline]
    pub fn find(
        &mut self,
        list: &Value<'a>,
        wanted: &Value<'a>,
        steps: &Steps,
    ) -> EvalResult<Option<Positions>> {
        match list {
            Value::List(items) if items.len() >= LONG_LIST => self.find_in_long_list(items, wanted, steps),
            _ => Ok(None),
        }
    }

    fn find_in_long_list(
        &mut self,
        list: &Rc<Vec<Value<'a>>>,
        wanted: &Value<'a>,
        steps: &Steps,
    ) -> EvalResult<Option<Positions>> {
        let Some(wanted) = wanted.as_known_str() else { return Ok(None) };
        let Some(entry) = self.0.iter_mut().find(|entry| Rc::ptr_eq(&entry.list, list)) else {
            self.0.sort_by_key(|entry| std::cmp::Reverse(entry.searches));
            self.0.truncate(MAX_LISTS - 1);
            self.0.push(Entry { list: list.clone(), searches: 1, positions: None });
            return Ok(None);
        };
        entry.searches += 1;
        if entry.searches == SEARCHES_BEFORE_HASHING {
            steps.spend(list.len())?;
            entry.positions = hash(list);
        }
        let absent = Positions { first: -1, last: -1 };
        Ok(entry.positions.as_ref().map(|positions| positions.get(wanted).copied().unwrap_or(absent)))
    }
}

fn hash(list: &[Value<'_>]) -> Option<FxHashMap<Box<str>, Positions>> {
    let mut positions = FxHashMap::default();
    for (item, position) in list.iter().zip(0..) {
        positions.entry(item.as_known_str()?.into()).or_insert(Positions { first: position, last: 0 }).last =
            position;
    }
    Some(positions)
}
