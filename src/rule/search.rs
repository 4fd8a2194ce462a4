//! Finds the rules that mention a word.

use std::cmp::Reverse;

use super::loaded::Rule;
use super::set::RuleSet;

/// How alike a word and an id must be for the word to count as a typo. 1 is equal.
const TYPO_SIMILARITY: f64 = 0.85;
/// Further mentions in one part of a rule add nothing, so that a long note does not win by its length.
const MAX_MENTIONS: usize = 3;

impl RuleSet {
    /// The best first. Letter case is ignored, and a dash equals a space.
    pub fn mentioning(&self, word: &str) -> Vec<&Rule> {
        let word = normalized(word.trim());
        let scored = self.rules().iter().map(|rule| (score(rule, &word), &**rule));
        let mut found: Vec<_> = scored.filter(|(score, _)| *score > 0).collect();
        found.sort_by_key(|(score, _)| Reverse(*score));
        found.into_iter().map(|(_, rule)| rule).collect()
    }

    /// Whether the word is an id but for a few characters.
    pub fn is_mistyped_id(&self, word: &str) -> bool {
        let word = word.to_lowercase();
        let is_close = |id| strsim::normalized_damerau_levenshtein(&word, id) >= TYPO_SIMILARITY;
        !word.contains(' ') && self.nearest_id(&word).is_some_and(is_close)
    }
}

fn score(rule: &Rule, word: &str) -> usize {
    let note = rule.note();
    let headings = note.field_notes.iter().map(|entry| entry.heading.as_str());
    let prose = [&note.what, &note.why, &note.versions, &note.fix].into_iter();
    let examples = rule.examples().iter().flat_map(|it| [&it.container, &it.pod_spec, &it.manifest]);
    let count = |texts: &mut dyn Iterator<Item = &str>| {
        texts.map(|text| mentions(text, word)).sum::<usize>().min(MAX_MENTIONS)
    };
    20 * mentions(&rule.id, word)
        + 10 * mentions(&rule.topic, word)
        + 10 * mentions(&rule.summary, word)
        + 4 * count(&mut headings.chain([note.title.as_str()])).min(1)
        + 4 * count(&mut prose.chain(&note.url).chain(&note.sources).map(String::as_str))
        + count(&mut examples.flatten().map(String::as_str))
}

/// A mention starts a word, or a part of one in camelCase: `port` is in `hostPort`, and not in `support`.
fn mentions(text: &str, word: &str) -> usize {
    let bytes = text.as_bytes();
    let starts_a_word = |at: usize| {
        at == 0
            || !bytes[at - 1].is_ascii_alphanumeric()
            || !bytes[at].is_ascii_alphanumeric()
            || bytes[at].is_ascii_uppercase() && !bytes[at - 1].is_ascii_uppercase()
    };
    normalized(text).match_indices(word).filter(|(at, _)| !word.is_empty() && starts_a_word(*at)).count()
}

/// Every byte keeps its offset.
fn normalized(text: &str) -> String {
    text.to_ascii_lowercase().replace(['-', '\n'], " ")
}
