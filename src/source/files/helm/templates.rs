//! Leads from Helm's output back to its templates, by the `# Source:` comments.

use std::path::Path;
use std::sync::{Arc, OnceLock};

use super::outline::Outline;
use super::{Chart, trace};
use crate::document::{Span, Text};
use crate::model::{Location, Site, SourceMap};
use crate::source::files::{display_name, load};

const COMMENT: &str = "# Source: ";

#[derive(Debug)]
pub(in crate::source::files) struct Templates {
    /// Unknown for a stream.
    chart: Option<Chart>,
    /// In the order of the text.
    sections: Vec<Section>,
}

/// The rendered text from a `# Source:` comment to the next `---`.
#[derive(Debug)]
struct Section {
    span: Span,
    /// Starts with the name that Chart.yaml gives the chart.
    template: String,
    outline: OnceLock<Option<Outline>>,
}

impl Templates {
    pub fn of_chart(chart: &Chart, rendered: &Text) -> Self {
        Self { chart: Some(chart.clone()), sections: sections(&rendered.content) }
    }

    pub fn named_in_stream(stream: &Text) -> Option<Self> {
        let sections = sections(&stream.content);
        (!sections.is_empty()).then_some(Self { chart: None, sections })
    }

    fn section_of(&self, site: &Site) -> Option<&Section> {
        let at = site.span()?.start;
        let before = &self.sections[..self.sections.partition_point(|section| section.span.start <= at)];
        before.last().filter(|section| at <= section.span.end)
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
            sections.push(Section { span: Span::new(start, end), template, outline: OnceLock::new() });
        }
    }
    sections
}

impl SourceMap for Templates {
    fn locate(&self, site: &Site) -> Location {
        let (section, chart) = match (self.section_of(site), &self.chart) {
            (Some(section), Some(chart)) => (section, chart),
            (Some(section), None) => return Location { file: section.template.clone(), place: None },
            (None, Some(chart)) => return Location { file: chart.name.clone(), place: None },
            (None, None) => return site.location_as_read(),
        };
        let within = section.template.split_once('/').map_or("", |(_, within)| within);
        // A template can print such a comment itself, and must not have us read outside its chart.
        if within.split(['/', '\\']).any(|part| part.is_empty() || part == "..") {
            return Location { file: chart.name.clone(), place: None };
        }
        let outline = section
            .outline
            .get_or_init(|| Some(Outline::new(Arc::new(load::if_readable(&chart.path.join(within))?))));
        let place = outline.as_ref().and_then(|outline| {
            let span = trace::find(outline, site.object.as_ref()?, site.node()?)?;
            Some((outline.text.clone(), span))
        });
        Location { file: display_name(&Path::new(&chart.name).join(within)), place }
    }
}
