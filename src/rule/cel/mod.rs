//! CEL: parsed by the `cel` crate, resolved into [`Expr`], and evaluated over our trees.
//!
//! The evaluator is our own because a value must keep its place in the file, and a placeholder must be a third truth value.

mod compile_error;
mod compiler;
mod constant;
mod declarations;
mod eval;
mod expr;
mod extension;
mod functions;
mod locate;
mod long_loops;
mod lookup;
mod loops;
mod lower;
mod masked;
mod operators;
mod output;
mod parsed;
mod pattern;
mod required_text;
mod shared_answers;
mod steps;
mod string_index;
mod syntax;
mod table;
mod template;
mod value;
mod variables;

pub use compile_error::CompileError;
pub use compiler::Compiler;
pub use constant::Constant;
pub use declarations::Declarations;
pub use eval::Evaluator;
pub use expr::{Compiled, Definition, Expr, Level, Lookup, LookupKind, Loop, Uses, Variable};
pub use functions::Function;
pub use locate::Located;
pub use lower::built_in_names;
pub use operators::Operator;
pub use syntax::LoopKind;
pub use table::Table;
pub use template::{Piece, Template};
pub use value::{EvalError, EvalResult, Value};
pub use variables::{Comparison, Environment, ObjectClass, Subject};
