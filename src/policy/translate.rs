//! A rule's expressions as Kubernetes' CEL. What does not depend on the object is worked out now and written as a literal.

use std::sync::{Arc, LazyLock};

use regex::Regex;

use super::calls::{self, comma_separated};
use super::code::Code;
use super::error::{NotExportable, Translated};
use super::types::Type;
use crate::model::{IndexBy, KindPattern, Version};
use crate::rule::cel::{
    Definition, Evaluator, Expr, Function, Level, Lookup, LookupKind, Loop, LoopKind, Operator, Value,
    Variable,
};

const MAX_STEPS: usize = 200_000;
/// The fields of the built-in workloads that the server hands over as `null` when they are unset.
const NULL_IN_WORKLOADS: [&str; 6] =
    ["sources", "apiGroup", "service", "onPodConditions", "onExitCodes", "creationTimestamp"];

/// An expression after partial evaluation.
#[derive(Clone)]
enum Partial<'a> {
    Known(Value<'a>),
    Code(Code),
}

/// A loop that is being written.
struct OpenLoop {
    /// What does not change while it runs.
    outside: Level,
    /// Terms that are computed once, before it starts: each one's slot, name and value.
    bindings: Vec<(usize, Code, Code)>,
}

pub struct Translator<'a> {
    /// Has no objects, so that evidence about the cluster is empty, as in a scan of one object alone.
    evaluator: Evaluator<'a>,
    server: Option<Version>,
    /// The minor release that the newest function so far needs, if not every server has it.
    pub needed_minor: Option<u32>,
    /// Added to each variable's name, so that those for `oldObject` differ from those for `object`.
    suffix: &'static str,
    pub is_init: bool,
    /// As in a custom resource, or in the `rules` of an empty role.
    pub any_field_may_be_null: bool,
    pub each: Vec<Code>,
    locals: Vec<Partial<'a>>,
    /// The policy's variables, each before its first use.
    pub variables: Vec<(String, Code)>,
    /// The terms among them, by slot, and whether each can fail.
    hoisted: Vec<(usize, Code, bool)>,
    open_loops: Vec<OpenLoop>,
    /// The narrowest variable that is bound here.
    level: Level,
    counts: Counts,
}

/// How much has been written so far.
#[derive(Clone, Copy, Default)]
struct Counts {
    steps: usize,
    names: usize,
    loops: usize,
    /// Operations that can fail, such as the read of a field that may be absent.
    fallible: usize,
}

impl<'a> Translator<'a> {
    pub fn new(evaluator: Evaluator<'a>, server: Option<Version>, suffix: &'static str) -> Self {
        let (each, locals, variables, hoisted, open_loops, counts) = Default::default();
        let (needed_minor, is_init, level) = (None, false, Level::POD_SPEC);
        Self {
            evaluator,
            server,
            needed_minor,
            suffix,
            is_init,
            any_field_may_be_null: false,
            each,
            locals,
            variables,
            hoisted,
            open_loops,
            level,
            counts,
        }
    }

    pub fn variable(&self, name: &str) -> Code {
        Code::primary(format!("variables.{name}{}", self.suffix))
    }

    pub fn define(&mut self, name: &str, code: Code) -> Code {
        let is_taken =
            |name: &String| self.variables.iter().any(|(own, _)| *own == format!("{name}{}", self.suffix));
        let mut names = std::iter::once(name.to_owned()).chain((2..).map(|number| format!("{name}{number}")));
        let name = names.find(|name| !is_taken(name)).unwrap_or_default();
        let variable = self.variable(&name).typed(code.ty().clone());
        self.variables.push((format!("{name}{}", self.suffix), code));
        variable
    }

    pub fn fresh_name(&mut self) -> Code {
        self.counts.names += 1;
        Code::primary(format!("x{}", self.counts.names))
    }

    /// What is translated from here to [`Self::close_loop`] is the body of a loop, which binds `level` if it is given.
    pub fn open_loop(&mut self, level: Option<Level>) {
        self.counts.loops += 1;
        self.open_loops.push(OpenLoop { outside: self.level, bindings: Vec::new() });
        self.level = level.unwrap_or(self.level);
    }

    pub fn close_loop(&mut self, whole_loop: Translated<Code>) -> Translated<Code> {
        let Some(OpenLoop { outside, bindings }) = self.open_loops.pop() else { return whole_loop };
        self.level = outside;
        Ok(bindings.iter().rev().fold(whole_loop?, |code, (_, name, value)| {
            if code.mentions(&name.to_string()) { code.with_binding(name, value) } else { code }
        }))
    }

    pub fn code(&mut self, expr: &'a Expr) -> Translated<Code> {
        match self.evaluate_partially(expr)? {
            Partial::Code(code) => Ok(code),
            Partial::Known(Value::Absent) => {
                Ok(Code::primary("optional.none()").typed(Type::optional(Type::Dyn)))
            }
            Partial::Known(Value::Type(name)) => Ok(Code::primary(name).typed(Type::Other("type"))),
            Partial::Known(Value::Duration(seconds)) => {
                Ok(Code::primary(format!("duration('{seconds}s')")).typed(Type::Duration))
            }
            Partial::Known(Value::Quantity(quantity)) => {
                Ok(Code::primary(format!("quantity('{quantity}')")).typed(Type::Quantity))
            }
            Partial::Known(value) if value.check_size().is_err() => Err(NotExportable::TooLarge),
            Partial::Known(value) => {
                let literal = Code::literal(&value.to_json().map_err(|_| NotExportable::ComparesVersion)?);
                Ok(if expr.is_optional() { literal.as_optional() } else { literal })
            }
        }
    }

    /// As [`Self::code`], but an optional that holds `null` is absent, as it is in a scan.
    pub fn code_without_null(&mut self, expr: &'a Expr) -> Translated<Code> {
        let code = self.code(expr)?;
        let text = code.to_string();
        if *code.ty() != Type::optional(Type::Dyn)
            || !self.may_be_null(text.rsplit(".?").next().unwrap_or_default())
        {
            return Ok(code);
        }
        Ok(code
            .then(".optFlatMap(it, dyn(it) == null ? optional.none() : optional.of(dyn(it)))")
            .typed(code.ty().clone()))
    }

    fn may_be_null(&self, field: &str) -> bool {
        self.any_field_may_be_null || NULL_IN_WORKLOADS.contains(&field)
    }

    /// The text of a value that is known now.
    pub fn known_text(&mut self, expr: &'a Expr) -> Option<String> {
        if let Ok(Partial::Known(value)) = self.evaluate_partially(expr) {
            Some(value.to_string())
        } else {
            None
        }
    }

    fn evaluate_partially(&mut self, expr: &'a Expr) -> Translated<Partial<'a>> {
        self.counts.steps += 1;
        if self.counts.steps > MAX_STEPS {
            return Err(NotExportable::TooLarge);
        }
        if self.is_known_now(expr) {
            let known = |local: &Partial<'a>| {
                if let Partial::Known(value) = local { value.clone() } else { Value::Absent }
            };
            let value = self.evaluator.eval_with(expr, self.locals.iter().map(known));
            let value = value.map_err(|_| NotExportable::NoValue)?;
            if value.check_size().is_err() || !has_no_literal(&value) {
                return Ok(Partial::Known(value));
            }
        }
        let code = self.translate(expr)?;
        if code.is_too_long() { Err(NotExportable::TooLarge) } else { Ok(Partial::Code(code)) }
    }

    fn is_known_now(&self, expr: &Expr) -> bool {
        let is_own_part_known = match expr {
            Expr::Variable(variable) => matches!(
                variable,
                Variable::KubeVersion | Variable::UpgradeTo | Variable::Fragment | Variable::Live
            ),
            Expr::Each(_) | Expr::OwnerInInput(_) => false,
            Expr::Local(position) => !matches!(self.locals.get(*position), Some(Partial::Code(_))),
            Expr::Term(definition) | Expr::Apply(definition, _) => definition.body.level == Level::SCAN,
            Expr::Lookup(lookup, _) => matches!(lookup.how, LookupKind::Everywhere | LookupKind::Listable),
            _ => true,
        };
        is_own_part_known && expr.operands().into_iter().all(|operand| self.is_known_now(operand))
    }

    fn translate(&mut self, expr: &'a Expr) -> Translated<Code> {
        let can_fail = match expr {
            Expr::Select { optional, .. } | Expr::Index { optional, .. } => !optional,
            Expr::Binary(operator, _) => matches!(operator, Operator::Divide | Operator::Remainder),
            Expr::Call(function, _) => !calls::never_fails(function.name),
            _ => false,
        };
        self.counts.fallible += usize::from(can_fail);
        Ok(match expr {
            Expr::Variable(variable) => self.translate_variable(*variable)?,
            Expr::Each(depth) => self.each[*depth].clone(),
            Expr::Local(position) => match &self.locals[*position] {
                Partial::Code(code) => code.clone(),
                Partial::Known(_) => self.code(expr)?,
            },
            Expr::Term(definition) => self.term(definition)?,
            Expr::Apply(definition, arguments) => {
                let arguments = arguments
                    .iter()
                    .map(|argument| self.evaluate_partially(argument))
                    .collect::<Translated<_>>()?;
                self.inline(definition, arguments)?
            }
            Expr::Select { field, .. } | Expr::Has(_, field) if field == "status" => {
                return Err(NotExportable::ReadsStatus);
            }
            Expr::Select { operand, field, optional } => {
                self.holder(operand, field)?.select(field, *optional)
            }
            Expr::Index { operand, index, optional } => {
                let index = self.code(index)?;
                self.holder(operand, index.to_string().trim_matches('"'))?.index(&index, *optional)
            }
            Expr::Has(operand, field) if self.may_be_null(field) => {
                let value =
                    self.holder(operand, field)?.select(field, true).otherwise(&Code::primary("dyn(null)"));
                value.as_dyn().binary(Operator::NotEqual, &Code::primary("null"))
            }
            Expr::Has(operand, field) => {
                let field = self.holder(operand, field)?.then(format_args!(".{field}"));
                Code::primary(format!("has({field})")).typed(Type::Bool)
            }
            Expr::List(items) => {
                let codes =
                    items.iter().map(|(item, optional)| Ok((self.code_without_null(item)?, *optional)));
                Code::list(&codes.collect::<Translated<Vec<_>>>()?)
            }
            Expr::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((self.code(key)?, self.code(value)?)));
                Code::map(entries.collect::<Translated<_>>()?)
            }
            Expr::Not(operand) => self.code(operand)?.negated(),
            Expr::And(operands) => Code::all(self.logical_operands(operands, false)?),
            Expr::Or(operands) => Code::any(self.logical_operands(operands, true)?),
            Expr::If(parts) => match self.code(&parts[0])? {
                test if test.as_bool() == Some(true) => self.code(&parts[1])?,
                test if test.as_bool() == Some(false) => self.code(&parts[2])?,
                test => test.choose(self.code(&parts[1])?, self.code(&parts[2])?),
            },
            Expr::Otherwise { operands, .. } => {
                self.code_without_null(&operands[0])?.otherwise(&self.code(&operands[1])?)
            }
            Expr::Binary(operator, operands) => {
                self.code(&operands[0])?.binary(*operator, &self.code(&operands[1])?)
            }
            Expr::Loop(looped) => self.translate_loop(looped)?,
            Expr::Match(usage, operands, _) => {
                if let Some(pattern) = self.known_text(&operands[1]).filter(|pattern| !is_re2(pattern)) {
                    return Err(NotExportable::Pattern(pattern));
                }
                let call = format!(".{}({})", usage.name(), self.code(&operands[1])?);
                self.code(&operands[0])?.then(call).typed(match usage.name() {
                    "matches" => Type::Bool,
                    "find" => Type::String,
                    _ => Type::list(Type::String),
                })
            }
            Expr::Call(function, operands) => self.call(function, operands)?,
            Expr::Lookup(lookup, operands) if self.finds_own_namespace(lookup, operands) => {
                Code::primary("[dyn(namespaceObject)].filter(item, item != null)")
                    .typed(Type::list(Type::Dyn))
            }
            Expr::Lookup(..) | Expr::OwnerInInput(_) => return Err(NotExportable::NeedsOtherObjects),
            Expr::Before(_) | Expr::ChangeOf(_) | Expr::SyncPolicyOf(_) => {
                return Err(NotExportable::AboutAChange);
            }
            Expr::Table(..) => return Err(NotExportable::Table),
            Expr::Constant(_) | Expr::Type(_) => self.code(expr)?,
        })
    }

    /// The map or list from which `field` is read.
    fn holder(&mut self, operand: &'a Expr, field: &str) -> Translated<Code> {
        let holder = self.code(operand)?;
        match holder.ty().present() {
            Type::Image if field == "version" => Err(NotExportable::ComparesVersion),
            Type::Bool | Type::Int | Type::Double | Type::String if !holder.ty().is_optional() => {
                Ok(holder.as_dyn())
            }
            _ => Ok(holder),
        }
    }

    fn call(&mut self, function: &'static Function, operands: &'a [Expr]) -> Translated<Code> {
        if !function.is_portable {
            return Err(NotExportable::Function(function.name));
        }
        if let Some(minor) = calls::first_minor(function.name) {
            if self.server.is_some_and(|server| server.minor < minor) {
                return Err(NotExportable::NewerServer(function.name, minor));
            }
            self.needed_minor = self.needed_minor.max(Some(minor));
        }
        let codes =
            operands.iter().map(|operand| self.code_without_null(operand)).collect::<Translated<Vec<_>>>()?;
        calls::call(function, &codes)
    }

    /// `named('Namespace', namespaceOf(object))`, however the name is spelt. The server hands that one to a policy.
    fn finds_own_namespace(&mut self, lookup: &Lookup, operands: &'a [Expr]) -> bool {
        let is_namespace = matches!(&lookup.kind, KindPattern::BuiltIn(kind) if kind == "Namespace");
        let (true, IndexBy::Name, [name]) = (is_namespace, &lookup.index_by, operands) else { return false };
        let Ok(mut name) = self.code(name) else { return false };
        // A `let` may stand for it.
        while let Some((_, value)) =
            self.variables.iter().find(|(own, _)| name.to_string() == format!("variables.{own}"))
        {
            name = value.clone();
        }
        let name = name.to_string().replace('?', "");
        let rest = name.strip_prefix(&format!("{}.metadata.namespace", self.variable("subject")));
        rest.is_some_and(|rest| ["", r#".orValue("")"#, r#".orValue("default")"#].contains(&rest))
    }

    fn translate_variable(&self, variable: Variable) -> Translated<Code> {
        match variable {
            Variable::Object => Ok(self.variable("subject")),
            Variable::PodSpec => Ok(self.variable("podSpec")),
            Variable::Container => Ok(Code::primary("container")),
            Variable::IsInit => Ok(Code::bool(self.is_init)),
            Variable::Stored => Err(NotExportable::ReadsStored),
            Variable::RequestedApis => Err(NotExportable::AboutTheCluster),
            _ => Err(NotExportable::NeedsFile),
        }
    }

    /// The operands of `&&` or `||`. If a constant one decides the result, the others need not be translatable.
    fn logical_operands(&mut self, operands: &'a [Expr], decisive: bool) -> Translated<Vec<Code>> {
        let codes: Vec<Translated<Code>> = operands.iter().map(|operand| self.code(operand)).collect();
        match codes.iter().flatten().find(|code| code.as_bool() == Some(decisive)) {
            Some(decided) => Ok(vec![decided.clone()]),
            None => codes.into_iter().collect(),
        }
    }

    fn term(&mut self, definition: &'a Arc<Definition>) -> Translated<Code> {
        if definition.body.level <= Level::POD_SPEC { self.hoist(definition) } else { self.bind(definition) }
    }

    /// A term about the object or its pod spec becomes a variable, which the server computes once.
    fn hoist(&mut self, definition: &'a Definition) -> Translated<Code> {
        if let Some((_, variable, can_fail)) = self.hoisted.iter().find(|(slot, ..)| *slot == definition.slot)
        {
            self.counts.fallible += usize::from(*can_fail);
            return Ok(variable.clone());
        }
        let before = self.counts;
        let code = self.inline(definition, Vec::new())?;
        if code.ty().is_optional() || code.as_bool().is_some() || code.is_empty_list() {
            return Ok(code);
        }
        self.counts.loops = before.loops;
        let variable = self.define(definition.name(), code);
        self.hoisted.push((definition.slot, variable.clone(), self.counts.fallible > before.fallible));
        Ok(variable)
    }

    /// A narrower term cannot be a variable. Written out in each round of a loop, one with a loop of its own soon
    /// reaches the server's cost limit, so it is computed before the outermost loop that does not change it. That
    /// passes over the conditions which guard it, so it must be a term that cannot fail.
    fn bind(&mut self, definition: &'a Definition) -> Translated<Code> {
        let mut bindings = self.open_loops.iter().flat_map(|open| &open.bindings);
        if let Some((_, name, _)) = bindings.find(|(slot, ..)| *slot == definition.slot) {
            return Ok(name.clone());
        }
        let Some(position) = self.open_loops.iter().position(|open| open.outside >= definition.body.level)
        else {
            return self.inline(definition, Vec::new());
        };
        let (before, mut inner_loops) = (self.counts, self.open_loops.split_off(position));
        let mut code = self.inline(definition, Vec::new());
        if let Ok(value) = &code
            && self.counts.loops > before.loops
            && self.counts.fallible == before.fallible
            && value.as_bool().is_none()
            && !value.is_empty_list()
        {
            let name = self.fresh_name().typed(value.ty().clone());
            inner_loops[0].bindings.push((definition.slot, name.clone(), value.clone()));
            code = Ok(name);
        }
        self.open_loops.append(&mut inner_loops);
        code
    }

    /// The field as an optional, which is absent where reading it would fail.
    pub fn place(&mut self, expr: &'a Expr) -> Translated<Code> {
        Ok(match expr {
            Expr::Select { operand, field, .. } => self.place(operand)?.select(field, true),
            Expr::Index { operand, index, .. } => self.place(operand)?.index(&self.code(index)?, true),
            Expr::Term(definition)
                if matches!(
                    definition.body.expr,
                    Expr::Select { .. } | Expr::Index { .. } | Expr::Term(_)
                ) =>
            {
                self.place(&definition.body.expr)?
            }
            _ => self.code(expr)?,
        })
    }

    fn inline(&mut self, definition: &'a Definition, arguments: Vec<Partial<'a>>) -> Translated<Code> {
        let outer = std::mem::replace(&mut self.locals, arguments);
        let code = self.code(&definition.body.expr);
        self.locals = outer;
        code
    }

    fn translate_loop(&mut self, looped: &'a Loop) -> Translated<Code> {
        let range = self.code(&looped.range)?;
        if range.is_empty_list() {
            return Ok(if looped.kind == LoopKind::Collect {
                range
            } else {
                Code::bool(looped.kind == LoopKind::All)
            });
        }
        if looped.has_two_variables {
            return Err(NotExportable::TwoVariableLoop);
        }
        let variable = self.fresh_name().typed(range.ty().item());
        self.locals.push(Partial::Code(variable.clone()));
        self.open_loop(None);
        let parts: Translated<Vec<Code>> =
            looped.filter.iter().chain([&looped.body]).map(|part| self.code(part)).collect();
        self.locals.pop();
        let whole_loop = parts.map(|parts| {
            let collected = Type::list(parts.last().map_or(Type::Dyn, |body| body.ty().clone()));
            let (name, parts, ty) = match (looped.kind, parts.as_slice()) {
                (LoopKind::All, parts) => ("all", parts, Type::Bool),
                (LoopKind::Exists, parts) => ("exists", parts, Type::Bool),
                (LoopKind::ExistsOne, parts) => ("exists_one", parts, Type::Bool),
                (LoopKind::Collect, [_, kept]) if *kept == variable => ("filter", &parts[..1], collected),
                (LoopKind::Collect, parts) => ("map", parts, collected),
            };
            range.then(format_args!(".{name}({variable}, {})", comma_separated(parts))).typed(ty)
        });
        self.close_loop(whole_loop)
    }
}

/// Such a value is written as the expression that makes it.
fn has_no_literal(value: &Value<'_>) -> bool {
    let is_no_json =
        |item: &Value<'_>| matches!(item, Value::Quantity(_) | Value::Duration(_)) || has_no_literal(item);
    match value {
        Value::Extension(_) | Value::Bytes(_) => true,
        Value::List(items) => items.iter().any(is_no_json),
        Value::Map(entries) => entries.iter().any(|(key, value)| key.as_str().is_none() || is_no_json(value)),
        _ => false,
    }
}

/// False for what only our regex library reads: the flags `x`, `u` and `R`, `\u`, and more than 1000 repeats.
fn is_re2(pattern: &str) -> bool {
    static OURS_ONLY: LazyLock<Option<Regex>> = LazyLock::new(|| {
        Regex::new(r"\(\?[a-zA-Z-]*[xuR][a-zA-Z-]*[:)]|\\[uU]|[{,]([0-9]{5,}|[1-9][0-9]{3})[,}]").ok()
    });
    let pattern = pattern.replace(r"\\", "").replace(r"\(", "").replace(r"\{", "").replace("1000", "1");
    OURS_ONLY.as_ref().is_none_or(|ours_only| !ours_only.is_match(&pattern))
}
