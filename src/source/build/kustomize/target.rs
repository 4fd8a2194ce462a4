//! Which objects a patch applies to.

use regex::Regex;

use crate::document::Node;
use crate::model::Object;
use crate::source::build::field::Field;
use crate::source::cluster::Selector;

/// What a patch can tell an object by, at its point in the build.
pub(super) struct Identity<'a> {
    pub api_version: &'a str,
    pub kind: &'a str,
    /// Every name and namespace that it has had.
    pub names: &'a [String],
    pub namespaces: &'a [String],
    /// Maps of labels and of annotations, the latest last.
    pub labels: &'a [Field],
    pub annotations: &'a [Field],
}

pub(super) struct Target {
    patterns: [Option<Pattern>; 5],
    label_selector: String,
    annotation_selector: String,
}

enum Pattern {
    Exact(String),
    Regex(Regex),
}

impl Pattern {
    fn new(text: &str) -> Self {
        let regex = text
            .contains(['*', '+', '?', '|', '[', '(', '^', '$', '\\'])
            .then(|| Regex::new(&format!("^(?:{text})$")).ok());
        regex.flatten().map_or_else(|| Self::Exact(text.to_owned()), Self::Regex)
    }

    fn matches(&self, text: &str) -> bool {
        match self {
            Self::Exact(own) => own == text,
            Self::Regex(regex) => regex.is_match(text),
        }
    }
}

impl Target {
    pub fn read(target: &Field) -> Self {
        let text = |key| target.text(key).unwrap_or_default().to_owned();
        Self {
            patterns: ["group", "version", "kind", "name", "namespace"]
                .map(|key| target.text(key).map(Pattern::new)),
            label_selector: text("labelSelector"),
            annotation_selector: text("annotationSelector"),
        }
    }

    /// A patch with no `target` names its object itself.
    pub fn named_by(patch: &Object) -> Self {
        let exact = |text: &str| Some(Pattern::Exact(text.to_owned()));
        let namespace = patch.node().str_at(&["metadata", "namespace"]).and_then(exact);
        let patterns = [exact(patch.group()), None, exact(&patch.kind), exact(&patch.name), namespace];
        Self { patterns, label_selector: String::new(), annotation_selector: String::new() }
    }

    pub fn selects(&self, it: &Identity<'_>) -> bool {
        let [group, version, kind, name, namespace] = &self.patterns;
        let (own_group, own_version) = it.api_version.split_once('/').unwrap_or(("", it.api_version));
        let fits = |pattern: &Option<Pattern>, text: &str| {
            pattern.as_ref().is_none_or(|pattern| pattern.matches(text))
        };
        fits(kind, it.kind)
            && it.names.iter().any(|own| fits(name, own))
            && fits(group, own_group)
            && fits(version, own_version)
            && it.namespaces.iter().any(|own| fits(namespace, if own.is_empty() { "default" } else { own }))
            && selects(&self.label_selector, it.labels)
            && selects(&self.annotation_selector, it.annotations)
    }
}

/// `selector` is written as for `kubectl -l`.
fn selects(selector: &str, maps: &[Field]) -> bool {
    let value = |key: &str| maps.iter().rev().find_map(|map| map.node().get(key)).map(Node::scalar);
    selector.is_empty() || selector.parse::<Selector>().is_ok_and(|selector| selector.matches_labels(value))
}
