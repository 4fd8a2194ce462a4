//! Finds the literal that Kustomize refused. Its error names no file or line, only the values, which we mask.

use super::layers;
use crate::disk::InputPath;
use crate::document::Node;
use crate::model::{Location, mark};

/// The first literal of a generator that is not `key=value`, if that is what the error is about.
pub(super) fn locate(error: &str, folder: &InputPath) -> Option<Location> {
    if !error.contains("expected key=value") {
        return None;
    }
    layers::kustomizations(folder).into_iter().find_map(|(file, tree)| {
        let lists =
            ["configMapGenerator", "secretGenerator"].into_iter().filter_map(|key| tree.root().get(key));
        let literals = lists.flat_map(Node::children).filter_map(|generator| generator.get("literals"));
        let invalid = literals
            .flat_map(Node::children)
            .find(|literal| literal.scalar().find('=').is_none_or(|at| at == 0))?;
        Some(Location { file, place: Some((tree.text()?.clone(), mark(invalid))) })
    })
}
