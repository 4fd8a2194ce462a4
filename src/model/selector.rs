//! Label selectors, matched against pod templates.

use super::{Object, could_become, is_built_in_group};
use crate::document::{Kind, Node, has_placeholder};

/// A label that a controller puts on its pods, and that a template therefore lacks.
struct ControllerLabel {
    /// The workloads whose pods get it.
    kinds: &'static [&'static str],
    /// Whether a pod of that workload can have that value.
    can_be: fn(&Object, &str) -> bool,
}

fn controller_label(key: &str) -> Option<ControllerLabel> {
    let any_value = |kinds| ControllerLabel { kinds, can_be: |_, _| true };
    Some(match key {
        "statefulset.kubernetes.io/pod-name" => {
            ControllerLabel { kinds: &["StatefulSet"], can_be: is_pod_name }
        }
        "apps.kubernetes.io/pod-index" => any_value(&["StatefulSet"]),
        "controller-revision-hash" => any_value(&["StatefulSet", "DaemonSet"]),
        "pod-template-hash" => any_value(&["Deployment"]),
        // A Rollout can take its template from a Deployment.
        "rollouts-pod-template-hash" => any_value(&["Rollout", "Deployment"]),
        "job-name" | "controller-uid" => any_value(&["Job", "CronJob"]),
        _ if key.starts_with("batch.kubernetes.io/") => any_value(&["Job", "CronJob"]),
        _ => return None,
    })
}

pub fn is_controller_label(key: &str) -> bool {
    controller_label(key).is_some()
}

impl ControllerLabel {
    fn is_on_pods_of(&self, workload: &Object) -> bool {
        self.kinds.contains(&workload.kind.as_str()) || is_run_by_operator(workload)
    }
}

/// Such a custom resource may become a workload of any kind, with a name that starts with its own.
fn is_run_by_operator(workload: &Object) -> bool {
    workload.is_fragment && !is_built_in_group(workload.group())
}

/// A StatefulSet's pods are named `NAME-0`, `NAME-1` and so on.
fn is_pod_name(workload: &Object, pod: &str) -> bool {
    let is_ordinal = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let rest = pod.strip_prefix(&workload.name).and_then(|rest| rest.strip_prefix('-'));
    rest.is_some_and(|rest| is_ordinal(rest) || is_run_by_operator(workload))
        || has_placeholder(pod)
        || has_placeholder(&workload.name)
}

#[derive(Clone, Copy, Debug)]
enum Requirement<'a> {
    /// The node's key is the label.
    Equals(Node<'a>),
    Expression(Node<'a>),
}

#[derive(Debug, Default)]
pub struct Selector<'a>(Vec<Requirement<'a>>);

impl<'a> Selector<'a> {
    /// Reads a label selector, or a plain map of labels as a Service has it.
    pub fn read(node: Node<'a>) -> Self {
        let mut requirements = Vec::new();
        for entry in node.children() {
            match (entry.key(), entry.kind()) {
                ("matchLabels", Kind::Map) => requirements.extend(entry.children().map(Requirement::Equals)),
                ("matchExpressions", Kind::List) => {
                    requirements.extend(entry.children().map(Requirement::Expression))
                }
                _ => requirements.push(Requirement::Equals(entry)),
            }
        }
        Self(requirements)
    }

    pub fn len(&self) -> usize {
        self.0.len()
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Every label that it asks about.
    pub fn labels(self) -> impl Iterator<Item = &'a str> {
        self.0.into_iter().map(|requirement| match requirement {
            Requirement::Equals(value) => value.key(),
            Requirement::Expression(expression) => expression.str_at(&["key"]).unwrap_or_default(),
        })
    }

    /// The labels that every selected template must have, which an index can look up.
    pub fn required_labels(&self) -> impl Iterator<Item = (&'a str, &'a str)> {
        self.0.iter().filter_map(|requirement| match requirement {
            Requirement::Equals(value) if !is_controller_label(value.key()) => {
                Some((value.key(), value.scalar()))
            }
            _ => None,
        })
    }

    /// Sets of labels, where every selected template has a label of each set.
    pub fn required_choices(&self) -> impl Iterator<Item = Vec<(&'a str, &'a str)>> {
        let choices = self.0.iter().filter_map(|requirement| {
            let Requirement::Expression(expression) = *requirement else { return None };
            let key = expression.str_at(&["key"]).filter(|key| !is_controller_label(key))?;
            let labels = values(expression).map(|value| (key, value.scalar()));
            (expression.str_at(&["operator"]) == Some("In")).then(|| labels.collect())
        });
        self.required_labels().map(|label| vec![label]).chain(choices)
    }

    pub fn has_placeholder(&self) -> bool {
        self.0.iter().any(|requirement| match requirement {
            Requirement::Equals(value) => value.is_placeholder(),
            Requirement::Expression(expression) => values(*expression).any(Node::is_placeholder),
        })
    }

    pub fn selects(&self, workload: &Object) -> bool {
        self.unmet(workload) == 0
    }

    /// How many requirements the workload's closest pod template fails.
    pub fn unmet(&self, workload: &Object) -> usize {
        self.count_unmet(workload, |label, wanted| label.scalar() == wanted)
    }

    /// Whether it would select the workload if the placeholders in its labels came out right.
    pub fn could_select(&self, workload: &Object) -> bool {
        self.count_unmet(workload, |label, wanted| label.scalar() == wanted || could_become(label, wanted))
            == 0
    }

    fn count_unmet(&self, workload: &Object, is: impl Fn(Node<'_>, &str) -> bool) -> usize {
        let unmet =
            |labels| self.0.iter().filter(|requirement| !requirement.is_met(workload, labels, &is)).count();
        workload.pod_labels().map(unmet).min().unwrap_or(usize::MAX)
    }
}

impl Requirement<'_> {
    fn is_met(
        self,
        workload: &Object,
        labels: Option<Node<'_>>,
        is: impl Fn(Node<'_>, &str) -> bool,
    ) -> bool {
        let key = match self {
            Self::Equals(value) => value.key(),
            Self::Expression(expression) => expression.str_at(&["key"]).unwrap_or_default(),
        };
        let label = labels.and_then(|labels| labels.get(key));
        let added = controller_label(key).filter(|added| label.is_none() && added.is_on_pods_of(workload));
        let has_value = |value: Node<'_>| match &added {
            Some(added) => (added.can_be)(workload, value.scalar()),
            None => label.is_some_and(|label| is(label, value.scalar())),
        };
        match self {
            Self::Equals(value) => has_value(value),
            Self::Expression(expression) => match expression.str_at(&["operator"]) {
                Some("In") => values(expression).any(has_value),
                // An added label differs from pod to pod, or from revision to revision.
                Some("NotIn") => added.is_some() || !values(expression).any(has_value),
                Some("Exists") => label.is_some() || added.is_some(),
                Some("DoesNotExist") => label.is_none() && (added.is_none() || is_run_by_operator(workload)),
                _ => false,
            },
        }
    }
}

fn values(expression: Node<'_>) -> impl Iterator<Item = Node<'_>> {
    expression.get("values").into_iter().flat_map(Node::children)
}
