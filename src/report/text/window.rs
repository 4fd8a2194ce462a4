//! Sorts a finding's places into windows: a few short lines each, from one object.

use std::ops::Range;
use std::sync::Arc;

use super::snippet::{self, Spot};
use super::{excerpt, secrecy};
use crate::model::{Origin, Site};
use crate::report::{escape, wording};
use crate::scan::Finding;

/// Source lines are clipped here even on a wider terminal.
const MAX_COLUMNS: usize = 140;
const GUTTER: usize = 10;

pub struct Window {
    /// `k8s/shop.yaml:21:13`; none in a cluster.
    pub place: Option<String>,
    pub subject: String,
    pub rows: Vec<Row>,
}

/// One line, escaped and clipped.
pub struct Row {
    /// None unless it is a line of the user's file.
    pub number: Option<usize>,
    pub text: String,
    pub marks: Vec<(Range<usize>, Label)>,
}

#[derive(Clone)]
pub struct Label {
    pub text: Option<String>,
    pub is_primary: bool,
}

impl Row {
    /// A row that no file holds, with an optional mark from `indent` to its end.
    pub fn made_up(
        indent: &str,
        content: &str,
        labels: impl IntoIterator<Item = Label>,
        columns: usize,
    ) -> Self {
        let content = escape::plain(&secrecy::without_passwords(content)).into_owned();
        let text =
            format!("{indent}{}", escape::clip(&content, columns.saturating_sub(indent.len()).max(20)));
        let marks = labels.into_iter().map(|label| (indent.len()..text.len(), label)).collect();
        Self { number: None, text, marks }
    }
}

/// How a place can be shown.
enum View<'a> {
    Lines(Vec<Spot<'a>>),
    Tree(Vec<(&'a Site, Label)>),
    Hidden(Label),
}

pub fn windows(finding: &Finding, width: usize) -> Vec<Window> {
    let columns = width.saturating_sub(GUTTER).min(MAX_COLUMNS);
    let label = |text: Option<&str>, is_primary| Label {
        text: text.filter(|text| !text.is_empty()).map(|text| escape::plain(text).into_owned()),
        is_primary,
    };
    let primary = finding.site.iter().map(|site| (site, label(finding.label.as_deref(), true)));
    let related = finding.related.iter().map(|other| (&other.site, label(Some(&other.message), false)));

    let mut views: Vec<(&Site, View<'_>)> = Vec::new();
    for (site, label) in primary.chain(related) {
        place(&mut views, site, label, columns);
    }
    let mut windows: Vec<Window> =
        views.into_iter().map(|(site, view)| window(site, view, columns)).collect();
    if finding.site.is_none() {
        windows.insert(0, Window { place: None, subject: "the cluster".to_owned(), rows: Vec::new() });
    }
    windows
}

/// Adds a site to a view that can take it, or else to a new one.
fn place<'a>(views: &mut Vec<(&'a Site, View<'a>)>, site: &'a Site, label: Label, columns: usize) {
    if site.object.as_deref().is_some_and(secrecy::holds_secret) {
        return views.push((site, View::Hidden(label)));
    }
    let mut of_this_object =
        views.iter_mut().filter(|(first, _)| same_object(first, site)).map(|(_, view)| view);
    if let Some(spot) = Spot::of(site, label.clone()) {
        match of_this_object.find(|view| matches!(view, View::Lines(spots) if spot.is_near(spots, columns))) {
            Some(View::Lines(spots)) => spots.push(spot),
            _ => views.push((site, View::Lines(vec![spot]))),
        }
    } else if site.node().is_none() {
        views.push((site, View::Hidden(label)));
    } else {
        match of_this_object.find(|view| matches!(view, View::Tree(_))) {
            Some(View::Tree(sites)) => sites.push((site, label)),
            _ => views.push((site, View::Tree(vec![(site, label)]))),
        }
    }
}

fn same_object(a: &Site, b: &Site) -> bool {
    a.object.as_ref().map(Arc::as_ptr) == b.object.as_ref().map(Arc::as_ptr)
}

fn window(site: &Site, view: View<'_>, columns: usize) -> Window {
    let mut subject = wording::owner(site).unwrap_or_default();
    let rows = match view {
        View::Lines(spots) => snippet::rows(&spots, columns),
        View::Tree(sites) => {
            if matches!(site.source.origin, Origin::Rendered(_)) {
                subject += ", as rendered";
            }
            excerpt::rows(&sites, columns)
        }
        View::Hidden(label) => {
            let field = site.field().map_or_else(String::new, |field| field + ": ");
            vec![Row::made_up("", &format!("{field}(not shown)"), [label], columns)]
        }
    };
    Window { place: site.location().map(|location| wording::place(&location)), subject, rows }
}
