//! Turns the parser's syntax tree into an `Expr`. CEL has no type checker here, so every name is checked now.

mod calls;
mod expression;
mod loops;
mod scope;

pub use calls::built_in_names;
pub use expression::{MAX_DEPTH, lower};
pub use scope::{Resolved, Scope, is_identifier};
