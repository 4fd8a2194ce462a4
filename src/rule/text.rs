//! The files that rules come from, and errors with their place in them.

use std::borrow::Cow;
use std::fmt;
use std::path::{Path, PathBuf};

use granit_parser::{Event, Parser};
use serde::de::DeserializeOwned;

use super::cel::CompileError;

/// Each file's path, text, logic as JSON and manual as JSON; see build.rs.
const BUILT_IN: &[(&str, &str, &str, &str)] = include!(concat!(env!("OUT_DIR"), "/rule_files.rs"));
const MOST_BYTES: u64 = 16 << 20;

#[derive(Debug)]
pub struct LoadError {
    pub file: String,
    pub line: Option<usize>,
    pub message: String,
}

impl fmt::Display for LoadError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.line {
            Some(line) => write!(f, "{}:{line}: {}", self.file, self.message),
            None => write!(f, "{}: {}", self.file, self.message),
        }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    Rule,
    Terms,
    Table,
}

pub struct RuleText {
    pub path: String,
    pub content: Cow<'static, str>,
    /// Both empty for a user's file.
    logic_json: &'static str,
    manual_json: &'static str,
}

impl RuleText {
    pub fn built_in() -> Vec<Self> {
        let text = |&(path, content, logic_json, manual_json): &(&str, &'static str, _, _)| Self {
            path: path.to_owned(),
            content: content.into(),
            logic_json,
            manual_json,
        };
        BUILT_IN.iter().map(text).collect()
    }

    /// A file that two of the folders hold is read once.
    pub fn in_folders(folders: &[PathBuf], errors: &mut Vec<LoadError>) -> Vec<Self> {
        let (mut texts, mut seen) = (Vec::new(), rustc_hash::FxHashSet::default());
        for folder in folders {
            let error = |path: &Path, message: String| LoadError {
                file: path.display().to_string(),
                line: None,
                message,
            };
            let (mut holds_rules, mut holds_others) = (false, false);
            let mut walk = ignore::WalkBuilder::new(folder);
            for entry in walk
                .standard_filters(false)
                .hidden(true)
                .follow_links(true)
                .sort_by_file_name(Ord::cmp)
                .build()
            {
                let path = match entry {
                    Ok(entry) => entry.into_path(),
                    Err(cause) => {
                        errors.push(error(
                            folder,
                            format!(
                                "cannot read the rules: {}",
                                cause.io_error().map_or(cause.to_string(), ToString::to_string)
                            ),
                        ));
                        continue;
                    }
                };
                if !path.is_file() || role_of(&path).is_none() {
                    holds_others |= path.is_file();
                    continue;
                }
                holds_rules = true;
                if seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
                    match read(&path) {
                        Ok(content) => texts.push(Self {
                            path: path.display().to_string(),
                            content: content.into(),
                            logic_json: "",
                            manual_json: "",
                        }),
                        Err(cause) => errors.push(error(&path, format!("cannot read it: {cause}"))),
                    }
                }
            }
            // An empty folder may await its first rule; one with only other files is the wrong folder.
            errors.extend(
                (holds_others && !holds_rules)
                    .then(|| error(folder, "there is no rule file (*.yaml) in it".to_owned())),
            );
        }
        texts
    }

    pub fn is(&self, role: Role) -> bool {
        role_of(Path::new(&self.path)) == Some(role)
    }

    pub fn stem(&self) -> String {
        name_of(Path::new(&self.path).file_stem())
    }

    pub fn folder(&self) -> String {
        name_of(Path::new(&self.path).parent().and_then(Path::file_name))
    }

    /// The file without its note and examples, and those as JSON for later; none if the file must be parsed whole.
    pub fn parse_logic<T: DeserializeOwned>(&self) -> Option<(T, &'static str)> {
        Some((serde_json::from_str(self.logic_json).ok()?, self.manual_json))
    }

    pub fn parse<T: DeserializeOwned>(&self) -> Result<T, LoadError> {
        serde_yaml::from_str(&self.content).map_err(|error| {
            let message = error.to_string();
            let message = message.split(" at line ").next().unwrap_or_default().to_owned();
            LoadError {
                file: self.path.clone(),
                line: Some(error.location().map_or(1, |place| place.line())),
                message,
            }
        })
    }

    pub fn error(&self, error: CompileError) -> LoadError {
        LoadError {
            file: self.path.clone(),
            line: Some(self.line_of(&error.near).unwrap_or(1)),
            message: error.message,
        }
    }

    /// The first line with a key or value that is exactly this.
    pub fn line_of(&self, scalar: &str) -> Option<usize> {
        let mut events = Parser::new_from_str(&self.content).map_while(Result::ok);
        events
            .find(|(event, _)| matches!(event, Event::Scalar { value, .. } if value == scalar))
            .map(|(_, span)| span.start.line())
    }
}

fn role_of(path: &Path) -> Option<Role> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "tsv" => Some(Role::Table),
        "yaml" | "yml" if path.file_stem()? == "terms" => Some(Role::Terms),
        "yaml" | "yml" => Some(Role::Rule),
        _ => None,
    }
}

fn name_of(name: Option<&std::ffi::OsStr>) -> String {
    name.unwrap_or_default().to_string_lossy().into_owned()
}

fn read(path: &Path) -> std::io::Result<String> {
    if path.metadata()?.len() > MOST_BYTES {
        return Err(std::io::Error::other("it is larger than 16 MB"));
    }
    Ok(std::fs::read_to_string(path)?.trim_start_matches('\u{feff}').to_owned())
}
