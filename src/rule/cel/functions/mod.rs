//! The functions of docs/expressions.md that need nothing but their arguments.

mod core;
mod function;
mod lists;
mod objects;
mod strings;
mod units;

pub use function::Function;
pub use objects::object_of;

pub fn all() -> impl Iterator<Item = &'static Function> {
    [core::FUNCTIONS, strings::FUNCTIONS, lists::FUNCTIONS, units::FUNCTIONS, objects::FUNCTIONS]
        .into_iter()
        .flatten()
}
