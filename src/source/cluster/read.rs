//! One connection to a cluster, and one reading of it.

use std::collections::BTreeSet;
use std::sync::Arc;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use http::StatusCode;
use indicatif::HumanCount;

use super::api::{Api, Failure, JSON};
use super::decode::Item;
use super::discovery::{Discovery, Resource};
use super::owners::OwnerFilter;
use super::pages::{Event, fetch_ahead};
use super::plan::{List, Plan, SYSTEM_NAMESPACE, needs_group};
use super::{IsWanted, ReadRequest, Selector, Target, coverage, decode};
use crate::disk::InputPath;
use crate::document::limits;
use crate::model::{
    Input, KindPattern, Object, Origin, Problem, ProblemReason, RequestedApi, Source, Version,
    ownership_depth,
};
use crate::source::files::{embedded_configs, malformed_workload};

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
        let may_list =
            |resource: &Resource| self.api.get(&format!("{}?limit=1", resource.path(None)), JSON).is_ok();
        let plan = Plan::new(request.needs, request.workloads, request.scope, &discovery, may_list);
        request.progress.set_length(plan.lists.len() as u64);

        let mut reader = Reader {
            request,
            source: &self.source,
            owners: OwnerFilter::default(),
            outcomes: Vec::new(),
            problems: Vec::new(),
        };
        let objects = std::thread::scope(|threads| {
            let mut lists = plan.lists.iter().zip(fetch_ahead(threads, &self.api, &plan.lists)).peekable();
            let (mut objects, mut owned) = (Vec::new(), Vec::new());
            while let Some((list, events)) = lists.next_if(|(list, _)| !may_be_owned(list)) {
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

        let mut input = Input { objects, problems: reader.problems, ..Input::default() };
        coverage::record(&mut input, request, &plan, &reader.outcomes);
        Ok(input)
    }

    /// Ask before listing anything, since the server counts our own requests too.
    pub fn requested_apis(&self) -> Result<Vec<RequestedApi>, String> {
        match self.api.get("/metrics", "text/plain") {
            Ok(metrics) if metrics.contains("apiserver_") => Ok(RequestedApi::all_in(&metrics)),
            Ok(_) => Err("the reply has no metric of an API server".to_owned()),
            Err(failure) if failure.is(StatusCode::FORBIDDEN) => Err("that is forbidden".to_owned()),
            Err(failure) => Err(failure.to_string()),
        }
    }

    /// Empty if discovery fails, which [`Self::read`] then reports.
    pub fn served_apis(&self) -> Vec<String> {
        let served = Discovery::ask(&self.api, |_| true).map(|discovery| discovery.served);
        Vec::from_iter(BTreeSet::from_iter(served.unwrap_or_default()))
    }

    /// The names of the namespaces with these labels.
    pub fn namespaces(&self, selector: &Selector) -> Result<BTreeSet<String>, String> {
        let (lists, mut names) = ([List::of_namespaces()], BTreeSet::new());
        let outcome = std::thread::scope(|threads| {
            for event in fetch_ahead(threads, &self.api, &lists).into_iter().flatten() {
                match event {
                    Event::Page(page) => {
                        decode::for_each_item(&page, &lists[0].resource, lists[0].trim, |item| {
                            let root = Some(item.tree.root()).filter(|root| selector.matches(*root));
                            names.extend(
                                root.and_then(|root| root.str_at(&["metadata", "name"])).map(str::to_owned),
                            );
                        })?
                    }
                    Event::Restart => names.clear(),
                    Event::End(outcome) => outcome?,
                }
            }
            Ok::<_, Failure>(())
        });
        outcome
            .map(|()| names)
            .map_err(|failure| format!("cannot list namespaces for --namespace-selector: {failure}"))
    }

    /// That of `kube-system`, which lasts as long as the cluster. None if the user may not read it.
    pub fn uid(&self, read: &Input) -> Option<String> {
        match read.objects.iter().find(|object| object.kind == "Namespace" && object.name == SYSTEM_NAMESPACE)
        {
            Some(namespace) => namespace.uid().map(str::to_owned),
            None if read.coverage.proves_absence(
                &KindPattern::BuiltIn("Namespace".to_owned()),
                None,
                false,
            ) =>
            {
                None
            }
            None => {
                let reply = self.api.get_json(&format!("/api/v1/namespaces/{SYSTEM_NAMESPACE}"), JSON);
                reply.ok().and_then(|it: serde_json::Value| it["metadata"]["uid"].as_str().map(str::to_owned))
            }
        }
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
    /// One for each object that cannot be judged.
    problems: Vec<Problem>,
}

impl Reader<'_> {
    /// What came before a failure is kept: its findings are true, and the listing proves no absence.
    fn read(&mut self, list: &List, events: &Receiver<Event>, is_wanted: &IsWanted<'_>) -> Vec<Arc<Object>> {
        let (mut kept, mut seen) = (Vec::new(), 0);
        let earlier_problems = self.problems.len();
        let outcome = loop {
            if seen == 0 {
                self.owners.start_list();
                self.problems.truncate(earlier_problems);
            }
            self.request.progress.set_message(format!("{} {}", HumanCount(seen), list.resource));
            match events.recv() {
                Ok(Event::Page(page)) => {
                    let read = decode::for_each_item(&page, &list.resource, list.trim, |item| {
                        seen += 1;
                        self.take(list, item, is_wanted, &mut kept);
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

    fn take(&mut self, list: &List, item: Item, is_wanted: &IsWanted<'_>, kept: &mut Vec<Arc<Object>>) {
        let ReadRequest { scope, workloads, .. } = self.request;
        let kind = (list.resource.api_version.as_str(), list.resource.kind.as_str());
        let mut object = Object::new(Arc::new(item.tree), 0, kind, self.source.clone(), workloads);
        let is_in_scope =
            list.is_in_scope && scope.includes(list.namespace.as_deref().or(object.namespace.as_deref()));
        object.is_reported = match &scope.reported {
            Some(_) if scope.reports_nodes && list.resource.is("", "Node") => true,
            Some(selector) => is_in_scope && selector.matches(object.node()),
            None => is_in_scope || object.namespace.is_none(),
        };
        let too_deep =
            item.is_too_deep.then(|| format!("it is nested more than {} levels deep", limits::DEPTH));
        if let Some(fault) = too_deep.or_else(|| malformed_workload(&object, workloads)) {
            let problem =
                Problem::new(ProblemReason::InvalidObject, format!("{object} cannot be judged: {fault}"));
            let is_reported = object.is_reported && scope.reported.is_some();
            self.problems.extend(is_reported.then(|| problem.in_namespace(object.namespace.as_deref())));
            // It still exists, for the rules that look for it by name. Its Pods are judged in its place.
            (object.is_reported, object.pods) = (false, Vec::new());
            kept.push(Arc::new(object));
        } else if may_be_owned(list) {
            kept.extend(self.owners.keep_if_needed(object, is_wanted));
        } else {
            let object = self.owners.keep(object);
            let configs = embedded_configs(&object, workloads);
            kept.push(object);
            kept.extend(configs);
        }
    }
}

fn may_be_owned(List { resource, .. }: &List) -> bool {
    ownership_depth(&resource.group, &resource.kind) > 0
}
