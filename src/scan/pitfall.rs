//! Tells whether findings on different workloads are the same pitfall.

use super::finding::{Finding, Objection};
use super::identity::field_path;

/// A finding without its object: equal in a template and in its copies.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Pitfall {
    rule: String,
    container: Option<String>,
    /// What the rule declares that it objects to, or else the field's path within its pod spec.
    what: Vec<String>,
    /// Of a scalar field.
    value: Option<String>,
}

impl Pitfall {
    pub fn of(finding: &Finding) -> Self {
        let site = finding.site.as_ref();
        let field = || {
            let (object, node) = (finding.object()?, site?.node()?);
            let spec =
                object.pods.iter().map(|pod| pod.spec).find(|spec| object.tree.node(*spec).holds(node.id()));
            Some(field_path(node, spec.unwrap_or(object.root)))
        };
        let (what, value) = match (&finding.objects_to, &finding.value) {
            (Some(declared), _) => (declared.iter().map(text).collect(), None),
            (None, Some(Objection::Field(object, node))) if !object.tree.node(*node).is_scalar() => {
                (Vec::from_iter(field()), None)
            }
            (None, value) => (Vec::from_iter(field()), value.as_ref().map(text)),
        };
        let container = site.and_then(|site| site.container()).map(str::to_owned);
        Self { rule: finding.rule.id.clone(), container, what, value }
    }

    /// Admission may rewrite a value, as when it pins an image, and leave the pitfall in place.
    pub fn with_any_value(self) -> Self {
        Self { value: None, ..self }
    }
}

pub(super) fn text(objection: &Objection) -> String {
    match objection {
        Objection::Field(object, node) => match object.tree.node(*node) {
            scalar if scalar.is_scalar() => scalar.scalar().to_owned(),
            collection => collection.to_json().to_string(),
        },
        Objection::Computed(text) => text.clone(),
    }
}
