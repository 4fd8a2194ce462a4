//! Expands an ApplicationSet into its Applications, whose fields lead back to its template.

use std::path::{Path, PathBuf};

use serde_json::{Value, json};

use super::generators::{Generators, kind_of};
use super::template::Templates;
use crate::document::{Text, parse_leniently};
use crate::source::build::derived::Composition;
use crate::source::build::field::Field;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::roots::context::Context;

#[derive(Default)]
pub struct Expansion {
    pub applications: Vec<Field>,
    /// One for each generator that gave none.
    pub failures: Vec<Unbuilt>,
    /// The files that gave parameters.
    pub inputs: Vec<PathBuf>,
}

/// `file` declares the set.
pub fn applications_of(set: &Field, file: &Path, context: &Context<'_>) -> Expansion {
    let templates = Templates { is_go: set.is_true("spec.goTemplate"), tools: &context.tools };
    let repository = context.repository(file);
    let mut generators = Generators { templates, repository: &repository, file, inputs: Vec::new() };
    let mut expansion = Expansion::default();
    for generator in set.items("spec.generators") {
        match expand(set, &generator, &mut generators) {
            Ok(applications) => expansion.applications.extend(applications),
            Err(unbuilt) => expansion.failures.push(unbuilt),
        }
    }
    Expansion { inputs: generators.inputs, ..expansion }
}

fn expand(set: &Field, generator: &Field, generators: &mut Generators<'_>) -> Result<Vec<Field>, Unbuilt> {
    let written = set.at("spec.template").ok_or_else(|| Unbuilt::broken("it has no `template`"))?;
    let mut template = Composition::copy_of(&written);
    if let Some(own) = kind_of(generator).and_then(|settings| settings.get("template")) {
        template.merge(without_empty(own.json()), &own);
    }
    let parameters = generators.parameters(generator)?;
    let patch = set.at("spec.templatePatch");
    let filled =
        generators.templates.fill(&json!([template.json, patch.as_ref().map(Field::scalar)]), &parameters)?;
    let application = |mut filled: Value| {
        let mut application = template.clone();
        application.json = filled[0].take();
        for (tree, origin) in filled[1]
            .as_str()
            .into_iter()
            .flat_map(|text| parse_leniently(Text::new(text.to_owned())))
            .zip(&patch)
        {
            Some(tree.root().to_json())
                .filter(Value::is_object)
                .into_iter()
                .for_each(|it| application.merge(it, origin));
        }
        application.set("apiVersion", "argoproj.io/v1alpha1".into(), set);
        application.set("kind", "Application".into(), set);
        application.finish()
    };
    Ok(filled.into_iter().map(application).collect())
}

/// The schema makes a generator's template state fields that it does not mean to set.
fn without_empty(value: Value) -> Value {
    let Value::Object(map) = value else { return value };
    map.into_iter()
        .filter(|(_, value)| !value.is_null() && value != "")
        .map(|(key, value)| (key, without_empty(value)))
        .collect()
}
