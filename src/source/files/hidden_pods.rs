//! Objects that lead to pods which a scan of the object itself does not see.

use crate::model::{Object, Site, SkipReason, Skipped};

/// `has_unknown_pod_spec`: what looked like its pod spec has other types.
pub(super) fn of(object: &Object, has_unknown_pod_spec: bool) -> Option<Skipped> {
    let holds_pods = |keys: &[&str]| {
        object
            .node()
            .at(keys)
            .is_some_and(|held| held.written_descendants().any(|node| node.has_key("containers")))
    };
    let (reason, what, advice) = match (object.group(), object.kind.as_str()) {
        _ if has_unknown_pod_spec => (
            SkipReason::UnknownPodSpec,
            "a custom resource whose spec.template.spec has the shape of a pod spec, but other types",
            "scan the cluster, where its pods show",
        ),
        _ if object.is_fragment => return None,
        // Flux's own is a root, unless it comes from a cluster's dump.
        ("helm.toolkit.fluxcd.io", "HelmRelease") if object.uid().is_none() => return None,
        ("helm.toolkit.fluxcd.io" | "helm.fluxcd.io", "HelmRelease") => {
            (SkipReason::HelmRelease, "a HelmRelease, whose pods are not visible", SCAN_THE_CHART)
        }
        ("helm.cattle.io", "HelmChart") => {
            (SkipReason::HelmRelease, "a HelmChart, whose pods are not visible", SCAN_THE_CHART)
        }
        ("template.openshift.io" | "", "Template") if holds_pods(&["objects"]) => (
            SkipReason::Template,
            "an OpenShift Template that holds workloads",
            "run `oc process --local -f FILE | kubectl pitfalls scan -`",
        ),
        ("fluxcd.controlplane.io", "ResourceSet") if holds_pods(&["spec", "resources"]) => (
            SkipReason::Template,
            "a ResourceSet that holds workloads",
            "scan the cluster, where its pods show",
        ),
        _ => return None,
    };
    let file = Site::of_unshared(object).location()?.file;
    let skipped = Skipped::file(reason, &file, what).advise(advice);
    let target = object.node().str_at(&["spec", "targetNamespace"]).or(object.namespace.as_deref());
    Some(Skipped { object: Some(format!("{}/{}", object.kind, object.name)), ..skipped.in_namespace(target) })
}

const SCAN_THE_CHART: &str =
    "scan its chart with `kubectl pitfalls scan CHART --values FILE`, or the cluster";
