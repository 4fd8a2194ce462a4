//! One kustomization, with every path in it followed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::source::build::checkout::join;
use crate::source::build::field::Field;
use crate::source::build::unbuilt::{Cause, Unbuilt};

#[derive(Debug)]
pub struct Layer {
    pub folder: PathBuf,
    /// What a root has made of it, if one edits it. None if the file has no document.
    pub(super) document: Option<Field>,
    /// The kustomization file, unless it is generated.
    pub file: Option<PathBuf>,
    /// Each file that it names, and where that is read from.
    pub(super) files: BTreeMap<PathBuf, PathBuf>,
    /// In the order written.
    pub(super) resources: Vec<Resource>,
    pub(super) components: Vec<Arc<Self>>,
    /// Kustomizations whose output configures a generator or a transformer.
    pub(super) configurations: Vec<Arc<Self>>,
    /// References that pass through a link, and the direct way.
    pub(super) redirects: BTreeMap<String, String>,
    pub(super) faults: Vec<Unbuilt>,
    /// It names a URL, and may fetch it.
    pub(super) is_online: bool,
}

#[derive(Debug)]
pub(super) enum Resource {
    /// By the path that the kustomization gives it.
    File(PathBuf),
    Layer(Arc<Layer>),
}

impl Layer {
    pub(super) fn new(folder: &Path, file: Option<PathBuf>, document: Option<Field>) -> Self {
        Self {
            folder: folder.to_owned(),
            document,
            file,
            files: BTreeMap::new(),
            resources: Vec::new(),
            components: Vec::new(),
            configurations: Vec::new(),
            redirects: BTreeMap::new(),
            faults: Vec::new(),
            is_online: false,
        }
    }

    /// Kustomize reads its keys in any letter case.
    pub(super) fn fields<'a>(&'a self, key: &'a str) -> impl Iterator<Item = Field> + 'a {
        self.document.iter().flat_map(move |document| entries_named(document, key))
    }

    pub(super) fn field(&self, key: &str) -> Option<Field> {
        self.fields(key).last().filter(|field| !field.node().is_scalar() || !field.scalar().is_empty())
    }

    pub(super) fn items(&self, key: &str) -> Vec<Field> {
        self.fields(key).flat_map(|list| list.children().collect::<Vec<_>>()).collect()
    }

    /// Where a file that it names is read from.
    pub(super) fn file_named(&self, reference: &str) -> Option<&Path> {
        self.files.get(&join(&self.folder, reference)).map(PathBuf::as_path)
    }

    pub fn is_component(&self) -> bool {
        self.field("kind").is_some_and(|kind| kind.scalar() == "Component")
    }

    /// The kustomizations that it names itself.
    pub fn included(&self) -> impl Iterator<Item = &Arc<Self>> {
        let bases = self
            .resources
            .iter()
            .filter_map(|it| if let Resource::Layer(layer) = it { Some(layer) } else { None });
        bases.chain(&self.components).chain(&self.configurations)
    }

    /// This one and all that it includes, each once.
    pub fn family(&self) -> Vec<&Self> {
        let (mut family, mut seen, mut next) = (vec![self], FxHashSet::default(), 0);
        while let Some(layer) = family.get(next).copied() {
            family.extend(layer.included().filter(|it| seen.insert(Arc::as_ptr(it))).map(|it| &**it));
            next += 1;
        }
        family
    }

    /// Its own file, and those that it names itself.
    pub fn own_inputs(&self) -> impl Iterator<Item = &PathBuf> {
        self.file.iter().chain(self.files.values())
    }

    pub fn inputs(&self) -> BTreeSet<PathBuf> {
        self.family().into_iter().flat_map(Self::own_inputs).cloned().collect()
    }

    /// What is broken comes before what is only lacking.
    pub fn fault(&self) -> Option<Unbuilt> {
        let faults = self.family().into_iter().flat_map(|layer| &layer.faults);
        faults.min_by_key(|fault| fault.cause != Cause::Broken).cloned()
    }
}

pub(super) fn entries_named<'a>(map: &'a Field, key: &'a str) -> impl Iterator<Item = Field> + 'a {
    map.children().filter(move |entry| entry.node().key().eq_ignore_ascii_case(key))
}
