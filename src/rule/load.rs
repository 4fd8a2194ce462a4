//! Loads the built-in rules and then the user's.
//!
//! The built-in rules are compiled before the user's terms and tables are added. So a user's name wins in the user's
//! rules, and never changes what a built-in rule means by it.

use std::collections::BTreeMap;
use std::sync::Arc;

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::cel::{CompileError, Compiler, Definition, Library, Table};
use super::files::{Embedded, Role, SourceFile};
use super::format::{Bindings, RuleFile};
use super::loaded::{LazyJson, Rule};
use super::program::Program;
use super::set::RuleSet;
use crate::data_file::{FileError, FileErrors, KeyPath};
use crate::disk::InputPath;

const HORIZON_TERM: &str = "newestKnownRelease";

impl RuleSet {
    /// The built-in rules, and those in the folders.
    pub fn load(folders: &[InputPath]) -> Result<Self, FileErrors> {
        load(folders, false)
    }

    /// Also checks the notes, examples and regular expressions of the built-in rules, which a scan skips for speed.
    pub fn load_thoroughly(folders: &[InputPath]) -> Result<Self, FileErrors> {
        load(folders, true)
    }
}

fn load(folders: &[InputPath], is_thorough: bool) -> Result<RuleSet, FileErrors> {
    let mut loader = Loader::default();
    loader.add(&SourceFile::built_in(), is_thorough);
    let horizon = loader.library.terms.get(HORIZON_TERM).cloned();
    let users = SourceFile::in_folders(folders, &mut loader.errors);
    loader.add(&users, true);
    FileErrors::check(loader.errors)?;
    Ok(RuleSet { rules: loader.rules.into_values().collect(), library: Arc::new(loader.library), horizon })
}

#[derive(Default)]
struct Loader {
    library: Library,
    rules: BTreeMap<String, Arc<Rule>>,
    errors: Vec<FileError>,
}

impl Loader {
    fn add(&mut self, files: &[SourceFile], is_thorough: bool) {
        let with_role = |role| files.iter().filter(move |file| file.role == role).collect::<Vec<_>>();
        for file in with_role(Role::Table) {
            let table = Table::new(file.yaml().file().clone());
            self.errors.extend(is_thorough.then(|| table.check().err()).flatten());
            self.library.tables.insert(file.stem(), Arc::new(table));
        }
        let rule_files = with_role(Role::Rule);
        let (terms, parsed) = rayon::join(
            || compile_terms(&with_role(Role::Terms), &self.library, is_thorough),
            || rule_files.par_iter().map(|file| parse(file, is_thorough)).collect::<Vec<_>>(),
        );
        match terms {
            Ok(terms) => {
                self.library.terms.extend(terms.into_iter().map(|term| (term.name().to_owned(), term)))
            }
            // Compiling the rules would only report each use of a term as an unknown name.
            Err(error) => {
                return self
                    .errors
                    .extend([error].into_iter().chain(parsed.into_iter().filter_map(Result::err)));
            }
        }
        let compile = |(parsed, file): (Result<_, _>, &&SourceFile)| {
            compile_rule(file, parsed?, &self.library, is_thorough)
        };
        let compiled: Vec<_> = parsed.into_par_iter().zip(&rule_files).map(compile).collect();
        for (rule, file) in compiled.into_iter().zip(rule_files) {
            let added = rule.and_then(|rule| self.add_rule(rule, file));
            self.errors.extend(added.err());
        }
    }

    fn add_rule(&mut self, mut rule: Rule, file: &SourceFile) -> Result<(), FileError> {
        if let Some(other) = self.rules.get(&rule.id) {
            if other.is_built_in == rule.is_built_in {
                let message = format!("the id `{}` is already taken by {}", rule.id, other.path);
                return Err(file.yaml().error_at_value(&KeyPath::new("id"), message));
            }
            rule.replaced_topic = Some(other.topic.clone());
        }
        self.rules.insert(rule.id.clone(), Arc::new(rule));
        Ok(())
    }
}

struct Parsed<T> {
    /// None for an empty file.
    value: Option<T>,
    /// Set if the value came from the embedded JSON, and so lacks the note and the examples.
    embedded: Option<&'static Embedded>,
}

fn parse<T: DeserializeOwned>(file: &SourceFile, is_thorough: bool) -> Result<Parsed<T>, FileError> {
    let embedded = file.embedded.filter(|_| !is_thorough);
    if let Some(value) = embedded.and_then(|embedded| serde_json::from_str(embedded.logic).ok()) {
        return Ok(Parsed { value, embedded });
    }
    Ok(Parsed { value: file.yaml().parse("rule file")?, embedded: None })
}

/// All files of terms share one scope, so that they can use each other in any order.
fn compile_terms(
    files: &[&SourceFile],
    library: &Library,
    is_thorough: bool,
) -> Result<Vec<Arc<Definition>>, FileError> {
    let parse = |file: &&SourceFile| Ok(parse::<Bindings>(file, is_thorough)?.value.unwrap_or_default());
    let parsed = files.iter().map(parse).collect::<Result<Vec<_>, FileError>>()?;
    let mut compiler = Compiler::new(library, is_thorough);
    for (terms, file) in parsed.iter().zip(files) {
        for (signature, source) in terms {
            compiler.declare(signature, source).map_err(|error| place(error, file))?;
        }
    }
    compiler.definitions().map_err(|error| {
        let holder = files.iter().find(|file| file.yaml().has(&error.path));
        place(error, holder.unwrap_or(&files[0]))
    })
}

fn compile_rule(
    file: &SourceFile,
    Parsed { value, embedded }: Parsed<RuleFile>,
    library: &Library,
    is_thorough: bool,
) -> Result<Rule, FileError> {
    let written = value.ok_or_else(|| FileError::new(&file.path, None, "the rule file is empty"))?;
    let program = Program::compile(&written, Compiler::new(library, is_thorough))
        .map_err(|error| place(error, file))?;
    let (note, examples) = match embedded {
        Some(embedded) => (LazyJson::new(embedded.note), LazyJson::new(embedded.examples)),
        None => (LazyJson::parsed(written.note), LazyJson::parsed(written.examples)),
    };
    Ok(Rule {
        id: written.id,
        summary: written.summary,
        severity: program.highest_severity(),
        path: file.path.clone(),
        topic: file.folder_name(),
        is_built_in: file.embedded.is_some(),
        replaced_topic: None,
        is_fixable: program.has_edit(),
        program,
        file: embedded.is_none().then(|| file.yaml().clone()),
        note,
        examples,
    })
}

fn place(CompileError { path, is_about_key, message, help }: CompileError, file: &SourceFile) -> FileError {
    let error = match is_about_key {
        true => file.yaml().error_at_key(&path, message),
        false => file.yaml().error_at_value(&path, message),
    };
    FileError { help, ..error }
}
