//! The phrases that the formats share. They are raw text: each format escapes them in its own way.

use std::fmt::Write;

use crate::disk::short_commit;
use crate::model::{Location, Problem, ProblemReason, Site, Skipped};
use crate::rule::{Credit, FieldNote, Rule};
use crate::scan::{Finding, Report, Upgrade};

/// `1 file`, `2 files`
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// `a, b and c`
pub fn list(items: &[String]) -> String {
    match items {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => items.concat(),
    }
}

/// The longest list that [`first_few`] gives whole.
pub const FEW: usize = 4;

/// `a`, `b`, `c` and `62 more`
pub fn first_few(items: &[impl ToString]) -> Vec<String> {
    let shown = if items.len() > FEW { FEW - 1 } else { items.len() };
    let rest = (shown < items.len()).then(|| format!("{} more", items.len() - shown));
    items[..shown].iter().map(ToString::to_string).chain(rest).collect()
}

/// `k8s/shop.yaml:21:13`, or the file alone where the line is not known. As in Git, an old revision's commit leads.
pub fn place(location: &Location) -> String {
    let commit =
        location.file.revision().map(|it| format!("{}:", short_commit(&it.commit))).unwrap_or_default();
    match &location.place {
        Some((text, span)) => {
            let start = text.position(span.start);
            format!("{commit}{}:{}:{}", location.file, start.line, start.column)
        }
        None => format!("{commit}{}", location.file),
    }
}

/// The finding's path in the repository, or else a stand-in: GitHub and GitLab refuse a whole report if one finding
/// has no path.
pub fn path_for_code_host(finding: &Finding, location: Option<&Location>) -> String {
    if let Some(location) = location {
        return location.file.in_repository().unwrap_or("stdin").to_owned();
    }
    let object = finding.object();
    let parts = [
        Some("cluster"),
        finding.context.as_deref(),
        object.and_then(|object| object.namespace.as_deref()),
        object.map(|object| object.kind.as_str()),
        object.map(|object| object.name.as_str()),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("/")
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
    Some(in_context(bare_subject(finding)?, finding))
}

pub fn bare_subject(finding: &Finding) -> Option<String> {
    finding.site.as_ref().map_or_else(|| Some("the cluster".to_owned()), owner)
}

pub fn in_context(subject: String, finding: &Finding) -> String {
    match &finding.context {
        Some(context) => format!("{subject}, context {context}"),
        None => subject,
    }
}

/// `HelmRelease web, kustomization prod and 3 more`
pub fn via(finding: &Finding) -> Option<String> {
    let roots: Vec<String> = finding.via().iter().map(ToString::to_string).collect();
    let template = finding.site.as_ref().and_then(Site::outside_template);
    let from = template.map_or_else(String::new, |template| format!(", from the chart's {template}"));
    (!roots.is_empty()).then(|| list(&first_few(&roots)) + &from)
}

pub fn location(finding: &Finding) -> Option<Location> {
    finding.location()
}

pub fn upgrade(finding: &Finding) -> Option<&'static str> {
    match finding.upgrade {
        Upgrade::Unrelated => None,
        Upgrade::Worsens => Some("worse after the upgrade"),
        Upgrade::Causes => Some("after the upgrade"),
    }
}

/// The message with its subject, for a format that has one field for both.
pub fn statement(finding: &Finding) -> String {
    let details: Vec<String> = subject(finding)
        .into_iter()
        .chain(via(finding).map(|via| format!("via {via}")))
        .chain(upgrade(finding).map(str::to_owned))
        .chain(finding.state.as_ref().map(ToString::to_string))
        .collect();
    if details.is_empty() {
        finding.message.clone()
    } else {
        format!("{} ({})", finding.message, details.join(", "))
    }
}

/// `k8s/shop.yaml:3:1: text`
pub fn placed(location: Option<&Location>, text: &str) -> String {
    location.map_or_else(|| text.to_owned(), |location| format!("{}: {text}", place(location)))
}

pub fn problem(problem: &Problem) -> String {
    placed(problem.location.as_ref(), &problem.message_on_one_line())
}

/// Who decides the object's content, if not its own manifest.
pub fn managed(finding: &Finding) -> Option<String> {
    let parts: Vec<String> =
        finding.manager.as_ref().map(|it| it.to_string()).into_iter().chain(controlled(finding)).collect();
    (!parts.is_empty()).then(|| parts.join("; "))
}

/// What a stored workload is doing, and what follows from that.
pub fn status(finding: &Finding) -> Option<String> {
    let state = finding.state.as_ref()?;
    Some(if state.is_idle() {
        format!("{state}, so this can wait until it runs again")
    } else {
        state.to_string()
    })
}

fn controlled(finding: &Finding) -> Option<String> {
    let object = finding.subject()?;
    let controller = object.controller();
    let mirror = object.node().at(&["metadata", "annotations", "kubernetes.io/config.mirror"]);
    if object.kind == "Pod" && (mirror.is_some() || controller.is_some_and(|owner| owner.kind == "Node")) {
        let node = object.node().str_at(&["spec", "nodeName"]);
        let node = node.map_or_else(|| "its node".to_owned(), |name| format!("node {name}"));
        return Some(format!("this is the mirror of a static pod: the fix is in its file on {node}"));
    }
    let controller = controller?;
    Some(format!(
        "{} {} controls this {}, and may undo a change to it",
        controller.kind, controller.name, object.kind
    ))
}

/// The lines that follow a statement: what to do, and where to read more.
pub fn advice(finding: &Finding) -> impl Iterator<Item = String> {
    let help = (!finding.help.is_empty()).then(|| format!("help: {}", finding.help));
    let owner = managed(finding).map(|managed| format!("owner: {managed}"));
    let rule = &finding.rule;
    let note = match rule.note().field_notes.first() {
        Some(entry) => Some(format!("note: {} {}", citation(rule), entry.link())),
        None => rule.note().url.as_ref().map(|url| format!("note: {url}")),
    };
    [help, owner, note, upstream(rule).map(|url| format!("upstream: {url}"))].into_iter().flatten()
}

/// A user's rule need not have a note.
pub fn note_title(rule: &Rule) -> &str {
    if rule.note().title.is_empty() { &rule.summary } else { &rule.note().title }
}

pub fn credit(rule: &Rule) -> Option<Credit<'_>> {
    let note = rule.note();
    note.field_notes.first().map(FieldNote::credit).or_else(|| {
        let author = note.credit.as_deref()?;
        Some(Credit { author, date: None, heading: note_title(rule), url: note.url.as_deref() })
    })
}

/// The one line that a finding gives to its note: the credit, or else the title.
pub fn citation(rule: &Rule) -> String {
    let has_other_subject = rule.note().field_notes.first().is_some_and(|entry| entry.other_subject);
    match credit(rule) {
        Some(credit) if has_other_subject => {
            format!("{} (from a note by {})", note_title(rule), credit.byline())
        }
        Some(credit) => credit.to_string(),
        None => note_title(rule).to_owned(),
    }
}

/// Where the [`citation`] leads.
pub fn citation_link(rule: &Rule) -> Option<&str> {
    rule.note().field_notes.first().map(FieldNote::link).or(rule.note().url.as_deref())
}

/// The note's own link, where the citation leads to the field notes instead.
pub fn upstream(rule: &Rule) -> Option<&str> {
    rule.note().url.as_deref().filter(|_| !rule.note().field_notes.is_empty())
}

pub fn explain_command(rule: &Rule) -> String {
    format!("kubectl pitfalls explain {}", rule.id)
}

/// What was refused or skipped may well hold objects.
pub fn no_objects(problems: &[Problem], skipped: &[Skipped]) -> &'static str {
    if problems.is_empty() && skipped.is_empty() {
        "no Kubernetes objects were found"
    } else {
        "no Kubernetes objects could be checked"
    }
}

/// What every format says about the scan itself. Nothing read must not pass for clean.
pub fn notices(report: &Report) -> Vec<&str> {
    let is_said = report.problems.iter().any(|problem| problem.reason == ProblemReason::NotJudged);
    let nothing =
        (report.summary.objects == 0 && !is_said).then(|| no_objects(&report.problems, &report.skipped));
    report.notices.iter().map(String::as_str).chain(nothing).collect()
}
