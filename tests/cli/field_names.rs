//! CEL has no type checker here, and a misspelt `.?field` is silent for ever. This follows the API's types through
//! every expression of a rule. Custom resources and component configs have no known type, and are not checked.

use std::collections::BTreeSet;

use kubectl_pitfalls::model::{KindPattern, Type, WorkloadKinds};
use kubectl_pitfalls::rule::cel::{Expr, LoopKind, Operator, Piece, Template, Variable};
use kubectl_pitfalls::rule::program::{Change, Condition, FixAction};
use kubectl_pitfalls::rule::{Rule, RuleSet, Target};

use crate::support::Project;

#[derive(Clone)]
enum Shape {
    Api(&'static Type),
    List(Shapes),
    Record(Vec<(String, Shapes)>),
}

/// What a value may be. Empty where nothing is known.
type Shapes = Vec<Shape>;

struct Checker<'k> {
    workloads: &'k WorkloadKinds,
    object: Shapes,
    each: Vec<Shapes>,
    locals: Vec<Shapes>,
    checked: usize,
    unknown: BTreeSet<String>,
}

fn items(shapes: &Shapes) -> Shapes {
    let of = |shape: &Shape| match shape {
        Shape::Api(list) => list.item().map(Shape::Api).into_iter().collect(),
        Shape::List(items) => items.clone(),
        Shape::Record(_) => Vec::new(),
    };
    shapes.iter().flat_map(of).collect()
}

impl Checker<'_> {
    fn objects(&self, pattern: &KindPattern) -> Shapes {
        let matches = |version: &str, kind| {
            let group = version.split_once('/').map_or("", |(group, _)| group);
            pattern.matches_kind(group, kind, self.workloads.get(group, kind).is_some())
        };
        Type::kinds()
            .filter(|(version, kind, _)| matches(version, kind))
            .map(|(.., record)| Shape::Api(record))
            .collect()
    }

    fn field(&mut self, shapes: &Shapes, name: &str) -> Shapes {
        let of = |shape: &Shape| match shape {
            Shape::Api(record) => record.field(name).map(|field| vec![Shape::Api(field)]),
            Shape::Record(fields) => {
                fields.iter().find(|(own, _)| own == name).map(|(_, field)| field.clone())
            }
            Shape::List(_) => None,
        };
        let found: Vec<Shapes> = shapes.iter().filter_map(of).collect();
        self.checked += usize::from(!shapes.is_empty());
        self.unknown.extend((found.is_empty() && !shapes.is_empty()).then(|| name.to_owned()));
        found.concat()
    }

    fn infer(&mut self, expr: &Expr) -> Shapes {
        if let Expr::Loop(looped) = expr {
            let (outer, item) = (self.locals.len(), items(&self.infer(&looped.range)));
            self.locals.extend(looped.has_two_variables.then(Vec::new).into_iter().chain([item]));
            let results: Vec<Shapes> =
                looped.filter.iter().chain([&looped.body]).map(|part| self.infer(part)).collect();
            self.locals.truncate(outer);
            return results
                .into_iter()
                .last()
                .filter(|_| looped.kind == LoopKind::Collect)
                .map(Shape::List)
                .into_iter()
                .collect();
        }
        let parts: Vec<Shapes> = expr.operands().into_iter().map(|operand| self.infer(operand)).collect();
        let pod_spec = vec![Shape::Api(Type::pod_spec())];
        match expr {
            Expr::Variable(Variable::Object) => self.object.clone(),
            Expr::Variable(Variable::PodSpec) => pod_spec,
            Expr::Variable(Variable::Container) => items(&self.field(&pod_spec, "containers")),
            Expr::Each(depth) => self.each[*depth].clone(),
            Expr::Local(position) => self.locals[*position].clone(),
            Expr::Term(definition) | Expr::Apply(definition, _) => {
                let outer = std::mem::replace(&mut self.locals, parts);
                let result = self.infer(&definition.body.expr);
                self.locals = outer;
                result
            }
            Expr::Select { field, .. } | Expr::Has(_, field) => self.field(&parts[0], field),
            Expr::Index { index, .. } => match &**index {
                Expr::Constant(serde_json::Value::String(key)) => self.field(&parts[0], key),
                _ => [items(&parts[0]), any_field(&parts[0])].concat(),
            },
            Expr::List(_) => vec![Shape::List(parts.concat())],
            Expr::Map(entries) => {
                let key = |key: &Expr| {
                    if let Expr::Constant(key) = key {
                        key.as_str().unwrap().to_owned()
                    } else {
                        String::new()
                    }
                };
                vec![Shape::Record(
                    entries
                        .iter()
                        .zip(parts.chunks(2))
                        .map(|((name, _), pair)| (key(name), pair[1].clone()))
                        .collect(),
                )]
            }
            Expr::If(_) => parts[1..].concat(),
            Expr::Otherwise { .. } | Expr::Binary(Operator::Add, _) => parts.concat(),
            Expr::Lookup(lookup, _) => vec![Shape::List(self.objects(&lookup.kind))],
            Expr::Call(function, _) => match function.name {
                "value" | "dyn" | "optional.of" | "distinct" | "sort" | "slice" => parts[0].clone(),
                "flatten" => vec![Shape::List(items(&items(&parts[0])))],
                "podSpecs" => vec![Shape::List(pod_spec)],
                _ => Vec::new(),
            },
            _ => Vec::new(),
        }
    }

    fn condition(&mut self, condition: &Condition) {
        for kubectl_pitfalls::rule::program::Each { depth, range, .. } in &condition.each {
            self.each.truncate(*depth);
            let item = items(&self.infer(range));
            self.each.push(item);
        }
        self.all(condition.when.iter().map(|when| &when.expr));
    }

    fn all<'e>(&mut self, exprs: impl IntoIterator<Item = &'e Expr>) {
        exprs.into_iter().for_each(|expr| drop(self.infer(expr)));
    }

    fn templates<'t>(&mut self, templates: impl IntoIterator<Item = &'t Template>) {
        let pieces = templates.into_iter().flat_map(|template| &template.0);
        self.all(pieces.filter_map(|piece| if let Piece::Value(expr) = piece { Some(expr) } else { None }));
    }
}

/// What a computed key may give.
fn any_field(shapes: &Shapes) -> Shapes {
    let api =
        shapes.iter().filter_map(|shape| if let Shape::Api(record) = shape { Some(*record) } else { None });
    api.flat_map(Type::values).map(Shape::Api).collect()
}

/// How many field names were checked, and those that the API does not have.
fn check(rule: &Rule, workloads: &WorkloadKinds) -> (usize, BTreeSet<String>) {
    let program = &rule.program;
    let mut checker = Checker {
        workloads,
        object: vec![],
        each: vec![],
        locals: vec![],
        checked: 0,
        unknown: BTreeSet::new(),
    };
    let all = [if matches!(program.target, Target::PodSpec | Target::Container) {
        KindPattern::Workload
    } else {
        KindPattern::Any
    }];
    let kinds = if program.kinds.is_empty() { &all[..] } else { &program.kinds };
    checker.object = kinds.iter().flat_map(|kind| checker.objects(kind)).collect();
    checker.all(&program.owned);
    checker.condition(&program.condition);
    for arm in &program.arms {
        checker.condition(&arm.condition);
        checker.all(arm.at.iter().chain(arm.severities.iter().map(|(_, when)| when)));
        checker.all(arm.labels.iter().flat_map(|label| label.at.iter().chain(&label.when)));
        checker.templates(
            [&arm.message, &arm.help]
                .into_iter()
                .chain(&arm.label)
                .chain(arm.labels.iter().map(|label| &label.text)),
        );
        for fix in &arm.fixes {
            checker.all(&fix.when);
            match &fix.action {
                FixAction::Edit(
                    path,
                    Change::Set(value) | Change::Replace(value) | Change::Append(value),
                ) => checker.all([path, value]),
                FixAction::Edit(path, _) => checker.all([path]),
                FixAction::Refuse(reason) => checker.templates([reason]),
            }
        }
    }
    (checker.checked, checker.unknown)
}

#[test]
fn every_field_that_a_rule_names_is_in_the_api() {
    let (rules, workloads) = (RuleSet::load(&[]).unwrap(), WorkloadKinds::default());
    let results: Vec<_> = rules.rules().iter().map(|rule| (&rule.id, check(rule, &workloads))).collect();
    let unknown =
        results.iter().flat_map(|(id, (_, unknown))| unknown.iter().map(move |name| format!("{id}: {name}")));
    // A custom resource or a component's config has these; `projected` is asked of a projection by a term for volumes.
    let expected = [
        "eks-amazon-linux-2: amiFamily",
        "eks-amazon-linux-2: amiSelectorTerms",
        "eks-auto-instance-size: nodeClassRef",
        "eks-auto-instance-size: requirements",
        "file-mode-decimal: projected",
        "kube-proxy-ipvs-deprecated: mode",
    ];
    assert_eq!(unknown.collect::<Vec<_>>(), expected);
    assert!(results.iter().map(|(_, (checked, _))| checked).sum::<usize>() > 2000);
}

#[test]
fn a_misspelt_field_is_found_through_terms_loops_and_lookups() {
    let rule = "{id: own, summary: s, severity: info, target: container, at: container, message: m, help: h,
        each: {kind: probeKinds}, let: {probe: \"container[kind + 'Probe']\"},
        when: \"has(probe.periodSecond) || containers.exists(c, has(c.imag)) || named('Service', 'a').exists(s, has(s.spec.replicas))\"}";
    let project = Project::new(&[("own/own.yaml", rule)]);
    let rules = RuleSet::load(&[project.path("own")]).unwrap();
    let (_, unknown) = check(rules.get("own").unwrap(), &WorkloadKinds::default());
    assert_eq!(Vec::from_iter(unknown), ["imag", "periodSecond", "replicas"]);
}
