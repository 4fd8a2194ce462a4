//! Whether two objects were read together.

use std::sync::Arc;

use super::function::{Function, global};
use super::objects::object_of;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[global("sameSource", 2, same_source).ours().in_constant_time()];

fn same_source<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let (a, b) = (object_of(&args[0])?, object_of(&args[1])?);
    Ok(Value::Bool(Arc::ptr_eq(&a.source, &b.source) || a.is_live() && b.is_live()))
}
