//! Follows the API's types through every expression of a rule, and notes each field and kind that it names.

use indexmap::IndexMap;
use rustc_hash::FxHashMap;
use serde_json::json;

use super::shape::{Alternative, Shape};
use crate::data_file::KeyPath;
use crate::model::{KindPattern, Type, WorkloadKinds};
use crate::rule::cel::{Constant, Definition, Expr, Loop, LoopKind, Operator, Template, Variable};
use crate::rule::format::Target;
use crate::rule::loaded::Rule;
use crate::rule::program::{Arm, Change, Condition, FixAction};

/// Terms with parameters are followed at each call, which can multiply. Past this many expressions, the rest is unknown.
const MAX_VISITS: usize = 200_000;

/// One place in a rule, or in a term that it calls, where a field is named.
pub struct FieldUse {
    pub name: String,
    /// The key of the rule's file that leads to it.
    pub path: KeyPath,
    /// It is read without `.?`, which fails if it is absent and nothing guards the read.
    pub is_plain_read: bool,
    /// Set if there are types to check it against, and none has it.
    pub unknown: Option<UnknownField>,
    is_found: bool,
}

#[derive(Default)]
pub struct UnknownField {
    pub known_fields: Vec<String>,
    /// The value may also be of a type that we do not know, such as a custom resource.
    pub may_be_custom: bool,
}

/// The fields and kinds that a rule names.
#[derive(Default)]
pub struct Names {
    pub fields: Vec<FieldUse>,
    pub kinds: Vec<(KindPattern, KeyPath)>,
}

pub fn names(rule: &Rule, workloads: &WorkloadKinds) -> Names {
    let program = &rule.program;
    let is_about_pods = matches!(program.target, Target::PodSpec | Target::Container);
    let all = [if is_about_pods { KindPattern::Workload } else { KindPattern::Any }];
    let kinds = if program.kinds.is_empty() { &all[..] } else { &program.kinds };
    let object = Shape::union(kinds.iter().map(|kind| objects(kind, workloads)));
    let listed = program.kinds.iter().enumerate();
    let kinds = listed.map(|(index, kind)| (kind.clone(), KeyPath::new("kinds").join(index))).collect();
    let (each, locals, terms, uses, path) = Default::default();
    let mut walker =
        Walker { rule, workloads, object, arm: None, path, each, locals, terms, visits: 0, uses, kinds };
    walker.under("owned", &program.owned);
    walker.condition(&program.condition);
    for (position, arm) in program.arms.iter().enumerate() {
        walker.arm = Some(position);
        walker.arm(arm);
    }
    Names { fields: walker.uses.into_values().collect(), kinds: walker.kinds.into_iter().collect() }
}

fn objects(pattern: &KindPattern, workloads: &WorkloadKinds) -> Shape {
    let matching = Type::kinds().filter(|(api_version, kind, _)| {
        let group = api_version.split_once('/').map_or("", |(group, _)| group);
        pattern.matches_kind(group, kind, workloads.get(group, kind).is_some())
    });
    let known: Vec<Shape> = matching.map(|(.., record)| Shape::api(record)).collect();
    let may_be_custom = known.is_empty() || matches!(pattern, KindPattern::Workload | KindPattern::Any);
    Shape::union(known.into_iter().chain(may_be_custom.then(|| Alternative::CustomObject.into())))
}

struct Walker<'r> {
    rule: &'r Rule,
    workloads: &'r WorkloadKinds,
    object: Shape,
    arm: Option<usize>,
    /// Of the expression that is being walked.
    path: KeyPath,
    each: Vec<Shape>,
    locals: Vec<Shape>,
    /// The shapes of the terms without parameters, by slot.
    terms: FxHashMap<usize, Shape>,
    visits: usize,
    /// By expression, since a term with parameters is walked once for each call.
    uses: IndexMap<*const Expr, FieldUse>,
    /// Each with the first key that names it.
    kinds: IndexMap<KindPattern, KeyPath>,
}

impl<'r> Walker<'r> {
    fn condition(&mut self, condition: &'r Condition) {
        for variable in &condition.each {
            self.path = self.written_at(&["each", &variable.name]).unwrap_or_default();
            let item = self.infer(&variable.range).items();
            self.each.truncate(variable.depth);
            self.each.push(item);
        }
        self.under("when", condition.when.iter().map(|when| &when.expr));
    }

    fn arm(&mut self, arm: &'r Arm) {
        self.condition(&arm.condition);
        self.under("severity", arm.severities.iter().map(|(_, when)| when));
        self.under("preflight", arm.preflight.iter().filter_map(|(_, when)| when.as_ref()));
        self.under("objectsTo", &arm.objects_to);
        self.under("message", arm.message.expressions());
        self.under("help", arm.help.expressions());
        self.under("label", arm.label.iter().flat_map(Template::expressions));
        self.under("at", &arm.at);
        for label in &arm.labels {
            self.under("labels", label.at.iter().chain(&label.when).chain(label.text.expressions()));
        }
        for fix in &arm.fixes {
            self.under("fix", fix.when.iter().chain(fix.risk.iter().flat_map(Template::expressions)));
            match &fix.action {
                FixAction::Edit(
                    path,
                    Change::Set(value) | Change::Replace(value) | Change::Append(value),
                ) => {
                    self.under("fix", [path, value]);
                }
                FixAction::Edit(path, Change::ReplaceText(text) | Change::Prepend(text)) => {
                    self.under("fix", text.expressions().chain([path]));
                }
                FixAction::Edit(path, Change::Remove | Change::Quote) => self.under("fix", [path]),
                FixAction::Refuse(reason) => self.under("fix", reason.expressions()),
            }
        }
    }

    fn under(&mut self, key: &str, exprs: impl IntoIterator<Item = &'r Expr>) {
        self.path = self.written_at(&[key]).unwrap_or_default();
        exprs.into_iter().for_each(|expr| drop(self.infer(expr)));
    }

    /// These keys in the current arm if it has them, or else in the rule.
    fn written_at(&self, keys: &[&str]) -> Option<KeyPath> {
        let bases = self
            .arm
            .map(|position| KeyPath::new("arms").join(position))
            .into_iter()
            .chain([KeyPath::default()]);
        let mut paths = bases.map(|base| keys.iter().fold(base, |path, key| path.join(*key)));
        paths.find(|path| self.rule.file.as_ref().is_some_and(|file| file.has(path)))
    }

    fn infer(&mut self, expr: &'r Expr) -> Shape {
        self.visits += 1;
        if self.visits > MAX_VISITS {
            return Shape::unknown();
        }
        if let Expr::Loop(looped) = expr {
            return self.infer_loop(looped);
        }
        let operands: Vec<Shape> = expr.operands().into_iter().map(|operand| self.infer(operand)).collect();
        let pod_spec = Shape::api(Type::pod_spec());
        match expr {
            Expr::Constant(Constant::Collection(json)) if **json != json!([]) && **json != json!({}) => {
                Shape::unknown()
            }
            Expr::Constant(_) => Shape::default(),
            Expr::Variable(Variable::Object | Variable::OldObject) => self.object.clone(),
            Expr::Variable(Variable::PodSpec) => pod_spec,
            Expr::Variable(Variable::Container) => pod_spec.field("containers").0.items(),
            Expr::Each(depth) => self.each[*depth].clone(),
            Expr::Local(position) => self.locals[*position].clone(),
            Expr::Term(definition) | Expr::Apply(definition, _) => {
                self.infer_definition(definition, operands)
            }
            Expr::Select { field, optional, .. } => self.field(expr, &operands[0], field, !optional),
            Expr::Has(_, field) => self.field(expr, &operands[0], field, false),
            Expr::Index { index, optional, .. } => match index.as_constant_str() {
                Some(key) => self.field(expr, &operands[0], key, !optional),
                None => operands[0].values(),
            },
            Expr::List(_) => Shape::list_of(Shape::union(operands)),
            Expr::Map(entries) => {
                let fields = entries
                    .iter()
                    .zip(operands.chunks(2))
                    .map(|((key, _), pair)| Some((key.as_constant_str()?.to_owned(), pair[1].clone())));
                fields.collect::<Option<_>>().map_or(Alternative::Unknown, Alternative::Record).into()
            }
            Expr::If(_) => Shape::union(operands.into_iter().skip(1)),
            Expr::Otherwise { .. } | Expr::Before(_) | Expr::Binary(Operator::Add, _) => {
                Shape::union(operands)
            }
            Expr::Lookup(lookup, _) => {
                self.kinds.entry(lookup.kind.clone()).or_insert_with(|| self.path.clone());
                Shape::list_of(objects(&lookup.kind, self.workloads))
            }
            Expr::Call(function, _) => match function.name {
                "value" | "optional.of" | "distinct" | "sort" | "slice" => operands[0].clone(),
                "flatten" => Shape::list_of(Shape::union([operands[0].items().items(), operands[0].items()])),
                "podSpecs" => Shape::list_of(pod_spec),
                _ => Shape::unknown(),
            },
            _ => Shape::unknown(),
        }
    }

    fn infer_loop(&mut self, looped: &'r Loop) -> Shape {
        let (outer, range) = (self.locals.len(), self.infer(&looped.range));
        match looped.has_two_variables {
            true => self.locals.extend([Shape::default(), range.values()]),
            false => self.locals.push(range.items()),
        }
        looped.filter.iter().for_each(|filter| drop(self.infer(filter)));
        let body = self.infer(&looped.body);
        self.locals.truncate(outer);
        if looped.kind == LoopKind::Collect { Shape::list_of(body) } else { Shape::default() }
    }

    fn infer_definition(&mut self, definition: &'r Definition, arguments: Vec<Shape>) -> Shape {
        if let Some(shape) = self.terms.get(&definition.slot) {
            return shape.clone();
        }
        let own_path = self.written_at(&["let", &definition.signature]).unwrap_or_else(|| self.path.clone());
        let outer =
            (std::mem::replace(&mut self.path, own_path), std::mem::replace(&mut self.locals, arguments));
        let shape = self.infer(&definition.body.expr);
        (self.path, self.locals) = outer;
        self.terms.extend((definition.parameters == 0).then(|| (definition.slot, shape.clone())));
        shape
    }

    fn field(&mut self, expr: &'r Expr, holder: &Shape, name: &str, is_plain_read: bool) -> Shape {
        let (shape, is_found) = holder.field(name);
        let used = self.uses.entry(expr).or_insert_with(|| FieldUse {
            name: name.to_owned(),
            path: self.path.clone(),
            is_plain_read,
            unknown: None,
            is_found: false,
        });
        // A term may serve several types. Its field is unknown only if no call gives it a type that has the field.
        used.is_found |= is_found;
        if used.is_found {
            used.unknown = None;
        } else if holder.is_checkable() || used.unknown.is_some() {
            let unknown = used.unknown.get_or_insert_default();
            unknown.known_fields.extend(holder.field_names());
            unknown.may_be_custom |= holder.is_open();
        }
        shape
    }
}
