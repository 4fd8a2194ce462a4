//! Splits Helm's output by its `# Source:` comments.

use crate::document::Span;

const COMMENT: &str = "# Source: ";

/// In the order of the text.
#[derive(Debug)]
pub struct Sections(pub Vec<Section>);

/// The rendered text from a `# Source:` comment to the next `---`.
#[derive(Debug)]
pub struct Section {
    pub span: Span,
    /// Starts with the name that Chart.yaml gives the chart.
    pub template: String,
}

impl Sections {
    pub fn of(text: &str) -> Self {
        let mut sections = Vec::<Section>::new();
        for (start, template) in lines_after(text, COMMENT) {
            if sections.last().is_some_and(|last| start < last.span.end as usize) {
                continue;
            }
            let template = template.trim();
            let is_crd = template.contains("crds/") && !template.contains("/templates/");
            // People also write such a comment to say where they copied a manifest from.
            if (is_crd || template.contains("/templates/")) && !template.contains(':') {
                // Helm prints one comment for a whole file of CRDs.
                let end_mark = if is_crd { "\n---\n# Source: " } else { "\n---" };
                let end = memchr::memmem::find(&text.as_bytes()[start..], end_mark.as_bytes())
                    .map_or(text.len(), |length| start + length);
                sections.push(Section { span: Span::new(start, end), template: template.to_owned() });
            }
        }
        Self(sections)
    }

    pub fn position_of(&self, offset: u32) -> Option<usize> {
        let position = self.0.partition_point(|section| section.span.start <= offset).checked_sub(1)?;
        (offset <= self.0[position].span.end).then_some(position)
    }

    pub fn at(&self, offset: u32) -> Option<&Section> {
        Some(&self.0[self.position_of(offset)?])
    }
}

impl Section {
    /// The chart's name, and the path in it. A template can print such a comment itself, and must not lead outside.
    pub fn split(&self) -> Option<(&str, &str)> {
        let is_plain = self.template.split(['/', '\\']).all(|part| !part.is_empty() && part != "..");
        self.template.split_once('/').filter(|_| is_plain)
    }
}

/// The offset and the rest of each line that starts with `prefix`. Helm's output can be megabytes of CRDs.
pub fn lines_after<'t>(text: &'t str, prefix: &'t str) -> impl Iterator<Item = (usize, &'t str)> {
    let starts = memchr::memmem::find_iter(text.as_bytes(), prefix);
    starts
        .filter(|&start| start == 0 || text[..start].ends_with('\n'))
        .map(|start| (start, text[start + prefix.len()..].lines().next().unwrap_or_default()))
}
