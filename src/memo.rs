//! Results that threads share, so that each is seldom worked out twice.

use std::fmt;
use std::hash::Hash;
use std::sync::{Mutex, MutexGuard, PoisonError};

use rustc_hash::FxHashMap;

pub struct Memo<K, V>(Mutex<FxHashMap<K, V>>);

impl<K: Eq + Hash, V: Clone> Memo<K, V> {
    /// No lock is held while `compute` runs: it may use rayon, which can hand this thread a task that asks for the same
    /// key. If two threads compute one value, both get the first.
    pub fn get_or(&self, key: K, compute: impl FnOnce() -> V) -> V {
        if let Some(known) = self.entries().get(&key) {
            return known.clone();
        }
        let value = compute();
        self.entries().entry(key).or_insert(value).clone()
    }

    fn entries(&self) -> MutexGuard<'_, FxHashMap<K, V>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K, V> fmt::Debug for Memo<K, V> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Memo")
    }
}
