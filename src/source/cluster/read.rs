//! One connection to a cluster, and one reading of it.

use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use indicatif::HumanCount;

use super::api::{Api, Failure, JSON};
use super::discovery::Discovery;
use super::owners::{OwnerFilter, ownership_depth};
use super::pages::{Event, fetch_ahead};
use super::plan::{List, Plan, needs_group};
use super::{IsWanted, ReadRequest, Target, coverage, decode};
use crate::disk::InputPath;
use crate::model::{Input, Object, Origin, Source, Version};
use crate::source::files::embedded_configs;

const SOURCE_NAME: &str = "<cluster>";

pub struct Cluster {
    api: Api,
    source: Arc<Source>,
    /// None if the server spells it in a way that cannot be read.
    pub version: Option<Version>,
}

impl Cluster {
    /// `timeout` is the deadline of each request, zero for none.
    pub fn connect(target: Target, timeout: Option<Duration>) -> Result<Self, String> {
        let address = target.address();
        let api = Api::new(target, timeout)?;
        let version = api.version().map_err(|failure| match failure {
            Failure::Transport(_) | Failure::TimedOut(_) => {
                format!("cannot reach the cluster at {address}: {failure}")
            }
            _ => format!("cannot read the cluster at {address}: {failure}"),
        })?;
        // Not named after the context, or fingerprints would depend on whose kubeconfig is used.
        let source = Arc::new(Source::new(InputPath::without_file(SOURCE_NAME), None, Origin::Cluster));
        Ok(Self { api, source, version: version.parse().ok() })
    }

    /// Fails only if discovery does; what goes wrong later is recorded in the input.
    pub fn read(&self, request: &ReadRequest<'_>) -> Result<Input, String> {
        let discovery =
            Discovery::ask(&self.api, |group| needs_group(request.needs, request.workloads, group))
                .map_err(|failure| format!("cannot ask the cluster which kinds it has: {failure}"))?;
        let plan = Plan::new(request.needs, request.workloads, request.scope, &discovery);
        request.progress.set_length(plan.lists.len() as u64);

        let mut reader =
            Reader { request, source: &self.source, owners: OwnerFilter::default(), outcomes: Vec::new() };
        let objects = std::thread::scope(|threads| {
            let mut lists = plan.lists.iter().zip(fetch_ahead(threads, &self.api, &plan.lists)).peekable();
            let (mut objects, mut owned) = (Vec::new(), Vec::new());
            while let Some((list, events)) = lists.next_if(|(list, _)| ownership_depth(&list.resource) == 0) {
                objects.extend(reader.read(list, &events, &|_| true));
            }
            let is_wanted = request.retention.beside(&objects);
            for (list, events) in lists {
                owned.extend(reader.read(list, &events, &*is_wanted));
            }
            drop(is_wanted);
            objects.extend(owned);
            objects
        });

        let mut input = Input { objects, ..Input::default() };
        coverage::record(&mut input, request, &plan, &reader.outcomes);
        Ok(input)
    }

    /// Lists in such a namespace succeed, and are empty. False also if the user may not ask.
    pub fn lacks_namespace(&self, name: &str) -> bool {
        let path = format!("/api/v1/namespaces?limit=1&fieldSelector=metadata.name%3D{name}");
        self.api.get_json(&path, JSON).is_ok_and(|list: serde_json::Value| list["items"][0].is_null())
    }
}

struct Reader<'a> {
    request: &'a ReadRequest<'a>,
    source: &'a Arc<Source>,
    owners: OwnerFilter,
    outcomes: Vec<Result<(), Failure>>,
}

impl Reader<'_> {
    /// What came before a failure is kept: its findings are true, and the listing proves no absence.
    fn read(&mut self, list: &List, events: &Receiver<Event>, is_wanted: &IsWanted<'_>) -> Vec<Arc<Object>> {
        let (mut kept, mut seen) = (Vec::new(), 0);
        let outcome = loop {
            if seen == 0 {
                self.owners.start_list();
            }
            self.request.progress.set_message(format!("{} {}", HumanCount(seen), list.resource));
            match events.recv() {
                Ok(Event::Page(page)) => {
                    let read = decode::for_each_item(&page, &list.resource, list.trim, |tree| {
                        seen += 1;
                        let kind = (list.resource.api_version.as_str(), list.resource.kind.as_str());
                        let object =
                            Object::new(Arc::new(tree), 0, kind, self.source.clone(), self.request.workloads);
                        self.take(list, object, is_wanted, &mut kept);
                    });
                    if let Err(error) = read {
                        break Err(error.into());
                    }
                }
                Ok(Event::Restart) => (kept, seen) = (Vec::new(), 0),
                Ok(Event::End(outcome)) => break outcome,
                Err(error) => break Err(Failure::Transport(error.to_string())),
            }
        };
        self.outcomes.push(outcome);
        self.request.progress.inc(1);
        kept
    }

    fn take(
        &mut self,
        list: &List,
        mut object: Object,
        is_wanted: &IsWanted<'_>,
        kept: &mut Vec<Arc<Object>>,
    ) {
        let selector = self.request.scope.reported.as_ref().filter(|_| list.is_in_scope);
        object.is_reported = selector.is_some_and(|selector| selector.matches(object.node()));
        if (self.request.is_replaced)(&object) {
            self.owners.discard(&object);
        } else if ownership_depth(&list.resource) > 0 {
            kept.extend(self.owners.keep_if_needed(object, is_wanted));
        } else {
            let object = self.owners.keep(object);
            let configs = embedded_configs(&object, self.request.workloads);
            kept.push(object);
            kept.extend(configs);
        }
    }
}
