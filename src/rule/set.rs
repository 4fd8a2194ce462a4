//! Loads the built-in rules and the user's.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use rayon::prelude::*;
use serde::de::DeserializeOwned;

use super::cel::{CompileError, Compiler, Definition, Library, Table};
use super::file::Bindings;
use super::text::{Role, RuleText};
use super::{LoadError, Manual, Program, Rule, RuleFile};

/// The term that says up to which Kubernetes release the rules' data is good.
const HORIZON_TERM: &str = "newestKnownRelease";

#[derive(Clone, Debug)]
pub struct RuleSet {
    /// By id.
    rules: Vec<Arc<Rule>>,
    pub horizon: Option<Arc<Definition>>,
}

impl RuleSet {
    /// The built-in rules, and those in the folders.
    pub fn load(folders: &[PathBuf]) -> Result<Self, Vec<LoadError>> {
        Self::load_with(folders, false)
    }

    /// Also checks the notes, examples and regular expressions of the built-in rules, which a scan takes on trust.
    pub fn load_thoroughly(folders: &[PathBuf]) -> Result<Self, Vec<LoadError>> {
        Self::load_with(folders, true)
    }

    pub fn rules(&self) -> &[Arc<Rule>] {
        &self.rules
    }

    pub fn get(&self, id: &str) -> Option<&Arc<Rule>> {
        self.rules
            .binary_search_by(|rule| rule.id.as_str().cmp(id))
            .ok()
            .map(|position| &self.rules[position])
    }

    pub fn retain(&mut self, mut keep: impl FnMut(&Rule) -> bool) {
        self.rules.retain(|rule| keep(rule));
    }

    fn load_with(folders: &[PathBuf], is_thorough: bool) -> Result<Self, Vec<LoadError>> {
        let mut loader = Loader::default();
        loader.add(&RuleText::built_in(), true, is_thorough);
        let horizon = loader.library.terms.get(HORIZON_TERM).cloned();
        // Loaded second, a user's term may shadow ours; so a term that a later release adds breaks nobody.
        let own = RuleText::in_folders(folders, &mut loader.errors);
        loader.add(&own, false, true);
        loader.rules.sort_by(|a, b| a.id.cmp(&b.id));
        if loader.errors.is_empty() { Ok(Self { rules: loader.rules, horizon }) } else { Err(loader.errors) }
    }
}

#[derive(Default)]
struct Loader {
    library: Library,
    rules: Vec<Arc<Rule>>,
    errors: Vec<LoadError>,
}

impl Loader {
    fn add(&mut self, texts: &[RuleText], is_built_in: bool, is_thorough: bool) {
        let of = |role| texts.iter().filter(move |text| text.is(role)).collect::<Vec<_>>();
        for table in of(Role::Table) {
            self.library.tables.insert(table.stem(), Arc::new(Table::new(&table.content)));
        }
        let rule_texts = of(Role::Rule);
        let (terms, files) = rayon::join(
            || compile_terms(&of(Role::Terms), &self.library, is_thorough),
            || rule_texts.par_iter().map(|text| parse(text, is_thorough)).collect::<Vec<_>>(),
        );
        match terms {
            Ok(terms) => self.library.terms.extend(terms.into_iter().map(|term| (term.name.clone(), term))),
            Err(error) => return self.errors.push(error),
        }
        let compile = |(parsed, text): (Result<_, _>, &&RuleText)| {
            compile_rule(text, parsed?, &self.library, is_built_in, is_thorough)
        };
        let compiled: Vec<_> = files.into_par_iter().zip(&rule_texts).map(compile).collect();
        for (rule, text) in compiled.into_iter().zip(rule_texts) {
            match rule.and_then(|rule| self.unless_taken(rule, text)) {
                Ok(rule) => self.rules.push(Arc::new(rule)),
                Err(error) => self.errors.push(error),
            }
        }
    }

    fn unless_taken(&self, rule: Rule, text: &RuleText) -> Result<Rule, LoadError> {
        let Some(other) = self.rules.iter().find(|other| other.id == rule.id) else { return Ok(rule) };
        let holder = if other.is_built_in { "a built-in rule" } else { &other.path };
        Err(text
            .error(CompileError::new(&rule.id, format!("the id `{}` is already taken by {holder}", rule.id))))
    }
}

fn compile_terms(
    texts: &[&RuleText],
    library: &Library,
    is_thorough: bool,
) -> Result<Vec<Arc<Definition>>, LoadError> {
    let files = texts
        .iter()
        .map(|text| parse::<Option<Bindings>>(text, is_thorough).map(|(terms, _)| terms))
        .collect::<Result<Vec<_>, _>>()?;
    let mut compiler = Compiler::new(library, is_thorough);
    for (terms, text) in files.iter().zip(texts) {
        for (signature, source) in terms.iter().flatten() {
            compiler.declare(signature, source).map_err(|error| text.error(error))?;
        }
    }
    compiler.definitions().map_err(|error| {
        texts.iter().find(|text| text.line_of(&error.near).is_some()).unwrap_or(&texts[0]).error(error)
    })
}

/// The file, and what of it was left for later.
fn parse<T: DeserializeOwned>(text: &RuleText, is_thorough: bool) -> Result<(T, &'static str), LoadError> {
    let quick = if is_thorough { None } else { text.parse_logic() };
    quick.map_or_else(|| Ok((text.parse()?, "")), Ok)
}

fn compile_rule(
    text: &RuleText,
    (file, manual_json): (RuleFile, &'static str),
    library: &Library,
    is_built_in: bool,
    is_thorough: bool,
) -> Result<Rule, LoadError> {
    let program =
        Program::compile(&file, Compiler::new(library, is_thorough)).map_err(|error| text.error(error))?;
    let parsed = manual_json.is_empty().then_some(Manual { note: file.note, examples: file.examples });
    Ok(Rule {
        id: file.id,
        summary: file.summary,
        severity: program.highest_severity(),
        path: text.path.clone(),
        topic: text.folder(),
        is_built_in,
        is_fixable: program.has_edit(),
        program,
        manual: parsed.map_or_else(OnceLock::new, OnceLock::from),
        manual_json,
    })
}
