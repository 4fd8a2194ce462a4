//! Regular expressions with RE2's meaning, compiled on first use.

use std::cell::RefCell;
use std::rc::Rc;
use std::sync::OnceLock;

use regex::Regex;
use rustc_hash::FxHashMap;

use super::{Expr, Fault, Outcome, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum PatternUse {
    Matches,
    Find,
    FindAll,
}

impl PatternUse {
    pub const ALL: [Self; 3] = [Self::Matches, Self::Find, Self::FindAll];

    pub fn name(self) -> &'static str {
        match self {
            Self::Matches => "matches",
            Self::Find => "find",
            Self::FindAll => "findAll",
        }
    }

    fn run<'a>(self, regex: &Regex, value: &Value<'a>) -> Outcome<Value<'a>> {
        let text = value.str()?;
        Ok(match self {
            Self::Matches => Value::Bool(regex.is_match(text)),
            Self::Find => regex.find(text).map_or(Value::Str(""), |found| value.slice(found.as_str())),
            Self::FindAll => Value::list(regex.find_iter(text).map(|found| value.slice(found.as_str()))),
        })
    }
}

#[derive(Debug)]
pub struct Pattern {
    pub source: Expr,
    literal: OnceLock<Result<Regex, String>>,
}

thread_local! {
    static COMPUTED: RefCell<FxHashMap<String, Rc<Regex>>> = RefCell::default();
}
const MOST_COMPUTED: usize = 256;

impl Pattern {
    pub fn new(source: Expr) -> Self {
        Self { source, literal: OnceLock::new() }
    }

    /// None if the pattern is computed.
    pub fn literal(&self) -> Option<&Result<Regex, String>> {
        let Expr::Constant(serde_json::Value::String(source)) = &self.source else { return None };
        Some(self.literal.get_or_init(|| compile(source)))
    }

    pub fn run<'a>(&self, usage: PatternUse, value: &Value<'a>, source: &str) -> Outcome<Value<'a>> {
        if let Some(literal) = self.literal() {
            return usage.run(literal.as_ref().map_err(Fault::error)?, value);
        }
        COMPUTED.with_borrow_mut(|cache| {
            if let Some(regex) = cache.get(source) {
                return usage.run(regex, value);
            }
            if cache.len() >= MOST_COMPUTED {
                cache.clear();
            }
            let regex = Rc::new(compile(source).map_err(Fault::error)?);
            usage.run(cache.entry(source.to_owned()).or_insert(regex), value)
        })
    }
}

/// In RE2 the Perl classes are ASCII, which also compiles far quicker.
fn compile(source: &str) -> Result<Regex, String> {
    let mut ascii = String::with_capacity(source.len());
    let mut characters = source.chars();
    while let Some(character) = characters.next() {
        match (character, (character == '\\').then(|| characters.next()).flatten()) {
            (_, Some('w')) => ascii.push_str("[[:word:]]"),
            (_, Some('W')) => ascii.push_str("[[:^word:]]"),
            (_, Some('d')) => ascii.push_str("[0-9]"),
            (_, Some('D')) => ascii.push_str("[^0-9]"),
            (_, Some('s')) => ascii.push_str(r"[\t\n\f\r ]"),
            (_, Some('S')) => ascii.push_str(r"[^\t\n\f\r ]"),
            (_, Some('b')) => ascii.push_str(r"(?-u:\b)"),
            (character, escaped) => ascii.extend([character].into_iter().chain(escaped)),
        }
    }
    Regex::new(&ascii).map_err(|error| {
        let cause = error.to_string();
        format!(
            "`{source}` is no regular expression: {}",
            cause.lines().last().unwrap_or_default().trim_start_matches("error: ")
        )
    })
}
