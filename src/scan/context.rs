//! What the threads of one scan share.

use std::sync::Arc;

use crate::model::{Coverage, Index, Object, Owners, Version};
use crate::rule::cel::{Environment, Evaluator};

#[derive(Clone, Copy, Debug, Default)]
pub struct Settings {
    pub kube_version: Option<Version>,
    pub upgrade_to: Option<Version>,
    /// The files hold everything in their namespaces.
    pub complete: bool,
    /// The report says whether the upgrade can go ahead.
    pub is_preflight: bool,
}

pub struct Context<'a> {
    index: Index<'a>,
    pub(super) owners: Owners<'a>,
    coverage: Coverage,
    pub settings: Settings,
}

impl<'a> Context<'a> {
    pub fn new(objects: &'a [Arc<Object>], coverage: Coverage, settings: Settings) -> Self {
        Self {
            index: Index::new(objects, settings.complete),
            owners: Owners::new(objects),
            coverage,
            settings,
        }
    }

    /// For expressions that need no input.
    pub fn empty(settings: Settings) -> Self {
        Self::new(&[], Coverage::default(), settings)
    }

    pub fn evaluator(&self) -> Evaluator<'_> {
        self.evaluator_for(self.settings.upgrade_to)
    }

    pub(super) fn evaluator_for(&self, upgrade_to: Option<Version>) -> Evaluator<'_> {
        Evaluator::new(Environment { upgrade_to, ..self.environment() })
    }

    pub(super) fn environment(&self) -> Environment<'_> {
        let Settings { kube_version, upgrade_to, complete, .. } = self.settings;
        Environment {
            index: &self.index,
            owners: &self.owners,
            coverage: &self.coverage,
            kube_version,
            upgrade_to,
            complete,
            comparison: None,
        }
    }
}
