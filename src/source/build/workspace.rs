//! Reads each file that a build needs once, so that the build, its cache key and its traces all see the same bytes.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ring::digest::{self, Digest, SHA256};
use rustc_hash::FxHashMap;

use crate::disk::{InputPath, WorkingFolder, paths};
use crate::document::{self, Kind, Node, SyntaxError, Text, Tree};
use crate::memo::Memo;
use crate::model::{Object, Origin, Site, Source};
use crate::source::files::{Options, load};

/// The content of a file.
pub struct Blob {
    pub bytes: Vec<u8>,
    digest: OnceLock<Digest>,
}

impl Blob {
    pub fn new(bytes: impl Into<Vec<u8>>) -> Arc<Self> {
        Arc::new(Self { bytes: bytes.into(), digest: OnceLock::new() })
    }

    pub fn digest(&self) -> &[u8] {
        self.digest.get_or_init(|| digest::digest(&SHA256, &self.bytes)).as_ref()
    }

    pub fn contains(&self, text: &str) -> bool {
        memchr::memmem::find(&self.bytes, text.as_bytes()).is_some()
    }

    pub fn text(&self) -> Arc<Text> {
        Arc::new(Text::decode(&self.bytes))
    }
}

impl std::fmt::Debug for Blob {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} bytes", self.bytes.len())
    }
}

/// A text with its documents as they are written. The items of a List count as documents.
#[derive(Debug)]
pub struct Parsed {
    pub source: Arc<Source>,
    pub documents: Vec<Arc<Object>>,
    /// The first, if any document does not parse.
    pub error: Option<SyntaxError>,
}

impl Parsed {
    /// `namespace` fills the omitted ones, as it does where the file is judged as it lies.
    pub fn new(source: Source, namespace: Option<&str>) -> Self {
        let mut parsed = Self { source: Arc::new(source), documents: Vec::new(), error: None };
        let Some(text) = parsed.source.text.clone() else { return parsed };
        for tree in document::parse_stream(&text, |document| document.tree).documents {
            match tree {
                Ok(tree) => parsed.documents.extend(documents_of(tree, &parsed.source, namespace)),
                Err(error) => parsed.error = parsed.error.or(Some(error)),
            }
        }
        parsed
    }

    /// The file, with no line.
    pub fn whole(&self) -> Site {
        Site::in_text(&self.source, None)
    }

    /// What is wrong with the syntax, and where.
    pub fn fault(&self) -> Option<(&str, Site)> {
        let (error, text) = self.error.as_ref().zip(self.source.text.as_ref())?;
        Some((&error.message, Site::in_text(&self.source, Some(error.span(text)))))
    }
}

pub fn documents_of(tree: Tree, source: &Arc<Source>, namespace: Option<&str>) -> Vec<Arc<Object>> {
    let tree = Arc::new(tree);
    let root = tree.root();
    let is_list = root.str_at(&["kind"]).is_some_and(|kind| kind.ends_with("List"));
    let roots = match root.get("items").filter(|items| is_list && items.kind() == Kind::List) {
        Some(items) => items.children().map(Node::id).collect(),
        None => Vec::from_iter((root.kind() != Kind::Null).then_some(root.id())),
    };
    let document = |root| {
        let mut object = Object::untyped(tree.clone(), root, source);
        if object.namespace.is_none() && !object.is_cluster_scoped() {
            object.namespace = namespace.map(str::to_owned);
        }
        Arc::new(object)
    };
    roots.into_iter().map(document).collect()
}

#[derive(Debug)]
pub struct Workspace {
    working_folder: WorkingFolder,
    /// Each path of the request, after where it leads.
    named: Vec<(PathBuf, PathBuf)>,
    namespace: Option<String>,
    edits: FxHashMap<PathBuf, Arc<Blob>>,
    blobs: Memo<PathBuf, Result<Arc<Blob>, String>>,
    parsed: Memo<PathBuf, Arc<Parsed>>,
}

impl Workspace {
    pub fn new(options: &Options<'_>) -> Self {
        let working_folder = options.request.working_folder.clone();
        let given = options.request.paths.iter().chain(&options.request.kustomizations);
        // A hook's thousands of files are all spelt from the working folder anyway.
        let given = given.filter(|path| !options.request.discovered || path.is_absolute());
        Self {
            named: given
                .map(|path| (paths::resolve(&working_folder.path().join(path)), path.clone()))
                .collect(),
            working_folder,
            namespace: options.namespace.map(str::to_owned),
            edits: options
                .edits
                .into_iter()
                .flatten()
                .map(|(path, bytes)| (path.clone(), Blob::new(bytes.clone())))
                .collect(),
            blobs: Memo::default(),
            parsed: Memo::default(),
        }
    }

    /// Spells a resolved path as the user spelt the paths of the request.
    pub fn name(&self, path: &Path) -> InputPath {
        let below_named =
            |(target, given): &(PathBuf, PathBuf)| Some(given.join(path.strip_prefix(target).ok()?));
        let given = match self.named.iter().find_map(below_named) {
            Some(given) => paths::tidy(&given, |_| true),
            None if self.named.iter().any(|(_, given)| given.is_absolute()) => path.to_owned(),
            None => paths::relative(path, self.working_folder.path()).into(),
        };
        self.working_folder.resolved_input(given, path.to_owned())
    }

    /// Without Git nothing says where a project ends. It is taken to be the working folder or a named one, whichever
    /// is the outermost that holds the path, or else the path's own folder.
    pub fn top_without_git(&self, path: &Path) -> PathBuf {
        let folders =
            self.named.iter().map(|(target, _)| target.as_path()).chain([self.working_folder.path()]);
        let holding = folders.filter(|folder| path.starts_with(folder) && *folder != path);
        holding.min_by_key(|folder| folder.as_os_str().len()).or(path.parent()).unwrap_or(path).to_owned()
    }

    /// The error is a phrase for the user. Never waits on a pipe.
    pub fn read(&self, path: &Path) -> Result<Arc<Blob>, String> {
        if let Some(edited) = self.edits.get(path) {
            return Ok(edited.clone());
        }
        self.blobs.get_or(path.to_owned(), || {
            load::bytes(path).map(Blob::new).map_err(|error| load::explain(&error))
        })
    }

    /// A file that cannot be read has no documents.
    pub fn parse(&self, path: &Path) -> Arc<Parsed> {
        self.parsed.get_or(path.to_owned(), || {
            let mut source =
                Source::new(self.name(path), self.read(path).ok().map(|blob| blob.text()), Origin::File);
            // The user did not name it, so `fix` writes it only if it lies in their repository.
            source.context.is_discovered = true;
            Arc::new(Parsed::new(source, self.namespace.as_deref()))
        })
    }

    /// A file or folder, with no line. Nothing is read.
    pub fn whole(&self, path: &Path) -> Site {
        Site::in_text(&Arc::new(Source::new(self.name(path), None, Origin::File)), None)
    }
}
