//! The kustomizations that may have a part in the files which are judged as they lie.

use std::collections::BTreeSet;
use std::sync::Arc;

use super::{layout, load};
use crate::disk::WorkingFolder;
use crate::model::{Input, Object, Origin, Source};

/// Those in the folders of such files, and above them.
pub fn kustomizations_around(input: &Input, working_folder: &WorkingFolder) -> Vec<Arc<Object>> {
    let files = input.sources.iter().filter(|source| matches!(source.origin, Origin::File));
    let folders: BTreeSet<_> = files.filter_map(|source| source.path.absolute()?.parent()).collect();
    let around: BTreeSet<_> =
        folders.into_iter().flat_map(|folder| layout::folders_above(folder).chain([folder])).collect();
    let read = |folder: &std::path::Path| {
        let file = folder.join(layout::kustomization_in(folder)?);
        let tree = load::documents(&file).into_iter().next()?;
        let source = Source::new(working_folder.input_at(&file), tree.text().cloned(), Origin::File);
        Some(Arc::new(Object::untyped(Arc::new(tree), 0, &Arc::new(source))))
    };
    around.into_iter().filter_map(read).collect()
}
