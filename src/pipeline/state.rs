//! Reads and judges one state: the work tree, an older revision, or the clusters.

use super::live_files::Destination;
use super::{Error, Request, Setup, check, live};
use crate::model::Input;
use crate::scan::Report;
use crate::source::{Reader, files};

pub(super) struct State<'a> {
    pub request: &'a Request,
    pub setup: &'a Setup,
    /// The states of one scan share it, so that a root which is the same in both is built once.
    pub reader: &'a Reader,
    pub options: files::Options<'a>,
}

impl State<'_> {
    /// The input is none for a scan of clusters.
    pub fn judge(&self) -> Result<(Option<Input>, Report), Error> {
        let Self { request, setup, .. } = self;
        let read = |destination: &Destination| self.read(destination);
        match &request.cluster {
            Some(cluster) if request.files.is_empty() => live::scan(cluster, setup, None, None),
            Some(cluster) => {
                let compared_from = request.compares_with_cluster().then(|| request.working_folder());
                live::scan(cluster, setup, Some(&read), compared_from)
            }
            None => {
                let files = (!request.files.is_empty()).then(|| read(&Destination::default())).transpose()?;
                let report = check(&setup.gate, files.as_ref().unwrap_or(&Input::default()), &setup.settings);
                Ok((files, report))
            }
        }
    }

    pub fn read(&self, destination: &Destination) -> Result<Input, Error> {
        // A change may add or delete every path that was named.
        if self.options.request.is_empty() {
            return Ok(Input::default());
        }
        Ok(self.reader.read(&files::Options {
            namespace: destination.namespace.as_deref().or(self.options.namespace),
            kube_version: destination.version.or(self.options.kube_version),
            served_apis: &destination.served_apis,
            ..self.options
        })?)
    }
}
