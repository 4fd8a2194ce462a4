//! A Flux Kustomization. Flux edits the kustomization at its path: wrapping it in another would give other objects.

use serde_json::json;

use super::{generated, source};
use crate::model::ApplyMode;
use crate::source::build::checkout::Found;
use crate::source::build::derived::Composition;
use crate::source::build::field::Field;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::roots::plan::{Plan, Preparation, Recipe};
use crate::source::roots::substitute::Variables;

pub fn kustomization(preparation: &mut Preparation<'_>, declaration: &Field) -> Result<Plan, Unbuilt> {
    let source_ref =
        declaration.at("spec.sourceRef").ok_or_else(|| Unbuilt::unsupported("it names no source"))?;
    let at_path =
        |unbuilt: Unbuilt| unbuilt.at(declaration.at("spec.path").unwrap_or(declaration.clone()).site());
    let variables = variables(preparation, declaration);
    let source = source::find(preparation, &source_ref, declaration.text("spec.path").unwrap_or_default())
        .map_err(at_path)?;
    let Found::Folder(folder) = &source.found else {
        return Err(at_path(Unbuilt::broken("its `path` is a file, not a folder")));
    };
    let (context, checkout) = (preparation.context, &source.checkout);

    let (file, written) = match checkout.kustomization_in(folder) {
        Some(_) => preparation
            .written_kustomization(folder, checkout)
            .map(|(file, document)| (Some(file), document))?,
        None => (None, None),
    };
    let mut edited =
        written.as_ref().map_or_else(|| Composition::new(json!({}), declaration), Composition::copy_of);
    if file.is_none() {
        let resources = generated::resources(&source, folder, &context.tools.workspace);
        edited.set(
            "resources",
            resources.into(),
            &declaration.at("spec.path").unwrap_or(declaration.clone()),
        );
    }
    for (key, own) in [
        ("namespace", "spec.targetNamespace"),
        ("namePrefix", "spec.namePrefix"),
        ("nameSuffix", "spec.nameSuffix"),
    ] {
        declaration
            .at(own)
            .filter(|it| !it.scalar().is_empty())
            .into_iter()
            .for_each(|field| edited.set(key, field.scalar().into(), &field));
    }
    declaration.items("spec.patches").iter().for_each(|patch| edited.append("patches", patch.json(), patch));
    let is_optional = declaration.is_true("spec.ignoreMissingComponents");
    for component in declaration.items("spec.components") {
        if !is_optional || checkout.locate(folder, component.scalar()).is_ok() {
            edited.append("components", component.json(), &component);
        }
    }
    declaration
        .items("spec.images")
        .iter()
        .for_each(|image| edited.update_named("images", image.json(), image));

    let layer = context.follower.edited(folder, file, edited.finish(), checkout);
    let start = preparation.kustomize(layer, checkout)?;
    let recipe = Recipe { variables, common_metadata: declaration.at("spec.commonMetadata"), ..start.into() };
    Ok(Plan::new(recipe, ApplyMode::ServerSide))
}

/// None if Flux substitutes nothing.
fn variables(preparation: &mut Preparation<'_>, declaration: &Field) -> Option<Variables> {
    let mut variables = Variables::default();
    let mut add = |entry: Field, is_secret: bool| {
        let value = Some(entry.scalar()).filter(|value| !is_secret && !value.starts_with("ENC["));
        variables.values.insert(entry.node().key().to_owned(), value.map(|value| value.replace('\n', "")));
    };
    let mut lacks_a_source = false;
    for entry in declaration.items("spec.postBuild.substituteFrom") {
        let Some(found) = preparation.lookup(&source::reference(&entry)) else {
            lacks_a_source = true;
            continue;
        };
        ["data", "stringData"]
            .into_iter()
            .flat_map(|key| found.items(key))
            .for_each(|it| add(it, found.object.is_secret()));
    }
    declaration.items("spec.postBuild.substitute").into_iter().for_each(|entry| add(entry, false));
    let is_always = declaration.text("spec.postBuild.substituteStrategy") == Some("Always");
    (lacks_a_source || is_always || !variables.values.is_empty())
        .then_some(Variables { lacks_a_source, ..variables })
}
