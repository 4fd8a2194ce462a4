//! The name of an object, a namespace or a container in an exception.

use std::fmt;

use globset::{Glob, GlobMatcher};

use crate::document::has_placeholder;

#[derive(Clone, Debug)]
pub struct NamePattern {
    text: String,
    /// None if it matches only itself.
    glob: Option<GlobMatcher>,
}

impl NamePattern {
    pub fn exact(text: &str) -> Self {
        Self { text: text.to_owned(), glob: None }
    }

    /// A name, or a pattern such as `kube-*` or `{dev,staging}`. The braces of `${NAME}` are part of the name.
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.starts_with('!') {
            return Err(format!("`{text}`: a pattern cannot be negated"));
        }
        if !text.contains(['*', '?', '[', '{']) || has_placeholder(text) {
            return Ok(Self::exact(text));
        }
        let glob = Glob::new(text).map_err(|error| format!("`{text}` is not a pattern: {}", error.kind()))?;
        Ok(Self { glob: Some(glob.compile_matcher()), ..Self::exact(text) })
    }

    pub fn as_exact(&self) -> Option<&str> {
        self.glob.is_none().then_some(&self.text)
    }

    /// For a policy, whose regular expressions have no flag `u`.
    pub fn regex(&self) -> Option<&str> {
        self.glob.as_ref().map(|glob| glob.glob().regex().trim_start_matches("(?-u)"))
    }

    pub fn matches(&self, name: &str) -> bool {
        self.text == name || self.glob.as_ref().is_some_and(|glob| glob.is_match(name))
    }
}

impl fmt::Display for NamePattern {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
