//! Where an object stands in a repository, in words that are the same in every revision.

use crate::disk::InputPath;
use crate::model::{Root, RootKind, Source};

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Place {
    /// The outermost root that deploys it, which tells the clusters of one repository apart. Empty for a plain file.
    pub deployer: String,
    /// Its own file, or the one that declares its root.
    pub file: String,
    /// The name of its root's declaration.
    pub root: String,
    /// Which of several renderings of one chart.
    pub rendering: String,
}

impl Place {
    /// A root that several clusters deploy alike is built once, and has a place for each.
    pub fn all_of(source: &Source) -> Vec<Self> {
        let Some(build) = &source.build else {
            let (deployer, root, rendering) = Default::default();
            return vec![Self { deployer, file: path_of(&source.path), root, rendering }];
        };
        let values = build.variant.as_ref().map(path_of).unwrap_or_default();
        let place = |deployer: &Root| Self {
            deployer: format!("{}:{}", path_of(&deployer.file), declared_name(deployer)),
            file: path_of(&build.root.file),
            root: declared_name(&build.root).to_owned(),
            rendering: format!("{} {}", tail(&values, 1), build.is_for_upgrade()),
        };
        match build.deployers() {
            [] => vec![place(&build.root)],
            deployers => deployers.iter().map(place).collect(),
        }
    }

    pub fn folder(&self) -> &str {
        self.file.rsplit_once('/').map_or("", |(folder, _)| folder)
    }
}

/// From the repository's root, which is the same in every revision.
pub fn path_of(path: &InputPath) -> String {
    path.in_repository().map_or_else(|| path.to_string(), str::to_owned)
}

/// A declared root is the same wherever its file moves.
pub fn root_identity(root: &Root) -> (RootKind, String) {
    let name = declared_name(root);
    (root.kind, if name.is_empty() { path_of(&root.file) } else { name.to_owned() })
}

fn declared_name(root: &Root) -> &str {
    if matches!(root.kind, RootKind::Kustomization | RootKind::Chart) { "" } else { &root.name }
}

/// The last `count` segments of a path.
pub(super) fn tail(path: &str, count: usize) -> &str {
    path.rmatch_indices('/').nth(count - 1).map_or(path, |(at, _)| &path[at + 1..])
}
