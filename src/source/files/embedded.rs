//! Component configs, such as the kubelet's, that a ConfigMap carries as text.

use std::sync::Arc;

use crate::document::{self, Node, Text, Tree};
use crate::model::{Object, WorkloadKinds};

/// Whether the text names the API group of a component's config.
pub fn mentions_a_config(text: &str) -> bool {
    text.contains(".config.k8s.io/") || text.contains("kubeadm.k8s.io/")
}

/// One object, with `holder` set, for each component's config under a ConfigMap's `data`.
pub fn embedded_configs(holder: &Arc<Object>, workloads: &WorkloadKinds) -> Vec<Arc<Object>> {
    if holder.kind != "ConfigMap" || !holder.group().is_empty() {
        return Vec::new();
    }
    let values = holder.node().get("data").into_iter().flat_map(Node::children);
    let configs = values.filter(|value| mentions_a_config(value.scalar())).flat_map(|value| {
        trees(value).into_iter().map(Arc::new).filter_map(move |tree| {
            let (api_version, kind) = (tree.root().str_at(&["apiVersion"])?, tree.root().str_at(&["kind"])?);
            if !mentions_a_config(api_version) || api_version.starts_with("kustomize.") {
                return None;
            }
            let mut config =
                Object::new(tree.clone(), 0, (api_version, kind), holder.source.clone(), workloads);
            config.namespace = holder.namespace.clone();
            config.is_fragment |= holder.is_fragment;
            config.is_reported = holder.is_reported;
            config.holder = Some((holder.clone(), value.id()));
            Some(Arc::new(config))
        })
    });
    configs.collect()
}

/// What does not parse is only text to kubectl, and so no problem.
fn trees(value: Node<'_>) -> Vec<Tree> {
    let decoded = || document::parse_leniently(Text::new(value.scalar().to_owned()));
    document::parse_block(value).map_or_else(decoded, |tree| vec![tree])
}
