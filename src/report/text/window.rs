//! Sorts a finding's places into windows: a few short lines each, from one object.

use std::sync::Arc;

use super::excerpt;
use super::row::{Label, Row};
use super::snippet::{self, Mark};
use crate::mask;
use crate::model::{Origin, Site};
use crate::report::{escape, wording};
use crate::scan::Finding;

/// Source lines are clipped here even on a wider terminal.
pub const MAX_COLUMNS: usize = 140;
const GUTTER: usize = 10;

#[derive(Default)]
pub struct Window {
    /// `k8s/shop.yaml:21:13`; none in a cluster.
    pub place: Option<String>,
    /// The field that holds the marked one, if its line is too far above to be shown.
    pub parent: Option<String>,
    pub subject: String,
    /// The number of the first row, if the rows are lines of the user's file.
    pub first_line: Option<usize>,
    pub rows: Vec<Row>,
}

/// How a place can be shown.
enum View<'a> {
    Lines(Vec<Mark<'a>>),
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
        add_site(&mut views, site, label, columns);
    }
    let mut windows: Vec<Window> =
        views.into_iter().map(|(site, view)| window(site, view, columns)).collect();
    if finding.site.is_none() {
        windows.insert(0, Window { subject: "the cluster".to_owned(), ..Window::default() });
    }
    windows
}

/// Adds a site to a view that can take it, or else to a new one.
fn add_site<'a>(views: &mut Vec<(&'a Site, View<'a>)>, site: &'a Site, label: Label, columns: usize) {
    if site.object.as_deref().is_some_and(|object| object.is_secret() || mask::holds_secret(object.node())) {
        return views.push((site, View::Hidden(label)));
    }
    let mut of_this_object =
        views.iter_mut().filter(|(first, _)| same_object(first, site)).map(|(_, view)| view);
    // The place of a field in a chart from outside is its release, whose lines do not show the field.
    if let Some(mark) = Mark::of(site, label.clone()).filter(|_| site.outside_template().is_none()) {
        match of_this_object.find(|view| matches!(view, View::Lines(marks) if mark.is_near(marks, columns))) {
            Some(View::Lines(marks)) => marks.push(mark),
            _ => views.push((site, View::Lines(vec![mark]))),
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
    let place = site.location().map(|location| wording::place(&location));
    let mut window = Window { place, subject: wording::owner(site).unwrap_or_default(), ..Window::default() };
    match view {
        View::Lines(marks) => {
            let snippet = snippet::cut_out(&marks, columns);
            (window.first_line, window.parent, window.rows) =
                (Some(snippet.first_line), snippet.parent, snippet.rows);
        }
        View::Tree(sites) => {
            if matches!(site.source.origin, Origin::Rendered(_)) {
                window.subject += ", as rendered";
            }
            window.rows = excerpt::rows(&sites, columns);
        }
        View::Hidden(label) => {
            let field = site.field().map_or_else(String::new, |field| field + ": ");
            window.rows = vec![Row::generated("", &format!("{field}(not shown)"), [label], columns)];
        }
    }
    window
}
