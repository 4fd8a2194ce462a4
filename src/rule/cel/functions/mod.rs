//! The functions of docs/expressions.md that need nothing but their arguments.

mod core;
mod lists;
mod objects;
mod strings;
mod units;

use std::ops::RangeInclusive;

pub use objects::object_of;

use super::{Outcome, Value};

/// The operands are the receiver, if any, then the arguments.
type Run = for<'a> fn(&[Value<'a>]) -> Outcome<Value<'a>>;

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub is_method: bool,
    /// How many it takes, the receiver aside.
    pub arguments: RangeInclusive<usize>,
    /// Every server with admission policies has it.
    pub is_portable: bool,
    pub takes_optional: bool,
    pub gives_optional: bool,
    pub run: Run,
}

const fn global(name: &'static str, arguments: usize, run: Run) -> Function {
    let (takes_optional, gives_optional) = (false, false);
    Function {
        name,
        is_method: false,
        arguments: arguments..=arguments,
        is_portable: true,
        takes_optional,
        gives_optional,
        run,
    }
}

const fn method(name: &'static str, arguments: usize, run: Run) -> Function {
    Function { is_method: true, ..global(name, arguments, run) }
}

impl Function {
    const fn up_to(self, most: usize) -> Self {
        Self { arguments: *self.arguments.start()..=most, ..self }
    }

    /// Our own, or too new to rely on in a policy.
    const fn ours(self) -> Self {
        Self { is_portable: false, ..self }
    }

    const fn taking_optional(self) -> Self {
        Self { takes_optional: true, ..self }
    }

    const fn giving_optional(self) -> Self {
        Self { gives_optional: true, ..self }
    }
}

pub fn all() -> impl Iterator<Item = &'static Function> {
    [core::FUNCTIONS, strings::FUNCTIONS, lists::FUNCTIONS, units::FUNCTIONS, objects::FUNCTIONS]
        .into_iter()
        .flatten()
}
