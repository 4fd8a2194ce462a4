//! Leads from Helm's output back to the value that set a field, or else to the template that printed it.

use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::release::{Release, Values};
use super::template_line::Template;
use super::{template_line, value_trace};
use crate::disk::InputPath;
use crate::document::{self, Flags, Node, Text, Tree};
use crate::memo::Memo;
use crate::model::{Origin, Site, Source, SourceMap, Trace};
use crate::source::build::Tools;
use crate::source::build::derived::narrow;
use crate::source::build::field::{Field, child, steps_between};
use crate::source::build::workspace::Blob;
use crate::source::files::sections::{Section, Sections};

const RANDOM_FUNCTIONS: [&str; 3] = ["randAlphaNum", "randAlpha", "randNumeric"];

#[derive(Debug)]
pub(super) struct Rendering {
    release: Release,
    hides_removed_apis: bool,
    printed: Printed,
    tools: Arc<Tools>,
    chart: Option<InputPath>,
    /// By the template's name.
    templates: Memo<String, Arc<Template>>,
    draws_at_random: Memo<String, bool>,
    /// Renderings with other values, by what was changed.
    others: Memo<String, Option<Arc<Printed>>>,
    leaves: Memo<(), Arc<value_trace::Candidates>>,
}

#[derive(Debug)]
struct Printed {
    text: Arc<Text>,
    sections: Sections,
    /// The positions of each template's sections.
    by_template: FxHashMap<String, Vec<usize>>,
}

impl Printed {
    fn new(text: &Arc<Text>) -> Self {
        let (sections, mut by_template) = (Sections::of(&text.content), FxHashMap::<_, Vec<_>>::default());
        for (position, section) in sections.0.iter().enumerate() {
            by_template.entry(section.template.clone()).or_default().push(position);
        }
        Self { text: text.clone(), sections, by_template }
    }

    /// The document that another rendering has in the place of this one's.
    fn counterpart(&self, object: Node<'_>, other: &Self) -> Option<Tree> {
        let position = self.sections.position_of(object.span().start)?;
        let template = &self.sections.0[position].template;
        let (ours, theirs) = (&self.by_template[template], other.by_template.get(template)?);
        let parse = |at: &usize| document::parse_in_place(&other.text, other.sections.0[*at].span.range());
        let agrees =
            |tree: &Tree, keys: &[&str]| tree.root().str_at(keys) == object.tree().root().str_at(keys);
        // The name may be what has changed, so it decides only where the number of objects has.
        if ours.len() == theirs.len() {
            return parse(&theirs[ours.binary_search(&position).ok()?])
                .filter(|tree| agrees(tree, &["kind"]));
        }
        theirs
            .iter()
            .filter_map(parse)
            .find(|tree| agrees(tree, &["kind"]) && agrees(tree, &["metadata", "name"]))
    }
}

impl Rendering {
    pub fn new(release: Release, hides_removed_apis: bool, text: &Arc<Text>, tools: Arc<Tools>) -> Self {
        let chart = release.chart.path.as_ref().filter(|path| release.is_editable(path));
        Self {
            chart: chart.map(|path| tools.workspace.name(path)),
            printed: Printed::new(text),
            release,
            hides_removed_apis,
            tools,
            templates: Memo::default(),
            draws_at_random: Memo::default(),
            others: Memo::default(),
            leaves: Memo::default(),
        }
    }

    /// Whether the field is different with other values. None if then the chart fails, or prints no such object.
    fn differs_with(
        &self,
        change: &str,
        values: impl FnOnce() -> Vec<Values>,
        field: &Field,
    ) -> Option<bool> {
        let other = self.others.get_or(change.to_owned(), || {
            let text = self.tools.runner.run(&self.release.job(&values(), self.hides_removed_apis)).ok()?;
            Some(Arc::new(Printed::new(&text)))
        })?;
        let tree = self.printed.counterpart(field.object.node(), &other)?;
        let steps = steps_between(0, field.node());
        let found = steps.iter().try_fold(tree.root(), |node, step| child(node, step));
        let is_object = field.node().id() == field.object.root;
        // A Secret's value is concealed in the field, but not in its text.
        let is_same = |node: Node<'_>| match field.node().flags().has(Flags::CONCEALED) {
            true => other.text.slice(node.span()) == self.printed.text.slice(field.node().span()),
            false => value_trace::is_same(node, field.node()),
        };
        Some(!is_object && !found.is_some_and(is_same))
    }

    /// The line of the user's values that sets the field.
    fn setting_value(&self, field: &Field) -> Option<Site> {
        let candidates = self
            .leaves
            .get_or((), || Arc::new(value_trace::Candidates::of(&self.release, &self.tools.workspace)));
        let mut best = candidates.best_for(field.node()).into_iter();
        let sets_it = |it: &value_trace::Candidate| {
            self.differs_with(&it.change_name(), || it.changed(&self.release.values), field) == Some(true)
        };
        best.find(sets_it).map(|candidate| candidate.site())
    }

    fn template_of(&self, section: &Section, file: &Blob) -> Arc<Template> {
        self.templates.get_or(section.template.clone(), || Arc::new(Template::new(file.text())))
    }

    /// The template in the repository, with the line where that is certain.
    fn template_line(&self, site: &Site) -> Option<Site> {
        let section = self.printed.sections.at(site.span()?.start)?;
        let (chart, name) = self.release.chart.resolve(section.split()?.1)?;
        let Some(file) = chart.files.get(name)?.on_disk.as_ref() else {
            let archive = chart.path.as_ref().filter(|path| {
                self.release.is_editable(path) && Some(*path) == self.release.chart.path.as_ref()
            });
            return archive.map(|path| self.tools.workspace.whole(path));
        };
        if !self.release.is_editable(file) {
            return None;
        }
        if name.starts_with("crds/") {
            // Helm prints these as they are.
            let parsed = self.tools.workspace.parse(file);
            let same = |field: Field| {
                let original = parsed
                    .documents
                    .iter()
                    .find(|it| it.kind == field.object.kind && it.name == field.object.name)?;
                Some(narrow(site, Field::root(original).descend(&field.steps()).0.site()))
            };
            return Field::of(site).and_then(same).or_else(|| Some(parsed.whole()));
        }
        let template = self.template_of(section, &chart.files[name].blob);
        let source =
            Source::new(self.tools.workspace.name(file), Some(template.text().clone()), Origin::File);
        let field = site.object.as_deref().zip(site.node());
        Some(Site::in_text(
            &Arc::new(source),
            field.and_then(|(object, node)| template_line::find(&template, object.node(), node)),
        ))
    }
}

impl SourceMap for Rendering {
    fn trace(&self, site: &Site) -> Option<Trace> {
        let declaration = &self.release.declaration;
        let site =
            self.value(site).or_else(|| self.template_line(site)).unwrap_or_else(|| declaration.clone());
        Some(Trace { site, template: None, enclosing: vec![declaration.clone()] })
    }

    fn value(&self, site: &Site) -> Option<Site> {
        let is_literal = |template: Site| {
            let line = template.source.text.as_ref().zip(template.span).map(|(text, span)| text.slice(span));
            template.node.is_some() || line.is_some_and(|line| line.contains(": ") && !line.contains("{{"))
        };
        self.setting_value(&Field::of(site).filter(|_| !self.template_line(site).is_some_and(is_literal))?)
    }

    fn names_without_release(&self, name: &str) -> Vec<String> {
        // The usual `fullname` helper leaves the chart's name out if the release's holds it.
        let Release { name: release, chart, .. } = &self.release;
        ["release-name".to_owned(), format!("release-name-{}", chart.name)]
            .map(|own| name.replacen(release, &own, 1))
            .into()
    }

    fn is_helm(&self) -> bool {
        true
    }

    fn template(&self, site: &Site) -> Option<Site> {
        self.template_line(site).or_else(|| {
            let name = InputPath::without_file(&self.printed.sections.at(site.span()?.start)?.template);
            Some(Site::in_text(&Arc::new(Source::new(name, None, Origin::Stream)), None))
        })
    }

    fn chart(&self) -> Option<&InputPath> {
        self.chart.as_ref()
    }

    fn is_chart_default(&self, site: &Site) -> bool {
        let differs = |field: Field| self.differs_with("defaults", Vec::new, &field);
        self.release.values.is_empty() || Field::of(site).and_then(differs) == Some(false)
    }

    fn is_random(&self, site: &Site) -> bool {
        // An empty document makes it another job, which the cache does not answer with the first rendering.
        let again = || {
            [self.release.values.clone(), vec![Values::Document { blob: Blob::new("{}"), written: None }]]
                .concat()
        };
        Field::of(site).and_then(|field| self.differs_with("nothing", again, &field)) == Some(true)
    }

    fn random_suffix(&self, object: Node<'_>) -> usize {
        let length = || {
            let name = object.at(&["metadata", "name"])?;
            let section = self.printed.sections.at(name.span().start)?;
            let (chart, path) = self.release.chart.resolve(section.split()?.1)?;
            let file = &chart.files.get(path)?.blob;
            let draws = || RANDOM_FUNCTIONS.iter().any(|function| file.contains(function));
            let template = self
                .draws_at_random
                .get_or(section.template.clone(), draws)
                .then(|| self.template_of(section, file))?;
            random_length(template.text().slice(template_line::find(&template, object, name)?))
        };
        length().unwrap_or_default()
    }
}

/// The 5 of a line that ends in `{{ randAlphaNum 5 | lower }}`.
fn random_length(line: &str) -> Option<usize> {
    let (_, action) = line.trim_end_matches(['"', '\'']).strip_suffix("}}")?.rsplit_once("{{")?;
    let words = action.split([' ', '(', ')', '|']).filter(|word| !word.is_empty());
    words.skip_while(|word| !RANDOM_FUNCTIONS.contains(word)).nth(1)?.parse().ok()
}
