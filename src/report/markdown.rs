//! A summary for a pull request comment or a job's page.

use std::cmp::Reverse;
use std::fmt::Write as _;
use std::io::{self, Write};

use super::escape::{self, markdown};
use super::page::{Page, cell};
use super::{Options, changes, grouping, summary, wording};
use crate::rule::Severity;
use crate::scan::{Finding, Report};

pub fn write(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let mut page = Page::new("kubectl pitfalls", options);
    page.text += &summary::verdict(report, |_, count| format!("**{count}**"));
    page.text.extend(summary::fixes(&report.summary).into_iter().flat_map(|fixes| [" ".to_owned(), fixes]));
    page.text
        .extend(report.changes.iter().flat_map(|it| ["\n\n".to_owned(), markdown(&changes::headline(it))]));
    let _ = writeln!(page.text, "\n\n{}", markdown(&summary::scope(report).join(" ")));

    let notices =
        wording::notices(report).into_iter().map(|notice| format!("- Notice: {}\n", markdown(notice)));
    page.section("\n", notices, "");
    let problems = report
        .problems
        .iter()
        .map(|problem| format!("- Problem: {}\n", markdown(&wording::problem(problem))));
    let skipped = grouping::by_reason(&report.skipped).map(|(reason, sources)| {
        let sources =
            if options.unfold { sources.join(", ") } else { wording::list(&wording::first_few(&sources)) };
        format!("- Skipped {}: {}\n", markdown(&sources), markdown(&reason))
    });
    page.section("\n### Not checked\n\n", problems.chain(skipped), "");

    let mut groups = grouping::by_rule(&report.findings);
    groups.retain(|group| options.shows(group[0]));
    // Rare findings come before common ones, which are the first to go if the page is full.
    groups.sort_by_key(|group| (Reverse(group[0].severity), group[0].upgrade, group.len()));
    groups.iter().for_each(|group| rule_section(&mut page, group));
    report.changes.iter().for_each(|it| changes::add_table(&mut page, it));
    out.write_all(page.finish().as_bytes())
}

fn rule_section(page: &mut Page, findings: &[&Finding]) {
    let first = findings[0];
    let upgrade = wording::upgrade(first).map(|when| format!(", {when}")).unwrap_or_default();
    let count = wording::count(findings.len(), first.severity.name());
    let mut head = format!("\n### `{}`: {count}{upgrade}\n\n", first.rule.id);
    let shares_help = findings.iter().all(|finding| finding.help == first.help);
    if shares_help && !first.help.is_empty() {
        let _ = writeln!(head, "**Help:** {}  ", markdown(&first.help));
    }
    let (title, url) = (wording::citation(&first.rule), wording::citation_link(&first.rule));
    let upstream = wording::upstream(&first.rule).map(|url| format!(" · {}", link("Upstream", Some(url))));
    let _ = write!(head, "**Note:** {}{}\n\n", link(&title, url), upstream.unwrap_or_default());
    let is_collapsed = first.severity == Severity::Info;
    if is_collapsed {
        let _ = write!(head, "<details><summary>{count}</summary>\n\n");
    }
    head += "| Where | Object | Finding |\n|---|---|---|\n";

    let rows = findings.iter().map(|finding| {
        let place = wording::location(finding).map(|location| wording::place(&location));
        let place = place.or_else(|| finding.site.as_ref()?.field()).unwrap_or_default();
        let subject = wording::subject(finding).unwrap_or_default();
        let help = (!shares_help && !finding.help.is_empty()).then(|| finding.help.clone());
        let mut row = format!("| {} | {} | {}", markdown(&place), markdown(&subject), cell(&finding.message));
        for advice in help.into_iter().chain(wording::managed(finding)) {
            let _ = write!(row, "<br>**Help:** {}", cell(&advice));
        }
        row + " |\n"
    });
    page.section(&head, rows, if is_collapsed { "\n</details>\n" } else { "" });
}

pub fn link(title: &str, url: Option<&str>) -> String {
    let Some(url) = url else { return markdown(title) };
    let target = escape::plain(url).replace(' ', "%20").replace('(', "%28").replace(')', "%29");
    format!("[{}]({target})", markdown(title))
}
