//! Checks `podDefaults` against the type of a pod spec.
//!
//! Unlike in a manifest, an unknown field or a placeholder is an error: it would be a default that silently does nothing.

use crate::data_file::{FileError, KeyPath, YamlFile, nearest};
use crate::document::{Flags, Kind, Node};
use crate::model::{Quantity, Type};

pub(super) fn type_errors(file: &YamlFile, at: &KeyPath, spec: Node<'_>) -> Vec<FileError> {
    let mut checker = Checker { file, errors: Vec::new() };
    checker.check(at, spec, Type::pod_spec());
    checker.errors
}

struct Checker<'f> {
    file: &'f YamlFile,
    errors: Vec<FileError>,
}

impl Checker<'_> {
    fn check(&mut self, at: &KeyPath, node: Node<'_>, wanted: &'static Type) {
        match (wanted, node.kind()) {
            (Type::Record(_) | Type::Map(_), Kind::Map) => {
                for entry in node.written_children().filter(|entry| !entry.flags().has(Flags::SHADOWED)) {
                    match wanted.field(entry.key()) {
                        Some(inner) => self.check(&at.join(entry.key()), entry, inner),
                        None => self.refuse_key(at, entry.key(), wanted),
                    }
                }
            }
            (Type::List(inner), Kind::List) => {
                let has_names = matches!(**inner, Type::Record(_)) && inner.field("name").is_some();
                for (index, item) in node.written_children().enumerate() {
                    let at = at.join(index);
                    self.check(&at, item, inner);
                    if has_names && item.kind() == Kind::Map && item.get("name").is_none() {
                        let error = self.file.error_at_value(&at, format!("`{at}` has no name"));
                        self.errors
                            .push(error.with_help("an item is added to each pod that has none of its name"));
                    }
                }
            }
            _ if fits(node, wanted) => {}
            (_, kind) => {
                let error = self.file.error_at_value(at, format!("`{at}` must be {wanted}"));
                self.errors.push(match (wanted, kind) {
                    (Type::String, Kind::Bool | Kind::Int | Kind::Float) => {
                        error.with_help("put it in quotes")
                    }
                    _ => error,
                });
            }
        }
    }

    fn refuse_key(&mut self, at: &KeyPath, key: &str, record: &Type) {
        let help = match nearest(key, record.fields().map(|(name, _)| name)) {
            _ if matches!(key, "spec" | "template" | "metadata") => {
                "write the fields of the pod spec directly under `podDefaults`".to_owned()
            }
            Some(nearest) => format!("did you mean `{nearest}`?"),
            None => "`kubectl explain pod.spec` lists the fields".to_owned(),
        };
        let error = self.file.error_at_key(&at.join(key), format!("unknown field `{key}` in `{at}`"));
        self.errors.push(error.with_help(help));
    }
}

fn fits(scalar: Node<'_>, wanted: &Type) -> bool {
    match (wanted, scalar.kind()) {
        (Type::Int32 | Type::IntOrString, Kind::Int) => scalar.scalar().parse::<i32>().is_ok(),
        (Type::Quantity, Kind::Int | Kind::Float | Kind::String) => {
            Quantity::parse(scalar.scalar()).is_some()
        }
        (Type::Any, _)
        | (Type::Bool, Kind::Bool)
        | (Type::Int64, Kind::Int)
        | (Type::Number, Kind::Int | Kind::Float)
        | (Type::String | Type::IntOrString, Kind::String) => true,
        _ => false,
    }
}
