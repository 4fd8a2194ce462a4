//! CEL: parsed by the `cel` crate, resolved into [`Expr`], and evaluated over our trees.
//!
//! The evaluator is our own because a value must keep its place in the file, and a placeholder must be a third truth value.

mod compile;
mod eval;
mod expr;
mod functions;
mod locate;
mod lookup;
mod lower;
mod operators;
mod pattern;
mod table;
mod template;
mod value;
mod variables;

pub use compile::{CompileError, Compiler, Library};
pub use eval::Evaluator;
pub use expr::{Compiled, Definition, Expr, Level, LookupKind, Loop, LoopKind, Operator, Uses, Variable};
pub use locate::Located;
pub use table::Table;
pub use template::{Piece, Template};
pub use value::{Fault, Outcome, Value};
pub use variables::{Subject, World};
