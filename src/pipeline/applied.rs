//! `scan PATH --live`: manifests, judged as if they had been applied.

use rustc_hash::FxHashMap;

use crate::model::{Input, Object, Problem, is_built_in_group};
use crate::scan::Report;
use crate::source::cluster::Scope;

pub struct Applied<'a> {
    files: &'a Input,
    by_name: FxHashMap<&'a str, Vec<&'a Object>>,
}

impl<'a> Applied<'a> {
    pub fn new(files: &'a Input) -> Self {
        let mut by_name: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for object in &files.objects {
            let is_patch = object.is_fragment && is_built_in_group(object.group());
            if !is_patch {
                by_name.entry(object.name.as_str()).or_default().push(&**object);
            }
        }
        Self { files, by_name }
    }

    /// The namespaces that the manifests land in, or all if there is no default one (`-A`).
    pub fn scope(&self, default: Option<&str>) -> Scope {
        let namespaces = default.map(|default| {
            let namespaced = self.files.objects.iter().filter(|object| !object.is_cluster_scoped());
            let named: Vec<&str> = namespaced.filter_map(|object| object.namespace.as_deref()).collect();
            if named.is_empty() { vec![default] } else { named }.into_iter().map(str::to_owned).collect()
        });
        Scope { namespaces, reported: None }
    }

    pub fn replaces(&self, live: &Object) -> bool {
        self.by_name.get(live.name.as_str()).into_iter().flatten().any(|own| {
            own.kind == live.kind
                && (live.namespace.is_none() || own.namespace == live.namespace)
                && (own.group() == live.group()
                    || is_built_in_group(own.group()) && is_built_in_group(live.group()))
        })
    }

    /// If the cluster could not be read, the manifests are still checked on their own.
    pub fn check(&self, cluster: Result<Input, Problem>, check: impl Fn(&Input) -> Report) -> Report {
        let mut input = self.files.clone();
        match cluster {
            Ok(cluster) => input.append(cluster),
            Err(problem) => input.problems.push(problem),
        }
        let mut report = check(&input);
        // What is wrong with the cluster itself is not this change's fault.
        report.findings.retain(|finding| finding.site.as_ref().is_some_and(|site| site.location().is_some()));
        report
    }
}
