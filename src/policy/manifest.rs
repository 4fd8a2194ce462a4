//! The policy and the binding for one rule.

use serde_json::{Value as Json, json};

use super::code::Code;
use super::error::{NotExportable, Translated};
use super::exceptions::Exceptions;
use super::options::{Action, Options};
use super::query::{Query, QueryBuilder};
use super::resources::Resources;
use super::translate::Translator;
use super::types::Type;
use super::wording;
use crate::model::{Version, WorkloadKinds};
use crate::rule::cel::{Operator, Variable};
use crate::rule::{Rule, Severity};
use crate::scan::{Context, Settings};

pub struct Policy {
    /// The policy, then its binding.
    pub objects: [Json; 2],
    /// False if the summary or a `…` stands in for a part of a message.
    pub has_exact_messages: bool,
    /// The oldest minor release that accepts it, if not all do.
    pub needed_minor: Option<u32>,
}

/// Whether any object could make the rule fire at this version.
pub fn can_fire(rule: &Rule, kube_version: Option<Version>, workloads: &WorkloadKinds) -> Translated<bool> {
    Resources::of(&rule.program, workloads)?;
    let context = Context::empty(Settings { kube_version, ..Settings::default() });
    let translator = &mut Translator::new(context.evaluator(), kube_version, "");
    let (query, min_severity, has_exact_messages) = (Query::Fires, Severity::Info, &mut true);
    let result =
        QueryBuilder { translator, rule, query, min_severity, exempt: None, has_exact_messages }.build()?;
    Ok(result.as_bool() != Some(false))
}

/// None if the rule fires on nothing.
pub fn policy(rule: &Rule, options: &Options<'_>) -> Translated<Option<Policy>> {
    let resources = Resources::of(&rule.program, options.workloads)?;
    let context = Context::empty(Settings { kube_version: options.kube_version, ..Settings::default() });
    let request_object = |name, suffix| {
        let translator = Translator::new(context.evaluator(), options.kube_version, suffix);
        RequestObject::of(name, translator, rule, &resources, options)
    };
    let (mut new, mut old) = (request_object("object", ""), request_object("oldObject", "Before"));
    let fires = new.build(Query::Fires)?;
    if fires.as_bool() == Some(false) {
        return Ok(None);
    }
    let reads_ephemeral_containers = new.reads_ephemeral_containers(&fires);
    let mut passes = vec![new.exceptions.cover_the_object.clone(), fires.negated()];
    let mut known = None;
    if options.action == Action::Deny {
        // An object that has the pitfall, or on which the rule fails, can still be scaled and deleted.
        passes.insert(0, Code::all([is_update(), new.needs_no_check(&old)]));
        let (keys, old_keys) = (new.define_keys(Code::bool(true))?, old.define_keys(is_update())?);
        let adds_none = format!("size({keys}) <= size({old_keys}) && {keys}.all(key, key in {old_keys})");
        passes.push(Code::all([is_update(), Code::primary(adds_none)]));
        known = Some(old_keys);
    }
    let (lead, fallback) = (wording::lead(rule), wording::fallback(rule));
    let messages =
        new.build(Query::Messages(known.as_ref()))?.binary(Operator::Add, &Code::string(&fallback));
    let message = Code::string(&lead).binary(Operator::Add, &messages.then(r#".split("\n")[0]"#));
    let passes = Code::any(passes);
    // The old object's variables use none of the new one's, and the server wants each before its first use.
    let variables = old.translator.variables.into_iter().chain(new.translator.variables).collect();
    let variables = used_variables(variables, vec![passes.clone(), message.clone()]);
    if variables.iter().map(|(_, code)| code).chain([&passes, &message]).any(Code::is_too_long) {
        return Err(NotExportable::TooLarge);
    }

    let mut policy = json!({
        // With `Fail` a broken policy refuses requests, whatever its action.
        "failurePolicy": if options.action == Action::Deny { "Fail" } else { "Ignore" },
        "matchConstraints": {"resourceRules": resources.rules(reads_ephemeral_containers)},
    });
    if let conditions @ [_, ..] = resources.conditions().as_slice() {
        policy["matchConditions"] = conditions.into();
    }
    let variable = |(name, code): &(String, Code)| json!({"name": name, "expression": code.to_string()});
    policy["variables"] = variables.iter().map(variable).collect();
    policy["validations"] = json!([{"expression": passes.to_string(), "messageExpression": message.to_string(), "message": lead + &fallback}]);
    Ok(Some(Policy {
        objects: with_binding(&rule.id, policy, options),
        has_exact_messages: new.has_exact_messages,
        needed_minor: new.translator.needed_minor,
    }))
}

fn with_binding(rule: &str, policy: Json, options: &Options<'_>) -> [Json; 2] {
    let metadata = json!({"name": format!("pitfalls-{rule}"), "labels": {"app.kubernetes.io/managed-by": env!("CARGO_PKG_NAME")}});
    let mut binding = json!({"policyName": metadata["name"], "validationActions": [options.action]});
    if !options.excluded_namespaces.is_empty() {
        let outside = json!({"key": "kubernetes.io/metadata.name", "operator": "NotIn", "values": options.excluded_namespaces});
        binding["matchResources"] = json!({"namespaceSelector": {"matchExpressions": [outside]}});
    }
    let object = |kind, spec| json!({"apiVersion": "admissionregistration.k8s.io/v1", "kind": kind, "metadata": metadata, "spec": spec});
    [object("ValidatingAdmissionPolicy", policy), object("ValidatingAdmissionPolicyBinding", binding)]
}

fn is_update() -> Code {
    Code::primary("request.operation").binary(Operator::Equal, &Code::string("UPDATE"))
}

/// The rule, applied to the object of a request or to the one that it replaces.
struct RequestObject<'a> {
    translator: Translator<'a>,
    rule: &'a Rule,
    min_severity: Severity,
    exceptions: Exceptions,
    has_exact_messages: bool,
}

impl<'a> RequestObject<'a> {
    fn of(
        object: &str,
        mut translator: Translator<'a>,
        rule: &'a Rule,
        resources: &Resources,
        options: &Options<'_>,
    ) -> Self {
        translator.any_field_may_be_null = !resources.are_shipped_workloads();
        // As `dyn`, one expression type-checks against every kind that the policy matches.
        let subject = translator.define("subject", Code::primary(object).as_dyn());
        let template = resources.has_pods().then(|| {
            translator.define("podSpec", resources.pod_spec(&subject));
            translator.define("template", resources.pod_template(&subject))
        });
        let exceptions = Exceptions::new(&mut translator, &rule.id, &subject, template.as_ref(), options);
        Self { translator, rule, min_severity: options.min_severity, exceptions, has_exact_messages: true }
    }

    fn build(&mut self, query: Query<'_>) -> Translated<Code> {
        QueryBuilder {
            translator: &mut self.translator,
            rule: self.rule,
            query,
            min_severity: self.min_severity,
            exempt: self.exceptions.containers.as_ref(),
            has_exact_messages: &mut self.has_exact_messages,
        }
        .build()
    }

    /// A variable for the list of what the findings object to, if the object `exists`.
    fn define_keys(&mut self, exists: Code) -> Translated<Code> {
        let keys = self.build(Query::Keys)?.then(r#".split("\n")"#).typed(Type::list(Type::String));
        Ok(self.translator.define("findings", exists.choose(keys, Code::list(&[]))))
    }

    /// An update that cannot add a finding, or that lets a deletion finish.
    fn needs_no_check(&self, old: &Self) -> Code {
        let is_unchanged =
            |name| self.translator.variable(name).binary(Operator::Equal, &old.translator.variable(name));
        let is_deleted =
            Code::primary(format!("has({}.metadata.deletionTimestamp)", self.translator.variable("subject")));
        if self.exceptions.containers.is_none() || self.rule.program.uses().variable(Variable::Object) {
            return is_deleted;
        }
        is_unchanged("podSpec")
    }

    fn reads_ephemeral_containers(&self, fires: &Code) -> bool {
        let variables = used_variables(self.translator.variables.clone(), vec![fires.clone()]);
        let of_the_rule =
            variables.iter().filter(|(name, _)| !["exempt", "exemptNames"].contains(&name.as_str()));
        of_the_rule.map(|(_, code)| code).chain([fires]).any(|code| code.mentions("ephemeralContainers"))
    }
}

/// Leaves out the variables of branches that were folded away.
fn used_variables(variables: Vec<(String, Code)>, mut users: Vec<Code>) -> Vec<(String, Code)> {
    let mut used = Vec::new();
    for (name, code) in variables.into_iter().rev() {
        if users.iter().any(|user| user.mentions(&format!("variables.{name}"))) {
            users.push(code.clone());
            used.insert(0, (name, code));
        }
    }
    used
}
