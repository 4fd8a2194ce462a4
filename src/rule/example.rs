//! A rule's example as a manifest, and the findings that it expects.

use textwrap::indent;

use super::format::{Example, OldState};
use super::severity::Severity;

const MARK: &str = "# <- ";

/// A finding that an example must give.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expectation {
    /// A line of [`Example::marked_text`]; none for an entry of `expect`.
    pub line: Option<usize>,
    pub severity: Severity,
    pub message_part: String,
}

impl Example {
    /// The text to scan.
    pub fn to_manifest(&self) -> String {
        let deployment = (self.container.is_some() || self.pod_spec.is_some()).then(|| self.deployment());
        let copies = self.repeat.iter().flat_map(|repeat| {
            (1..=repeat.count)
                .map(|number| whole_lines(Some(&repeat.manifest.replace("{n}", &number.to_string()))))
        });
        deployment.into_iter().chain(copies).chain(self.manifest.clone()).collect::<Vec<_>>().join("---\n")
    }

    /// Empty unless the example is a change.
    pub fn old_manifest(&self) -> String {
        let Some(OldState { container, pod_spec, manifest }) = &self.old else { return String::new() };
        let (container, pod_spec, manifest) = (container.clone(), pod_spec.clone(), manifest.clone());
        Self { container, pod_spec, manifest, ..Self::default() }.to_manifest()
    }

    /// The manifest, and after it that of the old state.
    pub fn marked_text(&self) -> String {
        whole_lines(Some(&self.to_manifest())) + &self.old_manifest()
    }

    pub fn fires(&self) -> bool {
        !self.expect.is_empty() || self.marked_text().contains(MARK)
    }

    pub fn expectations(&self) -> Result<Vec<Expectation>, String> {
        let manifest = self.marked_text();
        let marks =
            manifest.lines().zip(1..).filter_map(|(text, line)| Some((Some(line), text.split_once(MARK)?.1)));
        let listed = self.expect.iter().map(|entry| (None, entry.as_str()));
        marks.chain(listed).map(|(line, entry)| expectation(line, entry)).collect()
    }

    fn deployment(&self) -> String {
        let has_key = |block: &str, key: &str| block.lines().any(|line| line.starts_with(key));
        let mut pod_spec = whole_lines(self.pod_spec.as_deref());
        if !has_key(&pod_spec, "containers:") {
            let mut container = whole_lines(self.container.as_deref());
            for (key, value) in [("image:", "example.com/app:1.0"), ("name:", "app")] {
                if !has_key(&container, key) {
                    container.insert_str(0, &format!("{key} {value}\n"));
                }
            }
            pod_spec += &format!("containers:\n  - {}", indent(&container, "    ").trim_start());
        }
        let head = "apiVersion: apps/v1\nkind: Deployment\nmetadata: {name: example}\nspec:\n  \
                    selector: {matchLabels: {app: example}}\n  template:\n    \
                    metadata: {labels: {app: example}}\n    spec:\n";
        format!("{head}{}", indent(&pod_spec, "      "))
    }
}

fn whole_lines(block: Option<&str>) -> String {
    block.unwrap_or_default().lines().flat_map(|line| [line, "\n"]).collect()
}

fn expectation(line: Option<usize>, entry: &str) -> Result<Expectation, String> {
    let (name, message_part) = entry.split_once(':').unwrap_or((entry, ""));
    let severity = [Severity::Error, Severity::Warning, Severity::Info]
        .into_iter()
        .find(|severity| severity.name() == name.trim())
        .ok_or_else(|| format!("`{entry}` must start with error, warning or info"))?;
    Ok(Expectation { line, severity, message_part: message_part.trim().to_owned() })
}
