//! One parsed document to objects: unpacked, checked, and with Secrets concealed.

use std::sync::Arc;

use super::reading::{Candidate, Reading, Refusal, problem, site};
use super::shape::{self, Header};
use super::type_check::{self, Amendments};
use super::{embedded_configs, generators, hidden_pods, remarks, stored, templates, text_fields};
use crate::document::{Document, Flags, Kind, Node, Span, Tree};
use crate::mask;
use crate::model::{
    Input, Object, Origin, Problem, ProblemReason, Site, SkipReason, Skipped, Source, Type,
    is_built_in_group, mark, vault_placeholders,
};

/// An object that has passed its checks.
struct Accepted {
    candidate: Candidate,
    is_patch: bool,
    /// What looked like its pod spec has other types.
    has_unknown_pod_spec: bool,
}

pub(super) fn read(document: Document, source: &Arc<Source>, reading: Reading<'_>) -> Input {
    let Document { mut tree, overwrites, dropped } = document;
    if let Some(skipped) = reason_to_skip(tree.root(), source) {
        return skipped.into();
    }
    let Some(headers) = shape::headers(tree.root(), source.context) else {
        return other(&tree, dropped, source);
    };
    let (mut input, mut accepted, mut refused) =
        (Input::default(), Vec::with_capacity(headers.len()), Vec::new());
    let mut refusals = Vec::new();
    let mut pending = remarks::overwritten(&tree, &overwrites);
    for header in headers {
        let root = header.as_ref().ok().map(|header| header.root);
        match header.and_then(|header| check(&mut tree, header, source, reading, &mut pending)) {
            Ok(object) => accepted.push(object),
            Err(refusal) => {
                refusals.push((refusal, root));
                refused.extend(root);
            }
        }
    }
    // What is refused is not linted.
    pending.retain(|remark| {
        !accepted.is_empty()
            && !tree.node(remark.node).ancestors().any(|node| refused.binary_search(&node.id()).is_ok())
    });
    let tree = Arc::new(tree);
    for (refusal, root) in refusals {
        record_refusal(
            &mut input,
            refusal,
            &Arc::new(Object::untyped(tree.clone(), root.unwrap_or(0), source)),
            reading,
        );
    }
    for accepted in accepted {
        let mut object = finish(&tree, &accepted, source, reading);
        object.is_reported = (reading.reports)(&object);
        match hidden_pods::of(&object, accepted.has_unknown_pod_spec) {
            Some(skipped) if object.is_reported => input.add_skipped(skipped),
            Some(skipped) => input.coverage.add_gap(skipped.namespace.as_deref()),
            None => {}
        }
        input.objects.push(Arc::new(object));
    }
    input.remarks = pending.into_iter().map(|remark| remark.place(&tree, &input.objects, source)).collect();
    input.remarks.extend(dropped.map(|line| remarks::dropped(line, input.objects.last(), source)));
    input.remarks.retain(|remark| remark.site.object.as_ref().is_none_or(|object| object.is_reported));
    let mut configs: Vec<_> =
        input.objects.iter().flat_map(|object| embedded_configs(object, reading.workloads)).collect();
    input.objects.append(&mut configs);
    input
}

fn reason_to_skip(root: Node<'_>, source: &Source) -> Option<Skipped> {
    let path = &source.path;
    if shape::is_encrypted_whole(root) {
        let skipped = Skipped::file(SkipReason::Encrypted, path, "an object that SOPS has encrypted whole");
        Some(skipped.advise(format!("run `sops decrypt {path} | kubectl pitfalls scan -`")))
    } else if source.context.is_discovered && shape::is_unknown_kind_without_api_version(root) {
        Some(Skipped::file(
            SkipReason::UnknownKind,
            path,
            "a document with an unknown kind and no apiVersion",
        ))
    } else {
        generators::of_document(path, root)
    }
}

fn record_refusal(input: &mut Input, refusal: Refusal, refused: &Arc<Object>, reading: Reading<'_>) {
    let (node, source) = (refused.tree.node(refusal.at), &refused.source);
    let namespace = refused.namespace.as_deref().or(reading.namespace);
    if node.as_str().is_some_and(templates::is_marker) && !matches!(source.origin, Origin::Rendered(_)) {
        return templates::record(input, source, Some(site(source, mark(node))));
    }
    if !(reading.reports)(refused) {
        return input.coverage.add_gap(namespace);
    }
    // The place may be a patch or a value, which does not tell the object.
    let message = match source.map() {
        Some(_) if !refused.kind.is_empty() => format!("{refused}: {}", refusal.message),
        _ => refusal.message,
    };
    let problem = Problem::new(ProblemReason::InvalidObject, message);
    input.add_problem(problem.at(Site::of(refused, refusal.at).location()).in_namespace(namespace));
}

/// A document that is no object, unless a slip has made one into text or cut it short.
fn other(tree: &Tree, dropped: Option<Span>, source: &Arc<Source>) -> Input {
    let root = tree.root();
    let mut input = Input { other_documents: usize::from(root.kind() != Kind::Null), ..Input::default() };
    let hides_an_object = || {
        let start = dropped.filter(|_| root.kind() == Kind::Null).unwrap_or(root.span()).start;
        let rest = tree.text().map_or("", |text| &text.content[start as usize..]);
        rest.split("\n---").next().is_some_and(|piece| piece.contains("apiVersion") && piece.contains("kind"))
    };
    if root.kind() == Kind::String && hides_an_object() {
        let message = "the document is one piece of text, not an object: look for a stray first line, or a `:` \
                       with no plain space after it";
        input.problems.push(problem(ProblemReason::InvalidObject, source, mark(root), message.to_owned()));
        (input.other_documents, input.coverage.has_gaps) = (0, true);
    } else if let Some(line) = dropped.filter(|_| hides_an_object()) {
        input.remarks.push(remarks::dropped(line, None, source));
    }
    input
}

/// Also amends the tree, so that the rules see what the server would store.
fn check(
    tree: &mut Tree,
    Header { root, api_version, kind }: Header,
    source: &Source,
    reading: Reading<'_>,
    pending: &mut Vec<remarks::PendingRemark>,
) -> Result<Accepted, Refusal> {
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    let (is_built_in, is_secret) = (is_built_in_group(group), group.is_empty() && kind == "Secret");
    let is_unknown_kind = reading.workloads.get(group, &kind).is_none();
    let known_type = is_built_in.then(|| Type::of_kind(&api_version, &kind)).flatten();
    let (pods, is_fragment) = reading.workloads.pods(&api_version, &kind, tree.node(root));
    let candidate = Candidate { root, api_version, kind, is_built_in, known_type, pods };
    vault_placeholders(tree.node(root)).into_iter().for_each(|id| tree.add_flags(id, Flags::PLACEHOLDER));
    stored::clear_placeholders(tree, root);
    type_check::check_base64(tree.node(root), &candidate)?;
    let retyped = text_fields::find(tree.node(root), &candidate);
    pending.extend(remarks::retyped(tree, &retyped));
    retyped.values.iter().for_each(|&id| tree.retype_as_text(id));
    if is_secret {
        for id in type_check::words_with_newline(tree.node(root)) {
            tree.add_flags(id, Flags::ENDS_IN_NEWLINE);
        }
        mask::concealed_fields(tree.node(root)).into_iter().for_each(|id| tree.conceal(id));
    }
    let mut amendments = Amendments::default();
    type_check::check_object(tree.node(root), &candidate, &mut amendments)?;
    stored::check_way_to_pods(tree.node(root), &candidate, reading.workloads)?;
    let has_unknown_pod_spec = match type_check::check_pods(tree.node(root), &candidate, &mut amendments) {
        // An unknown kind may well have a schema of its own.
        Err(_) if is_unknown_kind => true,
        checked => checked.map(|()| false)?,
    };
    let is_patch =
        source.context.is_patch || tree.node(root).written_descendants().any(|it| it.has_key("$patch"));
    amendments.apply(tree, is_patch || is_fragment);
    stored::clear_placeholders(tree, root);
    Ok(Accepted { candidate, is_patch, has_unknown_pod_spec })
}

fn finish(tree: &Arc<Tree>, accepted: &Accepted, source: &Arc<Source>, reading: Reading<'_>) -> Object {
    let Candidate { root, api_version, kind, .. } = &accepted.candidate;
    let mut object = Object::new(tree.clone(), *root, (api_version, kind), source.clone(), reading.workloads);
    if accepted.has_unknown_pod_spec {
        object.pods.clear();
    }
    // As with `generateName`, the prefix is the name, so that a baseline knows the object again.
    if let Some(map) = source.map() {
        for _ in 0..map.random_suffix(object.node()).min(object.name.len()) {
            object.name.pop();
        }
    }
    if object.namespace.is_none() && !object.is_cluster_scoped() {
        object.namespace = reading.namespace.map(str::to_owned);
    }
    object.is_fragment |= accepted.is_patch;
    object
}
