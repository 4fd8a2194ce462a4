//! Recognises templates of Kubernetes objects outside charts, which are no manifests until a tool has filled them in.

use std::path::Path;
use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::layout;
use crate::document::{Cause, SyntaxError, Text};
use crate::model::{Input, Problem, ProblemReason, Site, SkipReason, Skipped, Source};

const WHAT: &str = "an unrendered template outside any chart";
const ADVICE: &str = "render it, and pipe the result to `kubectl pitfalls scan -`";

const EXTENSIONS: [&str; 19] = [
    "ctmpl", "ejs", "envsubst", "erb", "gotmpl", "hbs", "in", "j2", "jinja", "jinja2", "liquid", "mustache",
    "njk", "sed", "template", "tera", "tftpl", "tmpl", "tpl",
];

/// What sed, autoconf, Azure's token replacement, Octopus, ERB and Terraform replace, at the start of a text.
static MARKER: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?-u)^(__\w+__|@@?[\w.-]+@|%%?[\w.-]+%|#\{|[$%]\{|<%|\$[A-Z_]{2}|\[\[ ?[.$])")
        .expect("a test matches it")
});

pub(super) fn has_template_extension(path: &Path) -> bool {
    layout::has_extension(path, &EXTENSIONS)
}

/// Whether a text that need not parse spells out an object. A tool's settings, such as kubeadm's, have no `metadata`.
pub fn spells_an_object(text: &str) -> bool {
    let has_key = |key: &str| {
        let mut rests =
            text.lines().filter_map(|line| line.trim_start_matches([' ', '-', '"']).strip_prefix(key));
        rests.any(|rest| rest.trim_start_matches('"').starts_with(':'))
    };
    text.contains("apiVersion") && ["apiVersion", "kind", "metadata"].into_iter().all(has_key)
}

/// Whether a value that has the wrong type stands for one that a tool will put there, as `__REPLICAS__` does.
pub(super) fn is_marker(value: &str) -> bool {
    MARKER.is_match(value)
}

/// Whether a template's markup breaks the syntax: at the error, at the start of its line or the one before, or inside
/// brackets, where `${NAME}` is no plain text.
pub(super) fn causes(error: &SyntaxError, text: &Text) -> bool {
    let at = error.span(text).start;
    let number = text.position(at).line;
    let line = |number| text.line(number).map_or("", |line| text.slice(line).trim_start());
    let before = (1..number).rev().map(line).find(|line| !line.is_empty()).unwrap_or_default();
    let is_in_brackets = line(number).split_once("${").is_some_and(|(start, _)| start.contains(['{', '[']));
    error.cause == Cause::Template
        || error.cause == Cause::Syntax
            && (is_in_brackets
                || [&text.content[at as usize..], line(number), before].into_iter().any(is_marker))
}

/// A template that was met in a walk is skipped. One that the user named is a problem.
pub(super) fn record(input: &mut Input, source: &Arc<Source>, site: Option<Site>) {
    if source.context.is_discovered {
        input.add_skipped(Skipped::file(SkipReason::Template, &source.path, WHAT).advise(ADVICE));
    } else {
        let problem = Problem::new(ProblemReason::Template, format!("{WHAT}: {ADVICE}"));
        input.add_problem(problem.at(site.and_then(|site| site.location())));
    }
}
