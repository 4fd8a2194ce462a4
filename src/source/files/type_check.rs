//! Reads an object with the API's types in hand: refuses a field of the wrong type, and notes the values that the
//! server would store otherwise than they are written.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};

use super::reading::{Candidate, Refusal};
use crate::document::{Flags, Kind, Node, NodeId, Tree, has_placeholder};
use crate::model::{Quantity, Type, containers_of};

/// Go's decoder, which the API server uses, does not look at the bits that fill the last character.
const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true),
);

/// The changes that make a tree say what the server will see.
#[derive(Default)]
pub(super) struct Amendments {
    /// Values such as `$REPLICAS`, which a tool will fill in.
    variables: Vec<NodeId>,
    /// Nulls among strings, which the server stores as empty strings.
    blanks: Vec<NodeId>,
    /// Quantities with white space around them.
    padded: Vec<NodeId>,
    /// Entries that the server drops or refuses.
    unknown: Vec<NodeId>,
}

impl Amendments {
    /// In a patch a null removes an entry, and so it stays a null.
    pub fn apply(self, tree: &mut Tree, is_patch: bool) {
        self.variables.into_iter().for_each(|id| tree.add_flags(id, Flags::PLACEHOLDER));
        self.unknown.into_iter().for_each(|id| tree.add_flags(id, Flags::UNKNOWN_FIELD));
        self.blanks.into_iter().filter(|_| !is_patch).for_each(|id| tree.set_string(id, ""));
        for id in self.padded {
            let trimmed = tree.node(id).scalar().trim().to_owned();
            tree.set_string(id, &trimmed);
        }
    }
}

/// The type table stands in for the whole object, or else for its metadata. Pod specs are left to [`check_pods`].
pub(super) fn check_object(
    root: Node<'_>,
    object: &Candidate,
    amendments: &mut Amendments,
) -> Result<(), Refusal> {
    let mut checker = Checker { root: root.id(), amendments };
    match (object.known_type, root.get("metadata")) {
        (Some(known), _) => checker.check(root, known),
        (None, Some(metadata)) => checker.check(metadata, Type::metadata()),
        (None, None) => Ok(()),
    }
}

/// For custom workloads and removed API versions.
pub(super) fn check_pods(
    root: Node<'_>,
    object: &Candidate,
    amendments: &mut Amendments,
) -> Result<(), Refusal> {
    let mut checker = Checker { root: root.id(), amendments };
    object.pods.iter().filter(|_| object.known_type.is_none()).try_for_each(|pod| {
        checker.check(root.tree().node(pod.spec), Type::pod_spec())?;
        if let Some(Type::List(container)) = Type::pod_spec().field("containers") {
            containers_of(root.tree().node(pod.spec)).try_for_each(|it| checker.check(it, container))?;
        }
        pod.metadata.map_or(Ok(()), |metadata| checker.check(root.tree().node(metadata), Type::metadata()))
    })
}

/// A Secret's `data` and a ConfigMap's `binaryData`. A number or boolean there is left to the rules.
pub(super) fn check_base64(root: Node<'_>, object: &Candidate) -> Result<(), Refusal> {
    let (key, plain_key) = match (object.api_version.as_str(), object.kind.as_str()) {
        ("v1", "Secret") => ("data", "stringData"),
        ("v1", "ConfigMap") => ("binaryData", "data"),
        _ => return Ok(()),
    };
    let is_refused = |value: &Node<'_>| {
        let text = value.as_str().unwrap_or_default();
        let is_placeholder =
            value.is_placeholder() || is_variable(text) || text.starts_with('<') && text.ends_with('>');
        !is_placeholder
            && !value.key().starts_with('$')
            && BASE64.decode(text.replace(['\r', '\n'], "")).is_err()
    };
    root.get(key).into_iter().flat_map(Node::children).find(is_refused).map_or(Ok(()), |value| {
        let path = value.path_from(root.id());
        Err(Refusal::new(value, format!("{path} must be base64: encode it, or move it to {plain_key}")))
    })
}

/// The values of a Secret that are one word and then a line break, as `echo` and YAML's `|` make them. A text of
/// several words or lines is more likely a file.
pub(super) fn words_with_newline(secret: Node<'_>) -> Vec<NodeId> {
    let is_one = |bytes: &[u8]| {
        let Some(line) = bytes.strip_suffix(b"\n") else { return false };
        let word = std::str::from_utf8(line.strip_suffix(b"\r").unwrap_or(line)).unwrap_or_default();
        word.starts_with(|c| c != '{' && c != '[')
            && word.bytes().all(|byte| byte.is_ascii_graphic())
            && !has_placeholder(word)
    };
    let values =
        |key: &str| secret.get(key).into_iter().flat_map(Node::children).filter(|it| !it.is_placeholder());
    let encoded = values("data").filter(|value| {
        BASE64.decode(value.scalar().replace(['\r', '\n'], "")).is_ok_and(|bytes| is_one(&bytes))
    });
    values("stringData")
        .filter(|value| is_one(value.scalar().as_bytes()))
        .chain(encoded)
        .map(Node::id)
        .collect()
}

struct Checker<'a> {
    root: NodeId,
    amendments: &'a mut Amendments,
}

impl Checker<'_> {
    fn check(&mut self, node: Node<'_>, wanted: &'static Type) -> Result<(), Refusal> {
        if let Type::Map(inner) | Type::List(inner) = wanted
            && matches!(**inner, Type::String)
        {
            let blanks = node.written_children().filter(|child| child.kind() == Kind::Null);
            self.amendments.blanks.extend(blanks.map(Node::id));
        }
        let fits = match (wanted, node.kind()) {
            (Type::Record(_) | Type::Map(_), Kind::Map) => {
                // Keys such as `$patch` direct a merge, and unknown fields are left to the rules.
                let mut entries = node.children().filter(|entry| !entry.key().starts_with('$'));
                return entries.try_for_each(|entry| match wanted.field(entry.key()) {
                    Some(inner) => self.check(entry, inner),
                    None => {
                        self.amendments.unknown.push(entry.id());
                        Ok(())
                    }
                });
            }
            (Type::List(inner), Kind::List) => {
                let mut items = node
                    .children()
                    .filter(|item| !matches!(**inner, Type::String) || item.get("$patch").is_none());
                return items.try_for_each(|item| self.check(item, inner));
            }
            (Type::String, Kind::String) => {
                let has_variable =
                    memchr::memchr2(b'$', b'<', node.scalar().as_bytes()).is_some() && is_name(node);
                self.amendments.variables.extend(has_variable.then_some(node.id()));
                true
            }
            (Type::Any, _) | (Type::Bool, Kind::Bool) | (Type::Int64, Kind::Int) => true,
            (_, Kind::String) if node.is_placeholder() => true,
            (_, Kind::String) if is_variable(node.scalar()) => {
                self.amendments.variables.push(node.id());
                true
            }
            (Type::Int32 | Type::IntOrString, Kind::Int) => node.scalar().parse::<i32>().is_ok(),
            (Type::IntOrString, Kind::String) | (Type::Number, Kind::Int | Kind::Float) => true,
            (Type::Quantity, Kind::Int | Kind::Float | Kind::String) => {
                let trimmed = node.scalar().trim();
                self.amendments.padded.extend((trimmed != node.scalar()).then_some(node.id()));
                Quantity::parse(trimmed).is_some()
            }
            _ => false,
        };
        if fits { Ok(()) } else { Err(Refusal::new(node, mismatch(node, wanted, self.root))) }
    }
}

/// A name, a label or an image. None may hold a `$` or a `<`, so there one of those starts a variable. In a command or
/// an `env` value it is plain text.
fn is_name(node: Node<'_>) -> bool {
    match node.parent().map_or("", Node::key) {
        "labels" | "matchLabels" | "selector" | "nodeSelector" | "values" => true,
        "annotations" | "data" | "stringData" | "parameters" => false,
        _ => {
            matches!(node.key(), "name" | "namespace" | "image" | "serviceAccount")
                || node.key().ends_with("Name")
        }
    }
}

/// `$NAME` or `$(NAME)`
fn is_variable(text: &str) -> bool {
    let Some(name) = text.strip_prefix('$') else { return false };
    match name.strip_prefix('(') {
        Some(inside) => inside.contains(')'),
        None => name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_'),
    }
}

/// The value is never quoted: it may be a Secret's.
fn mismatch(node: Node<'_>, wanted: &Type, root: NodeId) -> String {
    let found = match (wanted, node.kind()) {
        (Type::Quantity, Kind::String | Kind::Float) => "",
        (Type::Int32 | Type::IntOrString, Kind::Int) => " within 32 bits",
        (Type::String, Kind::Bool) => ", not a boolean: put it in quotes",
        (Type::String, Kind::Int | Kind::Float) => ", not a number: put it in quotes",
        (_, Kind::Bool) => ", not a boolean",
        (Type::Int32 | Type::Int64 | Type::IntOrString, Kind::Float) => ", not a fraction",
        (_, Kind::Int | Kind::Float) => ", not a number",
        (_, Kind::List) => ", not a list",
        (_, Kind::Map) => ", not a map",
        (_, Kind::String | Kind::Null) => ", not text",
    };
    format!("{} must be {wanted}{found}", node.path_from(root))
}
