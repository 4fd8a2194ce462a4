//! What a rule reports.

use std::sync::Arc;

use indexmap::IndexSet;

use crate::document::NodeId;
use crate::model::{Location, Manager, Object, Root, Site, State, Version};
use crate::rule::{PreflightGroup, Rule, Severity};

#[derive(Clone, Debug)]
pub struct Finding {
    pub rule: Arc<Rule>,
    /// Which of the rule's arms fired.
    pub arm: usize,
    pub severity: Severity,
    pub message: String,
    pub help: String,
    /// None for a finding about the whole cluster.
    pub site: Option<Site>,
    /// A few words to draw under the site.
    pub label: Option<String>,
    pub related: Vec<Related>,
    /// The field that it points at; none if that is missing.
    pub value: Option<Objection>,
    /// What the rule's `objectsTo` gave, if it has one.
    pub objects_to: Option<Vec<Objection>>,
    pub upgrade: Upgrade,
    /// As its rule declares it.
    pub(super) declared_group: Option<PreflightGroup>,
    /// In an upgrade over several minor versions, the first that has it.
    pub step: Option<Version>,
    /// The kubeconfig context of the cluster that was read.
    pub context: Option<Arc<str>>,
    /// Survives moved lines, and is unique in a report.
    pub fingerprint: String,
    pub fix: Option<Fix>,
    /// The same cause in other builds.
    pub repeats: Vec<Finding>,
    /// The object that the rule ran on. The site may lie in another.
    pub judged: Option<Arc<Object>>,
    /// The Pods of the judged workload have this and its template does not. The site is in one of them.
    pub is_only_in_pods: bool,
    /// What the judged workload is doing, if it is stored and not simply running.
    pub state: Option<Arc<State>>,
    /// The tool that has applied the judged object, or one of its controllers.
    pub manager: Option<Arc<Manager>>,
    /// With `--live`, for a finding on an object of the cluster: the place in the files that brings it about.
    pub cause: Option<Box<Site>>,
}

impl Finding {
    pub fn object(&self) -> Option<&Arc<Object>> {
        self.site.as_ref()?.object.as_ref()
    }

    pub fn with_repeats(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(&self.repeats)
    }

    /// The roots that it came through.
    pub fn via(&self) -> Vec<&Root> {
        let roots = self
            .with_repeats()
            .filter_map(|finding| Some(&finding.site.as_ref()?.source.build.as_ref()?.root));
        roots.collect::<IndexSet<_>>().into_iter().collect()
    }

    /// The workload whose Pods have this, where its template does not.
    pub fn owner(&self) -> Option<&Arc<Object>> {
        self.judged.as_ref().filter(|_| self.is_only_in_pods)
    }

    /// The object that the finding is known by. Pods come and go, so their owner stands for them.
    pub fn subject(&self) -> Option<&Arc<Object>> {
        self.owner().or(self.object())
    }

    /// Where in the files to look; none if it concerns only a cluster.
    pub fn location(&self) -> Option<Location> {
        self.cause.as_deref().or(self.site.as_ref())?.location()
    }

    /// None if it has no bearing on an upgrade.
    pub fn preflight_group(&self) -> Option<PreflightGroup> {
        let group = self.declared_group.or(self.upgrade.breaks_it().then_some(PreflightGroup::Breaks))?;
        Some(if self.severity == Severity::Info { PreflightGroup::Advice } else { group })
    }

    pub fn is_blocker(&self) -> bool {
        self.preflight_group().is_some_and(|group| group != PreflightGroup::Advice)
    }

    /// An error or warning that holds today, on a workload that is failing now.
    pub fn is_urgent(&self) -> bool {
        self.severity > Severity::Info
            && self.upgrade != Upgrade::Causes
            && matches!(self.state.as_deref(), Some(State::Failing(_)))
    }
}

/// One thing that a finding objects to. It is not masked yet.
#[derive(Clone, Debug)]
pub enum Objection {
    /// In a config that a ConfigMap holds, this is the config's own field, where the site is the ConfigMap's.
    Field(Arc<Object>, NodeId),
    Computed(String),
}

/// What `--upgrade-to` has to do with a finding.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Upgrade {
    Unrelated,
    /// It holds today too, with a lower severity.
    Worsens,
    Causes,
}

impl Upgrade {
    pub fn breaks_it(self) -> bool {
        self != Self::Unrelated
    }
}

/// A further place that explains a finding.
#[derive(Clone, Debug)]
pub struct Related {
    pub message: String,
    pub site: Site,
}

#[derive(Clone, Debug)]
pub enum Fix {
    Edit(Box<Edit>),
    /// The rule has an edit, but not for this case; with the reason.
    Refused(String),
}

/// A change to a document, not yet turned into bytes.
#[derive(Clone, Debug)]
pub struct Edit {
    /// The deepest part of the path that exists.
    pub site: Site,
    /// The keys below it that do not.
    pub missing: Vec<String>,
    pub action: Action,
    /// None for a safe edit.
    pub risk: Option<String>,
}

#[derive(Clone, Debug)]
pub enum Action {
    Set(serde_json::Value),
    /// Replace a scalar with this text, unquoted.
    ReplaceText(String),
    Append(serde_json::Value),
    Remove,
    Quote,
    Prepend(String),
}
