//! The files of `--live`, read once their cluster is known, since a chart renders by its version and APIs.

use std::sync::{Arc, Mutex, PoisonError};

use super::Error;
use crate::model::{Input, Object, Origin, RootKind, Version, is_built_in_group};

/// What the reading of files takes from a cluster. The default is no cluster.
#[derive(Clone, Debug, Default, PartialEq)]
pub(super) struct Destination {
    /// For objects that name none.
    pub namespace: Option<String>,
    pub version: Option<Version>,
    pub served_apis: Vec<String>,
}

pub(super) type Read<'a> = dyn Fn(&Destination) -> Result<Input, Error> + Sync + 'a;

pub(super) struct LiveFiles<'a> {
    read: &'a Read<'a>,
    /// The default namespaces of the contexts, each once.
    namespaces: Vec<String>,
    readings: Mutex<Vec<(Destination, Arc<Input>)>>,
}

impl<'a> LiveFiles<'a> {
    pub fn new(read: &'a Read<'a>, namespaces: Vec<String>) -> Self {
        Self { read, namespaces, readings: Mutex::default() }
    }

    /// Clusters that are alike share one reading. All do if nothing is built, or if a stream cannot be read again.
    pub fn for_cluster(
        &self,
        version: Option<Version>,
        served_apis: Vec<String>,
    ) -> Result<Arc<Input>, Error> {
        let namespace = self.namespaces.first().filter(|_| self.namespaces.len() == 1).cloned();
        let destination = Destination { namespace, version, served_apis };
        let mut readings = self.readings.lock().unwrap_or_else(PoisonError::into_inner);
        let is_final = |files: &Input| {
            files.roots.found == 0
                || files.sources.iter().any(|source| matches!(source.origin, Origin::Stream))
        };
        let files = match readings.iter().find(|(known, files)| *known == destination || is_final(files)) {
            Some((_, files)) => files.clone(),
            None => {
                let files = Arc::new((self.read)(&destination)?);
                readings.push((destination, files.clone()));
                files
            }
        };
        match files.objects.iter().find(|it| self.namespaces.len() > 1 && depends_on_default_namespace(it)) {
            None => Ok(files),
            Some(object) => Err(Error::Usage(format!(
                "the contexts have different namespaces ({}), and that of {object} depends on it; choose one with -n",
                self.namespaces.join(", ")
            ))),
        }
    }

    /// Every reading, as one input.
    pub fn into_input(self) -> Input {
        let readings = self.readings.into_inner().unwrap_or_else(PoisonError::into_inner);
        let inputs = readings.into_iter().map(|(_, files)| Arc::unwrap_or_clone(files));
        let join = |mut all: Input, next| {
            all.append(next);
            all
        };
        inputs.reduce(join).unwrap_or_default()
    }
}

/// A chart is rendered for one namespace. Another custom resource that names none may well be cluster-scoped.
fn depends_on_default_namespace(object: &Object) -> bool {
    let is_namespaced =
        !object.is_cluster_scoped() && (is_built_in_group(object.group()) || object.is_workload());
    is_namespaced && object.namespace.is_none()
        || object.source.build.as_ref().is_some_and(|build| build.root.kind == RootKind::Chart)
}
