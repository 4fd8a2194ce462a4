//! How a function is declared.

use std::ops::RangeInclusive;

use crate::rule::cel::steps::Steps;
use crate::rule::cel::value::{EvalResult, Value};

/// The operands are the receiver, if any, then the arguments.
type Plain = for<'a> fn(&[Value<'a>]) -> EvalResult<Value<'a>>;
type Counting = for<'a> fn(&[Value<'a>], &Steps) -> EvalResult<Value<'a>>;

#[derive(Clone, Copy, Debug)]
enum Body {
    /// Takes no longer for a larger operand.
    Constant(Plain),
    /// Passes over its operands once, and is charged for their size.
    Linear(Plain),
    /// May take longer still, and counts its own steps.
    Counting(Counting),
}

#[derive(Debug)]
pub struct Function {
    pub name: &'static str,
    pub is_method: bool,
    /// How many it takes, the receiver aside.
    pub arguments: RangeInclusive<usize>,
    /// Every server with admission policies has it.
    pub is_portable: bool,
    /// For one of our own: what a policy writes in its place, with `$0`, `$1` and so on for the operands.
    pub expansion: Option<&'static str>,
    pub takes_optional: bool,
    pub gives_optional: bool,
    body: Body,
}

pub(super) const fn global(name: &'static str, arguments: usize, run: Plain) -> Function {
    Function::new(name, false, arguments, Body::Linear(run))
}

pub(super) const fn method(name: &'static str, arguments: usize, run: Plain) -> Function {
    Function::new(name, true, arguments, Body::Linear(run))
}

pub(super) const fn counting_global(name: &'static str, arguments: usize, run: Counting) -> Function {
    Function::new(name, false, arguments, Body::Counting(run))
}

pub(super) const fn counting_method(name: &'static str, arguments: usize, run: Counting) -> Function {
    Function::new(name, true, arguments, Body::Counting(run))
}

impl Function {
    #[inline]
    pub fn run<'a>(&self, operands: &[Value<'a>], steps: &Steps) -> EvalResult<Value<'a>> {
        match self.body {
            Body::Constant(run) => run(operands),
            Body::Linear(run) => {
                steps.spend(operands.iter().map(Value::steps_to_read).sum())?;
                run(operands)
            }
            Body::Counting(run) => run(operands, steps),
        }
    }

    const fn new(name: &'static str, is_method: bool, arguments: usize, body: Body) -> Self {
        let arguments = arguments..=arguments;
        Self {
            name,
            is_method,
            arguments,
            is_portable: true,
            expansion: None,
            takes_optional: false,
            gives_optional: false,
            body,
        }
    }

    pub(super) const fn up_to(self, max_arguments: usize) -> Self {
        Self { arguments: *self.arguments.start()..=max_arguments, ..self }
    }

    /// Our own, or too new to rely on in a policy.
    pub(super) const fn ours(self) -> Self {
        Self { is_portable: false, ..self }
    }

    pub(super) const fn in_a_policy(self, expansion: &'static str) -> Self {
        Self { expansion: Some(expansion), ..self }
    }

    pub(super) const fn in_constant_time(self) -> Self {
        match self.body {
            Body::Linear(run) => Self { body: Body::Constant(run), ..self },
            _ => self,
        }
    }

    pub(super) const fn taking_optional(self) -> Self {
        Self { takes_optional: true, ..self }
    }

    pub(super) const fn giving_optional(self) -> Self {
        Self { gives_optional: true, ..self }
    }
}
