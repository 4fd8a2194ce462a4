//! Which declarations take in which others, told from their paths before anything is built.
//!
//! It only decides the order. Whatever it gets wrong is still built later, or dropped at the end.

use std::path::{Path, PathBuf};

use rustc_hash::FxHashMap;

use super::argo;
use super::attempt::Subject;
use super::context::Context;
use super::prepare::file_of;
use crate::source::build::field::Field;
use crate::source::files::layout;

#[derive(Clone)]
pub(super) struct AppliedFolder {
    folder: PathBuf,
    is_recursive: bool,
}

impl AppliedFolder {
    pub fn takes_in(&self, file: &Path) -> bool {
        if self.is_recursive { file.starts_with(&self.folder) } else { file.parent() == Some(&self.folder) }
    }
}

pub(super) fn applied_by(declaration: &Field, context: &Context<'_>) -> Vec<AppliedFolder> {
    let file = file_of(&Subject::Declared(declaration.clone()), context);
    let applied = |url: Option<&str>, path: Option<&str>, is_recursive: bool| {
        let (_, found) = context.repository(&file).find(url, path?, &file).ok()?;
        let folder = found.path().to_owned();
        Some(AppliedFolder {
            is_recursive: is_recursive && layout::kustomization_in(&folder).is_none(),
            folder,
        })
    };
    let of_application = |application: &Field| -> Vec<_> {
        let sources = argo::sources(application).into_iter();
        sources
            .filter_map(|it| applied(it.text("repoURL"), it.text("path"), it.is_true("directory.recurse")))
            .collect()
    };
    match declaration.object.kind.as_str() {
        "Kustomization" => Vec::from_iter(applied(None, declaration.text("spec.path"), true)),
        "Application" => of_application(declaration),
        "ApplicationSet" => argo::applications_of(declaration, &file, context)
            .applications
            .iter()
            .flat_map(of_application)
            .collect(),
        _ => Vec::new(),
    }
}

/// A position, the file that it stands for, and what its declarations apply.
pub(super) type Item = (usize, PathBuf, Vec<AppliedFolder>);

/// The positions of the items whose file no other item takes in.
pub(super) fn outermost(items: &[Item]) -> Vec<usize> {
    let mut by_folder = FxHashMap::<&Path, Vec<_>>::default();
    for (position, _, applied) in items {
        applied.iter().for_each(|it| by_folder.entry(&it.folder).or_default().push((position, it)));
    }
    let is_free = |(own, file, _): &&Item| {
        let mut takers = file.ancestors().filter_map(|folder| by_folder.get(folder)).flatten();
        !takers.any(|(other, applied)| *other != own && applied.takes_in(file))
    };
    items.iter().filter(is_free).map(|(position, ..)| *position).collect()
}

/// The first, if they all take each other in.
pub(super) fn outermost_or_first(items: Vec<Item>) -> Vec<usize> {
    let free = outermost(&items);
    if free.is_empty() { Vec::from_iter(items.first().map(|(position, ..)| *position)) } else { free }
}
