//! Loads the built-in rules and then the user's.
//!
//! The user's terms and tables are a layer over the built-in ones. So a user's name wins in the user's rules, and never
//! changes what a built-in rule means by it.

use std::collections::BTreeMap;
use std::mem::take;
use std::sync::Arc;

use rayon::prelude::*;

use super::cel::{CompileError, Compiler, Declarations, Table};
use super::files::{Role, SourceFile};
use super::format::{Bindings, Header, RuleFile};
use super::loaded::{LazyJson, Rule};
use super::program::{Part, Program};
use super::set::RuleSet;
use crate::data_file::{FileError, FileErrors, KeyPath};
use crate::disk::InputPath;

impl RuleSet {
    /// The built-in rules, and those in the folders.
    pub fn load(folders: &[InputPath]) -> Result<Self, FileErrors> {
        load(folders, false)
    }

    /// Also checks every part of the built-in rules, of which a scan compiles only what it runs.
    pub fn load_thoroughly(folders: &[InputPath]) -> Result<Self, FileErrors> {
        load(folders, true)
    }
}

fn load(folders: &[InputPath], is_thorough: bool) -> Result<RuleSet, FileErrors> {
    let mut loader = Loader::default();
    let built_in_terms = loader.add(&SourceFile::built_in(), Declarations::new(None, is_thorough));
    let users = SourceFile::in_folders(folders, &mut loader.errors);
    loader.add(&users, Declarations::new(Some(&built_in_terms), true));
    FileErrors::check(loader.errors)?;
    Ok(RuleSet { rules: loader.rules.into_values().collect(), built_in_terms })
}

#[derive(Default)]
struct Loader {
    rules: BTreeMap<String, Arc<Rule>>,
    errors: Vec<FileError>,
}

impl Loader {
    /// Gives `terms` back, with the files' terms and tables.
    fn add(&mut self, files: &[SourceFile], mut terms: Declarations) -> Arc<Declarations> {
        let with_role = |role| files.iter().filter(move |file| file.role == role).collect::<Vec<_>>();
        for file in with_role(Role::Table) {
            let table = Table::new({
                let file = file.clone();
                move || file.yaml().file().clone()
            });
            self.errors.extend(terms.is_thorough.then(|| table.check().err()).flatten());
            terms.add_table(file.stem(), table);
        }
        let declared = declare_terms(&with_role(Role::Terms), &mut terms);
        let (terms, files) = (Arc::new(terms), with_role(Role::Rule));
        if let Err(error) = declared {
            // Compiling the rules would only report each use of a term as an unknown name.
            let unparsed = files.iter().filter_map(|file| parse_rule(file).err());
            self.errors.extend([error].into_iter().chain(unparsed));
            return terms;
        }
        let load = |file: &&SourceFile| load_rule(file, &terms);
        // Reading the headers alone does not pay for starting the threads.
        let rules: Vec<_> = match terms.is_thorough && files.len() > 1 {
            true => files.par_iter().map(load).collect(),
            false => files.iter().map(load).collect(),
        };
        for (rule, file) in rules.into_iter().zip(files) {
            let added = rule.and_then(|rule| self.add_rule(rule, file));
            self.errors.extend(added.err());
        }
        terms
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

/// All files of terms share one layer, so that they can use each other in any order.
fn declare_terms(files: &[&SourceFile], terms: &mut Declarations) -> Result<(), FileError> {
    for file in files {
        let declared = match file.embedded.filter(|it| !terms.is_thorough && !it.terms.is_empty()) {
            Some(embedded) => {
                embedded.terms.iter().try_for_each(|&(name, source)| terms.declare(name, source))
            }
            None => {
                let written: Bindings = file.yaml().parse("rule file")?.unwrap_or_default();
                written.into_iter().try_for_each(|(signature, source)| terms.declare(signature, source))
            }
        };
        declared.map_err(|error| place(error, file))?;
    }
    Compiler::new(terms).check_definitions().map_err(|error| {
        let holder = files.iter().find(|file| file.yaml().has(&error.path));
        place(error, holder.unwrap_or(&files[0]))
    })
}

fn parse_rule(file: &SourceFile) -> Result<RuleFile, FileError> {
    file.yaml().parse("rule file")?.ok_or_else(|| FileError::new(&file.path, None, "the rule file is empty"))
}

fn load_rule(file: &SourceFile, terms: &Arc<Declarations>) -> Result<Rule, FileError> {
    let names = Declarations::new(Some(terms), terms.is_thorough);
    let embedded = file.embedded.filter(|_| !terms.is_thorough);
    let embedded = embedded.and_then(|it| Some((it, serde_json::from_str::<Header>(it.header).ok()?)));
    let yaml = embedded.is_none().then(|| file.yaml().clone());
    let (program, header, note, examples) = match embedded {
        Some((embedded, header)) => {
            let written = |part| {
                let json = if part == Part::Conditions { embedded.conditions } else { embedded.logic };
                serde_json::from_str(json).map(Arc::new).map_err(|error| CompileError::new(error.to_string()))
            };
            let program = Program::compile(&header, written, names);
            (program, header, LazyJson::new(embedded.note), LazyJson::new(embedded.examples))
        }
        None => {
            let mut written = parse_rule(file)?;
            let (header, note, examples) =
                (written.header(), take(&mut written.note), take(&mut written.examples));
            let written = Arc::new(written);
            let program = Program::compile(&header, move |_| Ok(written.clone()), names);
            (program, header, LazyJson::parsed(note), LazyJson::parsed(examples))
        }
    };
    Ok(Rule {
        id: header.id,
        summary: header.summary,
        path: file.path.clone(),
        topic: file.folder_name(),
        is_built_in: file.embedded.is_some(),
        replaced_topic: None,
        program: program.map_err(|error| place(error, file))?,
        file: yaml,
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
