//! Finds the sources, ConfigMaps and Secrets that a declaration refers to. Clusters in one repository repeat names.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashMap;

use crate::model::{Object, Site};

/// Where an object came up.
#[derive(Clone, Debug, Default)]
pub(super) struct Provenance {
    /// The attempt whose build printed it; none for a file as it lies.
    pub parent: Option<usize>,
    /// The outermost roots that lead to it.
    pub starts: BTreeSet<usize>,
    /// A named file has a part in it.
    pub is_named: bool,
}

#[derive(Clone, Debug)]
pub(super) struct Known {
    pub object: Arc<Object>,
    pub provenance: Provenance,
}

#[derive(Clone, Debug)]
pub(super) struct Reference {
    pub kind: String,
    pub name: String,
    pub namespace: Option<String>,
}

#[derive(Default)]
pub(super) struct Catalog(FxHashMap<(String, String), Vec<Known>>);

impl Catalog {
    /// Objects of other kinds are not kept.
    pub fn add(&mut self, object: &Arc<Object>, provenance: impl FnOnce() -> Provenance) {
        let is_wanted = match object.group() {
            "" => matches!(object.kind.as_str(), "ConfigMap" | "Secret"),
            group => matches!(group, "source.toolkit.fluxcd.io" | "source.extensions.fluxcd.io"),
        };
        if !is_wanted || object.source.context.is_patch {
            return;
        }
        let known = Known { object: object.clone(), provenance: provenance() };
        // The generator stands for the artifacts that it will make.
        let artifacts =
            object.node().at(&["spec", "artifacts"]).filter(|_| object.kind == "ArtifactGenerator");
        let names =
            artifacts.into_iter().flat_map(|list| list.children()).filter_map(|it| it.str_at(&["name"]));
        for (kind, name) in
            names.map(|name| ("ExternalArtifact", name)).chain([(object.kind.as_str(), object.name.as_str())])
        {
            self.0.entry((kind.to_owned(), name.to_owned())).or_default().push(known.clone());
        }
    }

    /// The one in the same build, else under the same outermost root, else the nearest by path.
    pub fn find(&self, reference: &Reference, from: &Provenance, file: &Path) -> Option<&Known> {
        let closest = self.candidates(reference).map(|known| closeness(known, from)).min()?;
        let mut best: Vec<_> =
            self.candidates(reference).filter(|known| closeness(known, from) == closest).collect();
        if best.len() > 1 {
            let shared = |other: PathBuf| {
                file.components().zip(other.components()).take_while(|(a, b)| a == b).count()
            };
            best.sort_by_cached_key(|known| {
                (std::cmp::Reverse(written_in(&known.object).map(shared)), known.provenance.parent.is_none())
            });
        }
        best.first().copied()
    }

    /// Whether no later build could bring a better one.
    pub fn is_settled(&self, reference: &Reference, from: &Provenance) -> bool {
        self.candidates(reference).any(|known| closeness(known, from) < 2)
    }

    fn candidates(&self, reference: &Reference) -> impl Iterator<Item = &Known> {
        let named = self.0.get(&(reference.kind.clone(), reference.name.clone())).into_iter().flatten();
        named.filter(|known| {
            known.object.namespace.as_ref().zip(reference.namespace.as_ref()).is_none_or(|(a, b)| a == b)
        })
    }
}

fn closeness(known: &Known, from: &Provenance) -> u8 {
    match &known.provenance {
        own if own.parent.is_some() && own.parent == from.parent => 0,
        own if !own.starts.is_disjoint(&from.starts) => 1,
        _ => 2,
    }
}

/// The file that holds the object, or the template that prints it.
pub(super) fn written_in(object: &Arc<Object>) -> Option<PathBuf> {
    Site::of(object, object.root).location()?.file.target().map(Path::to_owned)
}
