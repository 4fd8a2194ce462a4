//! Leads from a rendered field back to the file that its owner would edit, one step of the build at a time.

use std::any::Any;
use std::sync::Arc;

use super::source::RenderedFrom;
use super::{Location, Origin, Site, Source};
use crate::disk::InputPath;
use crate::document::{Node, Span, Text};
use crate::memo::Memo;
use crate::panics;

/// Where a rendered field comes from. Each of its sites may be rendered in turn.
#[derive(Clone, Debug)]
pub struct Trace {
    /// What the user would edit.
    pub site: Site,
    /// The field in the base, where `site` is a setting of a kustomization that changes it.
    pub template: Option<Site>,
    /// Further places whose ignore comments cover the field.
    pub enclosing: Vec<Site>,
}

impl From<Site> for Trace {
    fn from(site: Site) -> Self {
        Self { site, template: None, enclosing: Vec::new() }
    }
}

/// Leads from rendered text back to what it was made from.
pub trait SourceMap: std::fmt::Debug + Send + Sync {
    /// None if the rendered text is all that is known.
    fn trace(&self, site: &Site) -> Option<Trace>;

    /// The files that the build read, as far as they may hold a Secret that its output lacks.
    fn input_texts(&self) -> Vec<Arc<Text>> {
        Vec::new()
    }

    /// Helm takes values, and may render names with a random part.
    fn is_helm(&self) -> bool {
        false
    }

    /// The template that printed the site, as Helm names it. Unlike a trace, this never runs Helm.
    fn template(&self, _site: &Site) -> Option<Site> {
        None
    }

    /// The line of Helm values that sets the site.
    fn value(&self, _site: &Site) -> Option<Site> {
        None
    }

    /// What the object might be called if its chart were rendered on its own.
    fn names_without_release(&self, _name: &str) -> Vec<String> {
        Vec::new()
    }

    /// The chart in the repository that Helm rendered.
    fn chart(&self) -> Option<&InputPath> {
        None
    }

    /// Whether the chart prints the same at the site with none of the user's values.
    fn is_chart_default(&self, _site: &Site) -> bool {
        false
    }

    /// Whether the site differs from one rendering of the same input to the next.
    fn is_random(&self, _site: &Site) -> bool {
        false
    }

    /// How many characters at the end of the object's name differ from one rendering to the next.
    fn random_suffix(&self, _object: Node<'_>) -> usize {
        0
    }
}

#[derive(Debug)]
struct Tracer {
    map: Arc<dyn SourceMap>,
    /// By the start of the object, the field and the span.
    traces: Memo<(u32, Option<String>, Option<Span>), Option<Trace>>,
}

impl RenderedFrom for Tracer {
    fn input_texts(&self) -> Vec<Arc<Text>> {
        self.map.input_texts()
    }
}

impl Origin {
    pub fn rendered(map: Arc<dyn SourceMap>) -> Self {
        Self::Rendered(Arc::new(Tracer { map, traces: Memo::default() }))
    }
}

impl Source {
    /// None unless it is rendered.
    pub fn map(&self) -> Option<&dyn SourceMap> {
        self.tracer().map(|tracer| &*tracer.map)
    }

    fn tracer(&self) -> Option<&Tracer> {
        let Origin::Rendered(from) = &self.origin else { return None };
        (&**from as &dyn Any).downcast_ref()
    }
}

impl Site {
    /// One step back from a rendered site. If a bug prevents that, the finding is still reported where it was rendered.
    pub fn trace(&self) -> Option<Trace> {
        let Tracer { map, traces } = self.source.tracer()?;
        let start = self.object.as_ref().map_or(0, |object| object.node().span().start);
        traces.get_or((start, self.field(), self.span), || panics::catch(|| map.trace(self)).ok().flatten())
    }

    /// The place that the user would edit. For a file that is judged as it lies, that is the site itself.
    pub fn written(&self) -> Self {
        self.trace().map_or_else(|| self.clone(), |trace| trace.site.written())
    }

    /// The same, except that it stops at Helm's output, and so never runs Helm.
    pub fn before_kustomize(&self) -> Self {
        let trace = self.source.map().filter(|map| !map.is_helm()).and_then(|_| self.trace());
        trace.map_or_else(|| self.clone(), |trace| trace.site.before_kustomize())
    }

    /// The Helm template that printed it, unless a patch has set it since.
    pub fn template(&self) -> Option<Self> {
        let printed = self.before_kustomize();
        printed.source.map()?.template(&printed)
    }

    /// The name of the template, if the site is in a chart from outside and none of the user's values sets it.
    pub fn outside_template(&self) -> Option<InputPath> {
        let template = self.template().filter(|template| matches!(template.source.origin, Origin::Stream))?;
        (!self.is_from_values()).then(|| template.source.path.clone())
    }

    /// Whether a chart printed it, and would print the same with none of the user's values.
    pub fn is_chart_default(&self) -> bool {
        let printed = self.before_kustomize();
        printed.source.map().is_some_and(|map| map.is_chart_default(&printed))
    }

    /// Whether a chart prints it differently each time, as it does a generated password or a checksum of one.
    pub fn is_random(&self) -> bool {
        let printed = self.before_kustomize();
        printed.source.map().is_some_and(|map| map.is_random(&printed))
    }

    /// Whether it leads back to a line of Helm values, be that a default in the repository.
    pub fn is_from_values(&self) -> bool {
        let printed = self.before_kustomize();
        printed.source.map().is_some_and(|map| map.value(&printed).is_some())
    }

    /// Whether a patch sets it, or a value other than the chart's default.
    pub fn is_set_by_user(&self) -> bool {
        self.template().is_none() || self.is_from_values() && !self.is_chart_default()
    }

    /// The templates and bases that the written value is put into.
    pub fn templates(&self) -> Vec<Self> {
        let Some(trace) = self.trace() else { return Vec::from_iter(self.template()) };
        let template = trace.template.or_else(|| self.source.map()?.template(self));
        let own = template.iter().flat_map(|site| std::iter::once(site.written()).chain(site.templates()));
        own.chain(trace.site.templates()).collect()
    }

    /// This site and every one that has a part in it, back to the user's files.
    pub fn trail(&self) -> Vec<Self> {
        let steps = self
            .trace()
            .into_iter()
            .flat_map(|it| [it.site].into_iter().chain(it.template).chain(it.enclosing));
        std::iter::once(self.clone()).chain(steps.flat_map(|site| site.trail())).collect()
    }

    /// None for a live object.
    pub fn location(&self) -> Option<Location> {
        match self.trace() {
            Some(trace) => trace.site.location(),
            None if matches!(self.source.origin, Origin::Cluster) => None,
            None => Some(Location {
                file: self.source.path.clone(),
                place: self.source.text.clone().zip(self.span()),
            }),
        }
    }
}
