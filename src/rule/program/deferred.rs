//! A part of a built-in rule is compiled when it is first needed, so a scan pays only for the rules that it runs.

use std::fmt;
use std::ops::Deref;
use std::sync::LazyLock;

use crate::rule::cel::CompileError;

pub(super) struct Deferred<T>(LazyLock<T, Box<dyn FnOnce() -> T + Send>>);

impl<T: Send + 'static> Deferred<T> {
    /// Only with `at_once` does a mistake come back as an error.
    pub fn new(
        at_once: bool,
        compile: impl FnOnce() -> Result<T, CompileError> + Send + 'static,
    ) -> Result<Self, CompileError> {
        Ok(Self(LazyLock::new(if at_once {
            let compiled = compile()?;
            Box::new(move || compiled)
        } else {
            Box::new(move || compile().expect("`kubectl pitfalls test` compiles every built-in rule"))
        })))
    }
}

impl<T> Deref for Deferred<T> {
    type Target = T;

    #[inline]
    fn deref(&self) -> &T {
        &self.0
    }
}

impl<T: fmt::Debug> fmt::Debug for Deferred<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}
