//! The rules that `--rule` and `--skip-rule` choose, by id, topic or pattern.

use rustc_hash::FxHashSet;

use super::name_pattern::NamePattern;
use crate::data_file::nearest;
use crate::rule::RuleSet;

/// The default is every rule.
#[derive(Debug, Default)]
pub struct Selection {
    /// The rules that are asked for by id. Neither the config nor a skipped topic or pattern leaves them out.
    pub(super) named: Vec<String>,
    /// None for all.
    only: Option<FxHashSet<String>>,
    skipped: FxHashSet<String>,
}

impl Selection {
    pub fn new(only: &[String], skipped: &[String], rules: &RuleSet) -> Result<Self, String> {
        if let Some(word) = only.iter().find(|word| skipped.contains(word)) {
            return Err(format!("`{word}` is named by both --rule and --skip-rule"));
        }
        let ids = |words: &[String]| {
            let lists = words.iter().map(|word| ids_for(word, rules)).collect::<Result<Vec<_>, _>>();
            lists.map(|lists| lists.into_iter().flatten().collect::<FxHashSet<_>>())
        };
        Ok(Self {
            named: only.iter().filter(|word| rules.get(word).is_some()).cloned().collect(),
            only: (!only.is_empty()).then(|| ids(only)).transpose()?,
            skipped: ids(skipped)?,
        })
    }

    pub fn of_one(id: &str) -> Self {
        Self { named: vec![id.to_owned()], only: Some(FxHashSet::default()), ..Self::default() }
    }

    pub fn includes(&self, id: &str) -> bool {
        self.named.iter().any(|named| named == id)
            || self.only.as_ref().is_none_or(|only| only.contains(id)) && !self.skipped.contains(id)
    }
}

/// An id wins over a topic of the same name.
fn ids_for(word: &str, rules: &RuleSet) -> Result<Vec<String>, String> {
    if rules.get(word).is_some() {
        return Ok(vec![word.to_owned()]);
    }
    let pattern = NamePattern::parse(word)?;
    let matching = rules.rules().iter().filter(|rule| rule.is_in_topic(word) || pattern.matches(&rule.id));
    let ids: Vec<String> = matching.map(|rule| rule.id.clone()).collect();
    if !ids.is_empty() {
        return Ok(ids);
    }
    let literal = word.to_lowercase().replace(['*', '?'], "");
    let hint = match nearest(literal.trim_matches('-'), rules.ids_and_topics()) {
        Some(id) if rules.get(id).is_some() => format!("the nearest is `{id}`"),
        Some(topic) => format!("the nearest is the topic `{topic}`"),
        None => "`kubectl pitfalls rules` lists the ids and topics".to_owned(),
    };
    Err(match pattern.as_exact() {
        Some(_) => format!("unknown rule `{word}`; {hint}"),
        None => format!("no rule matches `{word}`; {hint}"),
    })
}
