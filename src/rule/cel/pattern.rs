//! Regular expressions with RE2's meaning, compiled on first use.

use std::cell::RefCell;
use std::sync::OnceLock;

use regex::{Regex, RegexBuilder};
use rustc_hash::FxHashMap;

use super::required_text::required_text;
use super::steps::Steps;
use super::value::{EvalError, EvalResult, Value};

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

    fn without_match(self) -> Value<'static> {
        match self {
            Self::Matches => Value::Bool(false),
            Self::Find => Value::Str(""),
            Self::FindAll => Value::EMPTY_LIST,
        }
    }

    fn run<'a>(self, regex: &Regex, value: &Value<'a>) -> EvalResult<Value<'a>> {
        let text = value.str()?;
        Ok(match self {
            Self::Matches => Value::Bool(regex.is_match(text)),
            Self::Find => regex.find(text).map_or(Value::Str(""), |found| value.slice(found.as_str())),
            Self::FindAll => Value::list(regex.find_iter(text).map(|found| value.slice(found.as_str()))),
        })
    }
}

/// The compiled form of one regular expression in a rule.
#[derive(Debug)]
pub enum Pattern {
    Literal {
        /// What every match holds. Most patterns never meet a text with it, and so are never compiled.
        required: String,
        regex: OnceLock<Result<Regex, String>>,
    },
    Computed,
}

thread_local! {
    static COMPUTED: RefCell<FxHashMap<String, Regex>> = RefCell::default();
}
const MAX_CACHED: usize = 256;
/// The regex crate's own limit on the size of a compiled pattern.
const MAX_BYTES: usize = 10 << 20;
/// Compiling takes time in step with the size of the result, so that size is what a computed pattern is charged for.
/// The crate does not tell it, so these limits are tried in turn, each with its steps.
const SIZE_LIMITS: [(usize, usize); 3] = [(16 << 10, 500), (256 << 10, 10_000), (MAX_BYTES, 300_000)];

impl Pattern {
    /// A literal that is compiled already, and so known to be valid.
    pub fn checked(source: &str) -> Result<Self, String> {
        let regex = compile(source, MAX_BYTES).map_err(|error| describe(source, &error))?;
        Ok(Self::Literal { required: String::new(), regex: Ok(regex).into() })
    }

    pub fn literal(source: &str) -> Self {
        Self::Literal { required: required_text(source), regex: OnceLock::new() }
    }

    pub fn run<'a>(
        &self,
        usage: PatternUse,
        text: &Value<'a>,
        source: &str,
        steps: &Steps,
    ) -> EvalResult<Value<'a>> {
        steps.spend(text.steps_to_read())?;
        if let Self::Literal { required, regex: cell } = self {
            if !text.str()?.contains(required) {
                return Ok(usage.without_match());
            }
            let regex =
                cell.get_or_init(|| compile(source, MAX_BYTES).map_err(|error| describe(source, &error)));
            return usage.run(regex.as_ref().map_err(EvalError::failed)?, text);
        }
        COMPUTED.with_borrow_mut(|cache| {
            if let Some(regex) = cache.get(source) {
                return usage.run(regex, text);
            }
            if cache.len() >= MAX_CACHED {
                cache.clear();
            }
            let regex = compile_counting(source, steps)?;
            usage.run(cache.entry(source.to_owned()).or_insert(regex), text)
        })
    }
}

fn compile_counting(source: &str, steps: &Steps) -> EvalResult<Regex> {
    steps.spend(source.len())?;
    let mut compiled = Err(regex::Error::CompiledTooBig(0));
    for (size_limit, cost) in SIZE_LIMITS {
        if matches!(compiled, Err(regex::Error::CompiledTooBig(_))) {
            steps.spend(cost)?;
            compiled = compile(source, size_limit);
        }
    }
    compiled.map_err(|error| EvalError::failed(describe(source, &error)))
}

/// In RE2 the Perl classes are ASCII, which also compiles far quicker.
fn compile(source: &str, size_limit: usize) -> Result<Regex, regex::Error> {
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
    RegexBuilder::new(&ascii).size_limit(size_limit).build()
}

fn describe(source: &str, error: &regex::Error) -> String {
    let drawing = error.to_string();
    let cause = drawing.lines().last().unwrap_or_default().trim_start_matches("error: ");
    format!("`{source}` is not a regular expression: {cause}")
}
