//! What a change adds, removes, alters and restarts, for its reviewer.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use super::page::{Page, cell};
use super::style::{Role, Style};
use super::wording::{count, list};
use crate::disk::short_commit;
use crate::model::Object;
use crate::scan::ChangeSummary;

/// Of each list in the text, unless it is unfolded.
const NAMES_SHOWN: usize = 6;
/// A longer table is collapsed.
const ROWS_SHOWN: usize = 15;

/// `Since 1a2b3c4: 1 object added and 2 changed; 1 workload restarts.`
pub fn headline(changes: &ChangeSummary) -> String {
    let since = changes
        .since
        .as_deref()
        .map_or("Against the cluster".to_owned(), |it| format!("Since {}", short_commit(it)));
    let counts = lists(changes).into_iter().filter(|(title, _)| *title != "restarts").enumerate();
    let counts: Vec<String> = counts
        .map(|(at, (title, all))| {
            format!("{} {title}", if at == 0 { count(all.len(), "object") } else { all.len().to_string() })
        })
        .collect();
    match changes.restarts.len() {
        _ if counts.is_empty() => format!("{since}: no object that was judged changes."),
        0 => format!("{since}: {}; no workload restarts.", list(&counts)),
        1 => format!("{since}: {}; 1 workload restarts.", list(&counts)),
        many => format!("{since}: {}; {many} workloads restart.", list(&counts)),
    }
}

/// Those that are not empty.
fn lists(changes: &ChangeSummary) -> Vec<(&'static str, &[Arc<Object>])> {
    let ChangeSummary { added, removed, changed, restarts, not_compared, .. } = changes;
    let all = [
        ("added", added),
        ("removed", removed),
        ("changed", changed),
        ("restarts", restarts),
        ("not compared", not_compared),
    ];
    all.into_iter()
        .filter(|(_, objects)| !objects.is_empty())
        .map(|(title, objects)| (title, &objects[..]))
        .collect()
}

/// With the text, whether it leaves names out.
pub fn text(changes: &ChangeSummary, names_all: bool, style: Style) -> (String, bool) {
    let (mut text, lists) = (String::new(), lists(changes));
    style.paragraph(&mut text, ("", 2), Role::Strong, &headline(changes));
    let width = lists.iter().map(|(title, _)| title.len()).max().unwrap_or(0);
    let limit = if names_all { usize::MAX } else { NAMES_SHOWN };
    for (title, objects) in &lists {
        let names = objects.iter().take(limit).map(ToString::to_string);
        let rest = (objects.len() > limit).then(|| format!("{} more", objects.len() - limit));
        let lead = format!("  {}  ", style.paint(Role::Place, &format!("{title:width$}")));
        style.paragraph(
            &mut text,
            (&lead, width + 4),
            Role::Plain,
            &list(&Vec::from_iter(names.chain(rest))),
        );
    }
    (text + "\n", lists.iter().any(|(_, objects)| objects.len() > limit))
}

pub fn add_table(page: &mut Page, changes: &ChangeSummary) {
    let restarting: FxHashSet<String> = changes.restarts.iter().map(ToString::to_string).collect();
    let lists = lists(changes).into_iter().filter(|(title, _)| *title != "restarts");
    let mut rows: Vec<_> =
        lists.flat_map(|(title, objects)| objects.iter().map(move |it| (title, it.to_string()))).collect();
    let restarts = |(title, name): &(&str, String)| *title == "changed" && restarting.contains(name);
    // What a reviewer must not miss comes first, in case the page is full.
    rows.sort_by_key(|row| (row.0 != "removed", !restarts(row)));
    let (open, close) = match rows.len() {
        number if number > ROWS_SHOWN => {
            (format!("<details><summary>{number} objects</summary>\n\n"), "\n</details>\n")
        }
        _ => (String::new(), ""),
    };
    let rows = rows.iter().map(|row| {
        format!("| {} | {}{} |\n", cell(&row.1), row.0, if restarts(row) { ", **restarts**" } else { "" })
    });
    page.section(&format!("\n### Changes\n\n{open}| Object | Change |\n|---|---|\n"), rows, close);
}
