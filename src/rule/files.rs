//! Finds the files of rules, terms and tables: in the binary, and in the user's folders.

use std::ffi::OsStr;
use std::path::Path;
use std::sync::{Arc, OnceLock};

use rustc_hash::FxHashSet;

use crate::data_file::{DataFile, FileError, YamlFile};
use crate::disk::InputPath;

const BUILT_IN: &[Embedded] = include!(concat!(env!("OUT_DIR"), "/rule_files.rs"));
const MAX_BYTES: u64 = 16 << 20;

/// A file under rules/, as build.rs embeds it.
pub struct Embedded {
    path: &'static str,
    text: &'static str,
    /// The file as JSON, in parts. The header and the conditions repeat keys of the logic.
    pub header: &'static str,
    pub conditions: &'static str,
    pub logic: &'static str,
    pub note: &'static str,
    pub examples: &'static str,
    /// A file of terms has these in place of those parts.
    pub terms: &'static [(&'static str, &'static str)],
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Rule,
    Terms,
    Table,
}

impl Role {
    fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_ascii_lowercase().to_str()? {
            "tsv" => Some(Self::Table),
            "yaml" | "yml" if path.file_stem()? == "terms" => Some(Self::Terms),
            "yaml" | "yml" => Some(Self::Rule),
            _ => None,
        }
    }
}

#[derive(Clone)]
pub struct SourceFile {
    pub path: InputPath,
    pub role: Role,
    /// None for a user's file.
    pub embedded: Option<&'static Embedded>,
    /// An embedded file's text is copied in only when it is needed, which in a scan it is not.
    yaml: OnceLock<Arc<YamlFile>>,
}

impl SourceFile {
    pub fn built_in() -> Vec<Self> {
        let file = |embedded: &'static Embedded| {
            let (path, role) = (InputPath::without_file(embedded.path), Role::of(embedded.path.as_ref())?);
            Some(Self { role, path, embedded: Some(embedded), yaml: OnceLock::new() })
        };
        BUILT_IN.iter().filter_map(file).collect()
    }

    /// A file that two of the folders hold is read once.
    pub fn in_folders(folders: &[InputPath], errors: &mut Vec<FileError>) -> Vec<Self> {
        let mut seen = FxHashSet::default();
        let mut found: Vec<_> = folders.iter().flat_map(|folder| walk(folder, errors)).collect();
        found.retain(|(path, _)| seen.insert(path.target().map(Path::to_owned)));
        let read = found.into_iter().map(|(path, role)| Self::read(path, role));
        read.filter_map(|file| file.map_err(|error| errors.push(error)).ok()).collect()
    }

    fn read(path: InputPath, role: Role) -> Result<Self, FileError> {
        if path
            .absolute()
            .and_then(|path| path.metadata().ok())
            .is_some_and(|metadata| metadata.len() > MAX_BYTES)
        {
            return Err(FileError::new(&path, None, "the file is larger than 16 MiB"));
        }
        let yaml = Arc::new(YamlFile::new(DataFile::read(&path, "file")?));
        Ok(Self { path, role, embedded: None, yaml: yaml.into() })
    }

    pub fn yaml(&self) -> &Arc<YamlFile> {
        self.yaml.get_or_init(|| {
            let text = self.embedded.map_or("", |embedded| embedded.text);
            Arc::new(YamlFile::new(DataFile::new(&self.path, text.as_bytes())))
        })
    }

    pub fn stem(&self) -> String {
        lossy(Path::new(&self.path.to_string()).file_stem())
    }

    pub fn folder_name(&self) -> String {
        lossy(Path::new(&self.path.to_string()).parent().and_then(Path::file_name))
    }
}

fn walk(folder: &InputPath, errors: &mut Vec<FileError>) -> Vec<(InputPath, Role)> {
    let root = folder.absolute().unwrap_or(Path::new(""));
    let mut walk = ignore::WalkBuilder::new(root);
    walk.standard_filters(false).hidden(true).follow_links(true).sort_by_file_name(Ord::cmp);
    let mut files = Vec::new();
    for entry in walk.build() {
        match entry {
            Ok(entry) => files.extend(Some(entry.into_path()).filter(|path| path.is_file())),
            Err(error) => {
                let cause = error.io_error().map_or(error.to_string(), ToString::to_string);
                errors.push(FileError::new(folder, None, format!("cannot read the rules: {cause}")));
            }
        }
    }
    // The "folder" may be a single file.
    let as_given = |path: &Path| match path.strip_prefix(root) {
        Ok(below) if path != root => folder.join(below),
        _ => folder.clone(),
    };
    let found: Vec<_> =
        files.iter().filter_map(|path| Role::of(path).map(|role| (as_given(path), role))).collect();
    // An empty folder may await its first rule. One with only other files is the wrong folder.
    if found.is_empty() && !files.is_empty() {
        errors.push(FileError::new(folder, None, "there is no rule file (*.yaml) in this folder"));
    }
    found
}

fn lossy(name: Option<&OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}
