//! Turns a syntax tree into an `Expr`. CEL has no type checker here, so every name is checked now.

mod calls;
mod expression;
mod scope;

pub use calls::built_in_names;
pub use expression::lower;
pub use scope::{Resolved, Scope, is_identifier};
