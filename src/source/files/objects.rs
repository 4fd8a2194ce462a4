//! One parsed document to objects: unpacked, checked, and with Secrets concealed.

use std::sync::Arc;

use super::manifest::{Reading, mentions_api_version, problem};
use super::shape::{self, Candidate, Refusal};
use super::{embedded_configs, remarks, text_fields, type_check};
use crate::document::{Document, Flags, Kind, NodeId, Span, Tree};
use crate::model::{
    Input, Object, Origin, Pod, ProblemReason, SkipReason, Skipped, Source, Type, is_built_in_group, mark,
};

const ODD_PODS: &str =
    "a custom resource whose spec.template.spec has the shape of a pod spec, but other types";

/// An object whose tree may still change.
pub(super) struct Draft {
    pub root: NodeId,
    pub api_version: String,
    pub kind: String,
    pub is_built_in: bool,
    pub known_type: Option<&'static Type>,
    pub pods: Vec<Pod>,
    /// What looked like a pod spec is none.
    has_odd_pods: bool,
}

pub(super) fn read(document: Document, source: &Arc<Source>, reading: Reading<'_>) -> Input {
    let Document { mut tree, overwrites, dropped } = document;
    let mut input = Input::default();
    let Some(candidates) = shape::candidates(tree.root(), source.context) else {
        return other(&tree, dropped, source);
    };
    let mut notes = remarks::overwritten(&tree, &overwrites);
    let mut drafts = Vec::with_capacity(candidates.len());
    let mut refused = Vec::new();
    for candidate in candidates {
        let subject = candidate.as_ref().ok().map(|candidate| candidate.root);
        match candidate.and_then(|candidate| prepare(&mut tree, candidate, reading, &mut notes)) {
            Ok(draft) => drafts.push(draft),
            Err(Refusal { at, message }) => {
                input.problems.push(problem(
                    ProblemReason::InvalidObject,
                    source,
                    mark(tree.node(at)),
                    message,
                ));
                input.coverage.has_gaps = true;
                refused.extend(subject);
            }
        }
    }
    // What is refused is not linted.
    notes.retain(|note| {
        !drafts.is_empty()
            && !tree.node(note.node).ancestors().any(|node| refused.binary_search(&node.id()).is_ok())
    });
    if drafts.iter().any(|draft| draft.has_odd_pods) {
        input.add_skipped(Skipped::file(SkipReason::UnknownPodSpec, &source.path, ODD_PODS));
    }
    let tree = Arc::new(tree);
    input.objects = drafts.into_iter().map(|draft| Arc::new(finish(&tree, draft, source, reading))).collect();
    input.remarks = notes.into_iter().map(|note| note.place(&tree, &input.objects, source)).collect();
    input.remarks.extend(dropped.map(|line| remarks::dropped(line, input.objects.last(), source)));
    let mut configs: Vec<_> =
        input.objects.iter().flat_map(|object| embedded_configs(object, reading.workloads)).collect();
    input.objects.append(&mut configs);
    input
}

/// A document that is no object, unless a slip has made one into text or cut it short.
fn other(tree: &Tree, dropped: Option<Span>, source: &Arc<Source>) -> Input {
    let root = tree.root();
    let mut input = Input { other_documents: usize::from(root.kind() != Kind::Null), ..Input::default() };
    let hides_an_object = || {
        let start = dropped.filter(|_| root.kind() == Kind::Null).unwrap_or(root.span()).start;
        let rest = tree.text().map_or("", |text| &text.content[start as usize..]);
        rest.split("\n---").next().is_some_and(|piece| mentions_api_version(piece) && piece.contains("kind"))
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

fn prepare(
    tree: &mut Tree,
    Candidate { root, api_version, kind }: Candidate,
    reading: Reading<'_>,
    notes: &mut Vec<remarks::Note>,
) -> Result<Draft, Refusal> {
    let group = api_version.split_once('/').map_or("", |(group, _)| group);
    let (is_built_in, is_secret) = (is_built_in_group(group), group.is_empty() && kind == "Secret");
    let is_guess = reading.workloads.get(group, &kind).is_none();
    let known_type = is_built_in.then(|| Type::of_kind(&api_version, &kind)).flatten();
    let (pods, _) = reading.workloads.pods(&api_version, &kind, tree.node(root));
    let mut draft = Draft { root, api_version, kind, is_built_in, known_type, pods, has_odd_pods: false };
    let retyped = text_fields::find(tree.node(root), &draft);
    notes.extend(remarks::retyped(tree, &retyped));
    retyped.values.iter().for_each(|&id| tree.retype_as_text(id));
    crate::model::vault_placeholders(tree.node(root))
        .into_iter()
        .for_each(|id| tree.add_flags(id, Flags::PLACEHOLDER));
    if is_secret {
        crate::mask::concealed_fields(tree.node(root)).into_iter().for_each(|id| tree.conceal(id));
    }
    let mut variables = Vec::new();
    type_check::check_object(tree.node(root), &draft, &mut variables)?;
    match type_check::check_pods(tree.node(root), &draft, &mut variables) {
        // An unknown kind may well have a schema of its own.
        Err(_) if is_guess => draft.has_odd_pods = true,
        checked => checked?,
    }
    variables.into_iter().for_each(|id| tree.add_flags(id, Flags::PLACEHOLDER));
    Ok(draft)
}

fn finish(tree: &Arc<Tree>, draft: Draft, source: &Arc<Source>, reading: Reading<'_>) -> Object {
    let identity = (draft.api_version.as_str(), draft.kind.as_str());
    let mut object = Object::new(tree.clone(), draft.root, identity, source.clone(), reading.workloads);
    if draft.has_odd_pods {
        object.pods.clear();
    }
    // As with `generateName`, the prefix is the name, so that a baseline knows the object again.
    if let Origin::Rendered(map) = &source.origin {
        for _ in 0..map.random_suffix(object.node()).min(object.name.len()) {
            object.name.pop();
        }
    }
    if object.namespace.is_none() && !object.is_cluster_scoped() {
        object.namespace = reading.namespace.map(str::to_owned);
    }
    object.is_fragment |=
        source.context.is_patch || object.node().written_descendants().any(|node| node.has_key("$patch"));
    object
}
