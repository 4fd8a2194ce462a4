//! A container's settings: its environment as the kubelet builds it, and the flags of its command line.

use std::borrow::Cow;
use std::sync::Arc;

use indexmap::IndexMap;
use rustc_hash::FxBuildHasher;

use super::function::{Function, global};
use super::objects::object_of;
use crate::document::Node;
use crate::model::Object;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[global("variablesOf", 2, variables_of).ours()];

pub struct Setting<'a> {
    /// A variable's name, a flag with its dashes, or empty for any other argument.
    pub name: Cow<'a, str>,
    pub text: &'a str,
    /// The field of the container that holds the text or refers to it.
    pub place: Value<'a>,
    pub config_map_value: Option<Value<'a>>,
}

fn variables_of<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    Ok(Value::list(environment_of(&args[0], &args[1])?.into_iter().map(|variable| {
        let name = match variable.name {
            Cow::Borrowed(name) => Value::Str(name),
            Cow::Owned(name) => Value::text(name),
        };
        let value = variable.config_map_value.unwrap_or_else(|| variable.place.clone());
        Value::record([("name", name), ("value", value), ("place", variable.place)])
    })))
}

/// Only those whose text the input shows: not what comes from a Secret, a field of the pod or a missing ConfigMap.
fn environment_of<'a>(container: &Value<'a>, config_maps: &Value<'a>) -> EvalResult<Vec<Setting<'a>>> {
    let Value::Field(owner, id) = *container else { return Err(container.type_error("a container")) };
    let (container, field) = (owner.tree.node(id), |node: Node<'a>| Value::Field(owner, node.id()));
    let items = |key: &str| container.get(key).into_iter().flat_map(Node::children);
    let from_config_map = |name, config_map, value: Node<'a>, reference| {
        let config_map_value = Some(Value::Field(config_map, value.id()));
        Some(Setting { name, text: value.as_str()?, place: field(reference), config_map_value })
    };

    // A later source wins over an earlier one, and `env` over `envFrom`.
    let mut variables = IndexMap::<Cow<'a, str>, Option<Setting<'a>>, FxBuildHasher>::default();
    for source in items("envFrom") {
        let Some(reference) = source.at(&["configMapRef", "name"]) else { continue };
        let prefix = source.str_at(&["prefix"]).unwrap_or_default();
        for (config_map, data) in data_of(config_maps, reference.scalar())? {
            for value in data.children() {
                let name = Cow::from([prefix, value.key()].concat());
                variables.insert(name.clone(), from_config_map(name, config_map, value, reference));
            }
        }
    }
    for entry in items("env") {
        let name = Cow::from(entry.str_at(&["name"]).unwrap_or_default());
        let setting = if let Some(key) = entry.at(&["valueFrom", "configMapKeyRef", "key"]) {
            let source = entry.str_at(&["valueFrom", "configMapKeyRef", "name"]).unwrap_or_default();
            let mut sources = data_of(config_maps, source)?.into_iter().rev();
            sources.find_map(|(config_map, data)| {
                from_config_map(name.clone(), config_map, data.get(key.scalar())?, key)
            })
        } else {
            entry.get("value").and_then(|value| {
                let text = value.as_str()?;
                Some(Setting { name: name.clone(), text, place: field(value), config_map_value: None })
            })
        };
        variables.insert(name, setting);
    }
    Ok(variables.into_values().flatten().collect())
}

/// The environment, and the arguments of the command line.
pub fn settings_of<'a>(container: &Value<'a>, config_maps: &Value<'a>) -> EvalResult<Vec<Setting<'a>>> {
    let mut settings = environment_of(container, config_maps)?;
    let Value::Field(owner, id) = *container else { return Err(container.type_error("a container")) };
    let items = |key: &str| owner.tree.node(id).get(key).into_iter().flat_map(Node::children);
    let mut open_flag = "";
    for argument in items("command").chain(items("args")) {
        let word = argument.scalar();
        let (name, text) = match word.split_once('=') {
            Some(flag_and_value) if word.starts_with('-') => flag_and_value,
            None if word.starts_with('-') => {
                open_flag = word;
                continue;
            }
            _ => (open_flag, word),
        };
        open_flag = "";
        let place = Value::Field(owner, argument.id());
        settings.push(Setting { name: name.into(), text, place, config_map_value: None });
    }
    // A finding points at the first, and a text in the container itself shows best what is meant.
    settings.sort_by_key(|setting| setting.config_map_value.is_some());
    Ok(settings)
}

/// The `data` of the ConfigMap of that name, and after it that of its patches.
fn data_of<'a>(config_maps: &Value<'a>, name: &str) -> EvalResult<Vec<(&'a Arc<Object>, Node<'a>)>> {
    let mut objects = config_maps.items()?.map(|item| object_of(&item)).collect::<EvalResult<Vec<_>>>()?;
    objects.retain(|object| object.name == name);
    objects.sort_by_key(|object| object.is_fragment);
    Ok(objects.into_iter().filter_map(|object| Some((object, object.node().get("data")?))).collect())
}
