//! How an object gets deployed.

use super::function::{Function, global};
use super::objects::object_of;
use crate::model::{ApplyMode, Site};
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("rootOf", 1, root_of).ours().in_constant_time(),
    global("isChartDefault", 1, |args| Ok(Value::Bool(site(&args[0])?.is_chart_default())))
        .ours()
        .in_constant_time(),
    global("isFromValues", 1, |args| Ok(Value::Bool(site(&args[0])?.is_from_values())))
        .ours()
        .in_constant_time(),
    global("isUnbuilt", 1, is_unbuilt).ours().in_constant_time(),
    global("areAlternatives", 2, are_alternatives).ours().in_constant_time(),
    global("folderOf", 1, folder_of).ours().in_constant_time(),
];

fn site(value: &Value<'_>) -> EvalResult<Site> {
    value.site().ok_or_else(|| value.type_error("an object or a field of one"))
}

fn root_of<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let source = &object_of(&args[0])?.source;
    let build = source.build.as_deref();
    // What `helm template` printed, and a chart's CRDs as they lie, are Helm's to apply.
    let is_helms = source.map().is_some_and(|map| map.is_helm())
        || source.context.is_beside_chart
            && source.path.absolute().is_some_and(|path| path.iter().any(|it| it == "crds"));
    let apply_mode =
        build.map_or(if is_helms { ApplyMode::Helm } else { ApplyMode::Unknown }, |build| build.apply_mode);
    Ok(Value::record([
        ("kind", Value::Str(build.map_or("", |build| build.root.kind.name()))),
        ("name", Value::Str(build.map_or("", |build| &build.root.name))),
        ("apply", Value::Str(apply_mode.name())),
        ("hasValues", Value::Bool(build.is_some_and(|build| build.has_values))),
    ]))
}

fn is_unbuilt<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let context = object_of(&args[0])?.source.context;
    Ok(Value::Bool(context.is_resource && context.is_discovered))
}

fn are_alternatives<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let builds = object_of(&args[0])?.source.build.as_ref().zip(object_of(&args[1])?.source.build.as_ref());
    Ok(Value::Bool(builds.is_some_and(|(a, b)| a.is_alternative_to(b))))
}

fn folder_of<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let path = object_of(&args[0])?.source.path.in_repository().unwrap_or_default();
    Ok(Value::Str(path.rsplit_once('/').map_or("", |(folder, _)| folder)))
}
