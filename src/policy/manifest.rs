//! The policy and the binding for one rule.

use serde_json::{Value as Json, json};

use super::code::Code;
use super::error::Translated;
use super::options::{Action, Options};
use super::query::{Query, QueryBuilder};
use super::resources::Resources;
use super::translate::Translator;
use crate::model::{Version, WorkloadKinds};
use crate::rule::cel::Operator;
use crate::rule::{Rule, Severity};
use crate::scan::{Context, Settings};

/// Lets through what a controller creates. The controller was checked itself, and must be able to keep its pods up.
const NOT_MADE_BY_A_CONTROLLER: &str = "!object.metadata.?ownerReferences.orValue([]).exists(owner, \
    owner.?controller.orValue(false) && (request.kind.kind in [\"Pod\", \"ReplicaSet\"] || owner.kind == \"CronJob\"))";

/// Whether any object could make the rule fire at this version.
pub fn can_fire(rule: &Rule, kube_version: Option<Version>, workloads: &WorkloadKinds) -> Translated<bool> {
    Resources::of(&rule.program, workloads)?;
    let context = Context::empty(Settings { kube_version, ..Settings::default() });
    let translator = &mut Translator::new(context.evaluator(), "");
    let result =
        QueryBuilder { translator, rule, query: Query::Fires, min_severity: Severity::Info, exempt: None }
            .build()?;
    Ok(result.as_bool() != Some(false))
}

/// None if the rule fires on nothing.
pub fn objects(rule: &Rule, options: &Options, workloads: &WorkloadKinds) -> Translated<Option<[Json; 2]>> {
    let resources = Resources::of(&rule.program, workloads)?;
    let context = Context::empty(Settings { kube_version: options.kube_version, ..Settings::default() });
    let mut new =
        RequestObject::of("object", Translator::new(context.evaluator(), ""), rule, &resources, options);
    let fires = new.build(Query::Fires)?;
    if fires.as_bool() == Some(false) {
        return Ok(None);
    }
    let mut passes = vec![new.is_ignored.clone(), fires.negated()];
    let mut variables = Vec::new();
    if options.action == Action::Deny {
        // An update that adds no finding passes, so an object that has the pitfall can still be scaled and deleted.
        let mut old = RequestObject::of(
            "oldObject",
            Translator::new(context.evaluator(), "Before"),
            rule,
            &resources,
            options,
        );
        let is_no_worse = new.build(Query::Count)?.binary(Operator::LessOrEqual, &old.build(Query::Count)?);
        passes.push(Code::all([
            Code::primary("request.operation").binary(Operator::Equal, &Code::string("UPDATE")),
            is_no_worse,
        ]));
        variables = old.translator.variables;
    }
    // The author's page would not tell which entry is meant, so only an article's own link will do.
    let note = rule.note();
    let link = note.field_notes.first().and_then(|entry| entry.url.as_ref()).or(note.url.as_ref());
    // The server may cut a warning at 256 characters, so the id and the link come first.
    let lead = format!("{}{}: ", rule.id, link.map(|url| format!(" ({url})")).unwrap_or_default());
    let message =
        Code::string(&lead).binary(Operator::Add, &new.build(Query::Messages)?.then(r#".split("\n")[0]"#));
    let validation = json!({
        "expression": Code::any(passes).to_string(),
        "messageExpression": message.to_string(),
        "message": lead + &rule.summary.split_whitespace().collect::<Vec<_>>().join(" "),
    });
    variables.splice(0..0, new.translator.variables);

    let metadata = json!({"name": format!("pitfalls-{}", rule.id), "labels": {"app.kubernetes.io/managed-by": env!("CARGO_PKG_NAME")}});
    let mut policy =
        json!({"failurePolicy": "Ignore", "matchConstraints": {"resourceRules": resources.rules()}});
    if resources.has_pods() {
        policy["matchConditions"] =
            json!([{"name": "not-made-by-a-controller", "expression": NOT_MADE_BY_A_CONTROLLER}]);
    }
    policy["variables"] = used_variables(variables, validation.to_string());
    policy["validations"] = json!([validation]);
    let mut binding = json!({"policyName": metadata["name"], "validationActions": [options.action]});
    if !options.excluded_namespaces.is_empty() {
        let outside = json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": options.excluded_namespaces});
        binding["matchResources"] = json!({"namespaceSelector": {"matchExpressions": [outside]}});
    }
    let object = |kind, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec});
    Ok(Some([
        object("ValidatingAdmissionPolicy", policy),
        object("ValidatingAdmissionPolicyBinding", binding),
    ]))
}

/// The rule, applied to the object of a request or to the one that it replaces.
struct RequestObject<'a> {
    translator: Translator<'a>,
    rule: &'a Rule,
    min_severity: Severity,
    is_ignored: Code,
    exempt: Option<Code>,
}

impl<'a> RequestObject<'a> {
    fn of(
        object: &str,
        mut translator: Translator<'a>,
        rule: &'a Rule,
        resources: &Resources,
        options: &Options,
    ) -> Self {
        // As `dyn`, one expression type-checks against every kind that the policy matches.
        let subject = translator.define("subject", Code::primary(format!("dyn({object})")));
        let template =
            resources.has_pods().then(|| translator.define("template", resources.pod_template(&subject)));
        let entries = |holder: &Code| {
            holder.then(format_args!(
                r#".?metadata.?annotations[?"{}"].orValue("").split(",")"#,
                options.annotation
            ))
        };
        let entries = template
            .iter()
            .map(entries)
            .fold(entries(&subject), |all, more| all.binary(Operator::Add, &more));
        let ignored = translator.define("ignored", entries.then(".map(entry, entry.trim())"));
        let exempt = template.map(|template| {
            let pod_spec = translator.define("podSpec", template.then(".?spec.orValue({})"));
            let containers =
                format!("({pod_spec}.?containers.orValue([]) + {pod_spec}.?initContainers.orValue([]))");
            translator.define(
                "exempt",
                Code::primary(format!(r#"{containers}.filter(c, "{}:" + c.name in {ignored})"#, rule.id)),
            )
        });
        Self {
            translator,
            rule,
            min_severity: options.min_severity,
            is_ignored: Code::string(&rule.id).binary(Operator::In, &ignored),
            exempt,
        }
    }

    fn build(&mut self, query: Query) -> Translated<Code> {
        QueryBuilder {
            translator: &mut self.translator,
            rule: self.rule,
            query,
            min_severity: self.min_severity,
            exempt: self.exempt.clone(),
        }
        .build()
    }
}

/// Leaves out the variables of branches that were folded away.
fn used_variables(variables: Vec<(String, Code)>, mut users: String) -> Json {
    let mut used = Vec::new();
    for (name, code) in variables.into_iter().rev() {
        let reference = format!("variables.{name}");
        if users
            .split(&reference)
            .skip(1)
            .any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
        {
            users += &format!(" {code}");
            used.insert(0, json!({"name": name, "expression": code.to_string()}));
        }
    }
    used.into()
}
