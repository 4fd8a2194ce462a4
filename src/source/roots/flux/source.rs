//! The sources that Flux's declarations refer to.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use globset::GlobBuilder;

use crate::source::build::checkout::{Checkout, Found, join};
use crate::source::build::field::Field;
use crate::source::build::unbuilt::Unbuilt;
use crate::source::roots::catalog::Reference;
use crate::source::roots::plan::Preparation;
use crate::source::roots::repository::elsewhere;

/// A file or folder in a source.
pub(super) struct InSource {
    pub checkout: Arc<Checkout>,
    /// The top of the source.
    pub base: PathBuf,
    pub found: Found,
    /// The source's own `spec.ignore`.
    pub ignore: Option<String>,
}

/// `entry` has a `kind`, a `name` and perhaps a `namespace`.
pub(super) fn reference(entry: &Field) -> Reference {
    let text = |key| entry.text(key).map(str::to_owned);
    let namespace = text("namespace").or_else(|| entry.object.namespace.clone());
    Reference { kind: text("kind").unwrap_or_default(), name: text("name").unwrap_or_default(), namespace }
}

/// Its ConfigMaps and Secrets, and its sources.
pub fn references(declaration: &Field) -> [Vec<Reference>; 2] {
    let data = ["spec.postBuild.substituteFrom", "spec.valuesFrom"]
        .into_iter()
        .flat_map(|path| declaration.items(path));
    let sources = ["spec.sourceRef", "spec.chartRef", "spec.chart.spec.sourceRef"]
        .into_iter()
        .filter_map(|path| declaration.at(path));
    [data.map(|entry| reference(&entry)).collect(), sources.map(|entry| reference(&entry)).collect()]
}

pub(super) fn find(
    preparation: &mut Preparation<'_>,
    source_ref: &Field,
    path: &str,
) -> Result<InSource, Unbuilt> {
    let (wanted, repository) = (reference(source_ref), preparation.repository());
    let source = preparation
        .catalog
        .find(&wanted, preparation.provenance, &preparation.file)
        .map(|it| Field::root(&it.object));
    if let Some(generator) = source.as_ref().filter(|source| source.object.kind == "ArtifactGenerator") {
        let checkout = artifact(preparation, generator, &wanted.name)?;
        let found = checkout.find(&checkout.top, path.trim_start_matches('/'))?;
        return Ok(InSource { base: checkout.top.clone(), checkout, found, ignore: None });
    }
    let url = source.as_ref().and_then(|source| source.text("spec.url"));
    let (base, found) = match wanted.kind.as_str() {
        "Bucket" => Err(elsewhere(None)),
        "GitRepository" => repository.find(url, path, &preparation.file),
        // An OCI artifact is mostly pushed from the repository that declares it.
        _ => repository.find(None, path, &preparation.file),
    }?;
    let ignore = source.as_ref().and_then(|source| source.text("spec.ignore")).map(str::to_owned);
    Ok(InSource { checkout: repository.checkout.clone(), base, found, ignore })
}

/// Carries out the `copy` list of an ArtifactGenerator, on paths alone.
fn artifact(preparation: &Preparation<'_>, generator: &Field, name: &str) -> Result<Arc<Checkout>, Unbuilt> {
    let repository = preparation.repository();
    let (top, mut copies) = (&repository.checkout.top, BTreeMap::new());
    let artifacts = generator.items("spec.artifacts");
    for copy in artifacts.iter().filter(|it| it.text("name") == Some(name)).flat_map(|it| it.items("copy")) {
        if let Some(strategy) = copy.text("strategy").filter(|strategy| *strategy != "Overwrite") {
            return Err(Unbuilt::unsupported(format!("its artifact is made with the strategy {strategy}"))
                .at(copy.site()));
        }
        let split = |key| {
            copy.text(key)
                .and_then(|it| it.strip_prefix('@'))
                .map(|it| it.split_once('/').unwrap_or((it, "")))
        };
        let ((alias, from), (_, to)) = split("from")
            .zip(split("to"))
            .ok_or_else(|| Unbuilt::broken("a `copy` needs `from` and `to`").at(copy.site()))?;
        let entry =
            generator.items("spec.sources").into_iter().find(|source| source.text("alias") == Some(alias));
        let source = entry.and_then(|it| {
            preparation.catalog.find(&reference(&it), preparation.provenance, &preparation.file)
        });
        let url = source
            .filter(|it| it.object.kind == "GitRepository")
            .and_then(|it| it.object.node().str_at(&["spec", "url"]));
        let literal: Vec<&str> =
            from.split('/').take_while(|part| !part.contains(['*', '?', '[', '{'])).collect();
        let (base, found) =
            repository.find(url, &literal.join("/"), &preparation.file).map_err(|it| it.at(copy.site()))?;
        let destination = join(top, to);
        let glob = |pattern: &str| {
            GlobBuilder::new(pattern).literal_separator(true).build().ok().map(|it| it.compile_matcher())
        };
        let is_glob = literal.len() < from.split('/').count();
        let (included, excluded) = (
            glob(from).filter(|_| is_glob),
            Vec::from_iter(copy.items("exclude").iter().filter_map(|it| glob(it.scalar()))),
        );
        let folder = match found {
            Found::Folder(folder) => folder,
            Found::File(file) => {
                let name = Some(literal[literal.len() - 1]).filter(|_| to.is_empty() || to.ends_with('/'));
                copies.insert(join(&destination, name.unwrap_or_default()), file);
                continue;
            }
        };
        // `dir/**` copies what the folder holds, and `dir/` the folder itself.
        let above = if is_glob || folder == base { &folder } else { folder.parent().unwrap_or(&folder) };
        for file in repository.checkout.files_below(&folder) {
            let (below, whole) =
                (file.strip_prefix(above).unwrap_or(&file), file.strip_prefix(&base).unwrap_or(&file));
            let is_excluded = excluded.iter().any(|it| {
                [below, whole, Path::new(file.file_name().unwrap_or_default())]
                    .iter()
                    .any(|path| it.is_match(path))
            });
            if included.as_ref().is_none_or(|it| it.is_match(whole)) && !is_excluded {
                copies.insert(
                    destination.join(below),
                    repository.checkout.find_file(top, &file.to_string_lossy())?,
                );
            }
        }
    }
    copies.retain(|path, _| path.starts_with(top));
    Ok(Checkout::artifact(top, copies))
}
