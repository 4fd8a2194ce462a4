//! The phrases that the formats share. They are raw text: each format escapes them in its own way.

use std::fmt::Write;

use crate::model::{Location, Problem, Site};
use crate::rule::Rule;
use crate::scan::Finding;

/// `k8s/shop.yaml:21:13`, or the file alone where the line is not known.
pub fn place(location: &Location) -> String {
    match &location.place {
        Some((text, span)) => {
            let start = text.position(span.start);
            format!("{}:{}:{}", location.file, start.line, start.column)
        }
        None => location.file.clone(),
    }
}

/// `Deployment demo/shop, container app`
pub fn owner(site: &Site) -> Option<String> {
    let mut owner = site.object.as_ref()?.to_string();
    if let Some(container) = site.container() {
        let _ = write!(owner, ", container {container}");
    }
    Some(owner)
}

/// What a finding is about: its object or the cluster, with the context if it has one.
pub fn subject(finding: &Finding) -> Option<String> {
    let subject = finding.site.as_ref().map_or_else(|| Some("the cluster".to_owned()), owner)?;
    Some(match &finding.context {
        Some(context) => format!("{subject}, context {context}"),
        None => subject,
    })
}

pub fn location(finding: &Finding) -> Option<Location> {
    finding.site.as_ref()?.location()
}

/// `k8s/shop.yaml:3:1: what is wrong`
pub fn problem(problem: &Problem) -> String {
    match &problem.location {
        Some(location) => format!("{}: {}", place(location), problem.message),
        None => problem.message.clone(),
    }
}

/// A user's rule need not have a note.
pub fn note_title(rule: &Rule) -> &str {
    if rule.note().title.is_empty() { &rule.summary } else { &rule.note().title }
}
