//! Turns a panic in one file or rule into an error, so that the rest is still checked.

use std::panic::{AssertUnwindSafe, catch_unwind};

/// The panic's own message is dropped, since it may quote a Secret. [`print_only_the_place`] tells where it was.
pub fn catch<T>(work: impl FnOnce() -> T) -> Result<T, &'static str> {
    catch_unwind(AssertUnwindSafe(work))
        .map_err(|_| "a bug in kubectl-pitfalls stopped the check; please report it")
}

/// Replaces the default hook, which prints the message too. `RUST_BACKTRACE` keeps that one, for a bug report.
pub fn print_only_the_place() {
    if std::env::var_os("RUST_BACKTRACE").is_none() {
        std::panic::set_hook(Box::new(|panic| {
            let place = panic.location().map(ToString::to_string).unwrap_or_default();
            eprintln!("error: a bug in kubectl-pitfalls at {place}; RUST_BACKTRACE=1 shows more");
        }));
    }
}
