//! Leads from Helm's output back to its templates, by the `# Source:` comments.

use std::sync::{Arc, OnceLock};

use super::outline::Outline;
use super::trace;
use crate::disk::{InputPath, WorkingFolder};
use crate::document::{Node, Span, Text};
use crate::model::{Location, SourceMap};
use crate::source::files::load;
use crate::source::files::task::Chart;

const COMMENT: &str = "# Source: ";

#[derive(Debug)]
pub(in crate::source::files) struct Templates {
    /// Unknown for a stream.
    chart: Option<Chart>,
    working_folder: WorkingFolder,
    /// In the order of the text.
    sections: Vec<Section>,
}

/// The rendered text from a `# Source:` comment to the next `---`.
#[derive(Debug)]
struct Section {
    span: Span,
    /// Starts with the name that Chart.yaml gives the chart.
    template: String,
    file: OnceLock<InputPath>,
    outline: OnceLock<Option<Outline>>,
}

impl Templates {
    pub fn of_chart(chart: &Chart, rendered: &Text, working_folder: &WorkingFolder) -> Self {
        Self {
            chart: Some(chart.clone()),
            working_folder: working_folder.clone(),
            sections: sections(&rendered.content),
        }
    }

    pub fn named_in_stream(stream: &Text, working_folder: &WorkingFolder) -> Option<Self> {
        let sections = sections(&stream.content);
        (!sections.is_empty()).then_some(Self {
            chart: None,
            working_folder: working_folder.clone(),
            sections,
        })
    }

    fn section_at(&self, at: u32) -> Option<&Section> {
        let before = &self.sections[..self.sections.partition_point(|section| section.span.start <= at)];
        before.last().filter(|section| at <= section.span.end)
    }
}

impl Section {
    /// A template can print a `# Source:` comment itself, and must not have us read outside its chart.
    fn path_in_chart(&self) -> Option<&str> {
        let (_, within) = self.template.split_once('/')?;
        within.split(['/', '\\']).all(|part| !part.is_empty() && part != "..").then_some(within)
    }

    fn outline(&self, chart: &Chart) -> Option<&Outline> {
        let read = || load::if_readable(&chart.target.join(self.path_in_chart()?));
        self.outline.get_or_init(|| Some(Outline::new(Arc::new(read()?)))).as_ref()
    }
}

fn sections(text: &str) -> Vec<Section> {
    let mut sections = Vec::<Section>::new();
    for start in memchr::memmem::find_iter(text.as_bytes(), COMMENT) {
        let is_new = sections.last().is_none_or(|last| last.span.end as usize <= start);
        if !is_new || start > 0 && !text[..start].ends_with('\n') {
            continue;
        }
        let template = text[start + COMMENT.len()..].lines().next().unwrap_or_default().trim();
        // People also write such a comment to say where they copied a manifest from.
        let is_helms = template.contains("/templates/") || template.contains("crds/");
        if is_helms && !template.contains([' ', ':']) {
            let end = text[start..].find("\n---").map_or(text.len(), |length| start + length);
            let template = template.to_owned();
            sections.push(Section {
                span: Span::new(start, end),
                template,
                file: OnceLock::new(),
                outline: OnceLock::new(),
            });
        }
    }
    sections
}

impl SourceMap for Templates {
    fn locate(
        &self,
        span: Option<Span>,
        object: Option<Node<'_>>,
        field: Option<Node<'_>>,
    ) -> Option<Location> {
        let Some(section) = span.and_then(|span| self.section_at(span.start)) else {
            return self.chart.as_ref().map(|chart| chart.path.clone().into());
        };
        let file = section.file.get_or_init(|| match &self.chart {
            Some(chart) if chart.target.is_file() => chart.path.clone(),
            Some(chart) => {
                section.path_in_chart().map_or_else(|| chart.path.clone(), |path| chart.path.join(path))
            }
            None => self.working_folder.input(&section.template),
        });
        let place = self
            .chart
            .as_ref()
            .and_then(|chart| section.outline(chart))
            .and_then(|outline| Some((outline.text.clone(), trace::find(outline, object?, field?)?)));
        Some(Location { file: file.clone(), place })
    }

    fn is_helm(&self) -> bool {
        true
    }

    fn random_suffix(&self, object: Node<'_>) -> usize {
        let length = || {
            let name = object.at(&["metadata", "name"])?;
            let outline = self.section_at(name.span().start)?.outline(self.chart.as_ref()?)?;
            random_length(outline.text.slice(trace::find(outline, object, name)?))
        };
        length().unwrap_or_default()
    }
}

/// The 5 of a line that ends in `{{ randAlphaNum 5 | lower }}`.
fn random_length(line: &str) -> Option<usize> {
    let (_, action) = line.trim_end_matches(['"', '\'']).strip_suffix("}}")?.rsplit_once("{{")?;
    let words = action.split([' ', '(', ')', '|']).filter(|word| !word.is_empty());
    let is_random = |word: &&str| matches!(*word, "randAlphaNum" | "randAlpha" | "randNumeric");
    words.skip_while(|word| !is_random(word)).nth(1)?.parse().ok()
}
