//! Kubernetes' functions on lists taken as sets.

use super::function::{Function, counting_global};
use crate::rule::cel::operators::{all, any, equals};
use crate::rule::cel::steps::Steps;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    counting_global("sets.contains", 2, |of, steps| Ok(Value::Bool(contains(&of[0], &of[1], steps)?))),
    counting_global("sets.equivalent", 2, |of, steps| {
        Ok(Value::Bool(contains(&of[0], &of[1], steps)? && contains(&of[1], &of[0], steps)?))
    }),
    counting_global("sets.intersects", 2, |of, steps| {
        Ok(Value::Bool(any(of[0].items()?.map(|item| has(&of[1], &item, steps)))?))
    }),
];

fn contains(list: &Value<'_>, part: &Value<'_>, steps: &Steps) -> EvalResult<bool> {
    all(part.items()?.map(|item| has(list, &item, steps)))
}

fn has(list: &Value<'_>, wanted: &Value<'_>, steps: &Steps) -> EvalResult<bool> {
    // Once the steps are used up, this keeps the remaining items from each passing over the list.
    steps.spend(1)?;
    any(list.items()?.map(|item| equals(&item, wanted, steps)))
}
