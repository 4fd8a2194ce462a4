//! The answer as a page for a ticket or a pull request.

use std::io::{self, Write};

use super::sentences;
use crate::report::Options;
use crate::report::escape::markdown;
use crate::report::page::{Page, cell};
use crate::scan::{Finding, Report};

pub fn write_markdown(report: &Report, options: &Options, out: &mut dyn Write) -> io::Result<()> {
    let (word, line) = sentences::verdict(report);
    let gaps = sentences::problems(report).chain(sentences::skipped(report, options.unfold));
    let gaps = sentences::unseen(report).chain(gaps).map(|gap| format!("- {}\n", cell(&gap)));
    // "Not checked" ends the page, so its room is set aside first.
    let mut ending = Page::new("", options);
    (ending.text, ending.limit) = (String::new(), ending.limit / 4);
    ending.section("### Not checked\n\n", gaps, "");
    let ending = ending.finish();

    let mut page = Page::new(&format!("{word}: {line}"), options);
    page.limit -= ending.len();
    page.section("", sentences::overview(report).iter().map(|line| format!("{}\n\n", markdown(line))), "");
    let has_steps = !sentences::steps(report).is_empty();
    let (step_title, step_rule) = if has_steps { ("| Step ", "|---") } else { ("", "") };
    for (title, findings) in sentences::groups(report) {
        let head = format!(
            "### {title}\n\n{step_title}| Rule | Object | Finding | Fix |\n{step_rule}|---|---|---|---|\n"
        );
        page.section(&head, findings.iter().map(|finding| row(finding, report, has_steps)), "\n");
    }
    let nodes = report.preflight.iter().flat_map(|it| &it.nodes).map(|it| {
        format!("| {} | {} | {} | {} |\n", it.count, cell(&it.kubelet), cell(&it.runtime), cell(&it.image))
    });
    page.section("### Nodes\n\n| Nodes | Kubelet | Runtime | Image |\n|---|---|---|---|\n", nodes, "\n");
    let passed = sentences::passed(report).into_iter().map(|name| format!("- {}\n", markdown(name)));
    page.section("### Passed\n\n", passed, "\n");
    write!(out, "{}\n\n{ending}", page.finish().trim_end())
}

fn row(finding: &Finding, report: &Report, has_steps: bool) -> String {
    let step = has_steps.then(|| finding.step.map(|step| step.to_string()).unwrap_or_default());
    let texts =
        [&sentences::subject(finding, report), &finding.message, &finding.help].map(|text| cell(text));
    let cells: Vec<String> =
        step.into_iter().chain([format!("`{}`", finding.rule.id)]).chain(texts).collect();
    format!("| {} |\n", cells.join(" | "))
}
