//! The config's path patterns.

use std::path::{Path, PathBuf};

use globset::{Glob, GlobBuilder, GlobSet};

use crate::disk::{InputPath, paths};

const WILDCARDS: [char; 4] = ['*', '?', '[', '{'];

/// Patterns that are matched all at once. One that matches a folder matches all that lies in it.
#[derive(Clone, Debug, Default)]
pub struct Patterns {
    base: PathBuf,
    set: GlobSet,
}

#[derive(Debug)]
pub struct Pattern(Glob);

impl Pattern {
    pub fn parse(text: &str) -> Result<Self, String> {
        if text.starts_with('!') {
            return Err(format!("`{text}`: a pattern cannot be negated"));
        }
        if text.is_empty() || text.starts_with('/') {
            return Err(format!("`{text}` is not a path relative to the config's folder"));
        }
        let glob = match text.trim_start_matches("./").trim_end_matches('/') {
            "" | "." => "**".to_owned(),
            name if !text.contains('/') && name.contains(WILDCARDS) => format!("**/{name}"),
            path => path.to_owned(),
        };
        let glob = GlobBuilder::new(&glob).literal_separator(true).backslash_escape(true).build();
        glob.map(Self).map_err(|error| format!("`{text}` is not a path pattern: {}", error.kind()))
    }

    /// The file or folder that holds all that the pattern can match.
    pub fn root(&self, base: &Path) -> PathBuf {
        let literal = self.0.glob().split('/').take_while(|step| !step.contains(WILDCARDS));
        paths::resolve(&base.join(literal.collect::<PathBuf>()))
    }
}

impl Patterns {
    pub fn new(base: &Path, patterns: impl IntoIterator<Item = Pattern>) -> Result<Self, String> {
        let set = GlobSet::new(patterns.into_iter().map(|pattern| pattern.0));
        Ok(Self { base: base.to_owned(), set: set.map_err(|error| error.to_string())? })
    }

    pub fn is_empty(&self) -> bool {
        self.set.is_empty()
    }

    /// A stream with no name counts as a file in the config's folder.
    pub fn matching_input(&self, path: &InputPath) -> Vec<usize> {
        self.matching(&path.in_work_tree().unwrap_or_else(|| self.base.join(path.to_string()).into()))
    }

    /// The positions of the patterns that match a resolved path, in order.
    pub fn matching(&self, path: &Path) -> Vec<usize> {
        if self.is_empty() {
            return Vec::new();
        }
        let relative = paths::relative(path, &self.base);
        let folders = relative.match_indices('/').map(|(at, _)| &relative[..at]);
        let mut found: Vec<_> =
            folders.chain([relative.as_str()]).flat_map(|relative| self.set.matches(relative)).collect();
        found.sort_unstable();
        found.dedup();
        found
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_matches_what_it_names_and_no_more() {
        let root = tempfile::tempdir().unwrap();
        let base = paths::resolve(root.path()).join("vendor/repo");
        for (pattern, path, matches) in [
            ("vendor/**", "vendor/a/b.yaml", true),
            ("vendor/**", "app/vendor/b.yaml", false),
            ("vendor", "vendor/a/b.yaml", true),
            ("./vendor/", "vendor/b.yaml", true),
            ("vendor", "vendored/b.yaml", false),
            ("a.yaml", "sub/a.yaml", false),
            ("*.gen.yaml", "sub/a.gen.yaml", true),
            ("./*.yaml", "sub/a.yaml", false),
            ("k8s/*.yaml", "k8s/sub/a.yaml", false),
            ("**/vendor/**", "app/vendor/b.yaml", true),
            ("**/vendor/**", "app/b.yaml", false),
        ] {
            let patterns = Patterns::new(&base, [Pattern::parse(pattern).unwrap()]).unwrap();
            assert_eq!(!patterns.matching(&base.join(path)).is_empty(), matches, "{pattern} on {path}");
        }
    }
}
