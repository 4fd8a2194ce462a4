//! Evaluates expressions. Each thread has its own evaluator, so that nothing on the hot path is shared.

use std::rc::Rc;
use std::sync::Arc;

use super::expr::{Definition, Expr, Level, Loop, LoopKind, Variable};
use super::functions::{Function, object_of};
use super::lookup::Lookups;
use super::operators::{self, Operator, all, any};
use super::steps::{self, Steps};
use super::string_index::StringIndexes;
use super::value::{EvalError, EvalResult, Value};
use super::variables::{Environment, Subject};
use crate::document::{Kind, NodeId};
use crate::model::Object;

const LEVELS: usize = Level::each(Level::MAX_EACH).0;

pub struct Evaluator<'a> {
    environment: Environment<'a>,
    subject: Subject<'a>,
    lookups: Lookups<'a>,
    each: [Value<'a>; Level::MAX_EACH],
    locals: Vec<Value<'a>>,
    /// Where the locals of the definition being evaluated start.
    base: usize,
    arguments: Vec<Value<'a>>,
    /// A cached value is valid while the generation of its level is unchanged.
    generations: [u64; LEVELS],
    cache: Vec<(u64, EvalResult<Value<'a>>)>,
    steps: Steps,
    string_indexes: StringIndexes<'a>,
}

impl<'a> Evaluator<'a> {
    pub fn new(environment: Environment<'a>) -> Self {
        Self {
            environment,
            subject: Subject::default(),
            lookups: Lookups::new(environment),
            each: std::array::from_fn(|_| Value::Absent),
            locals: Vec::new(),
            base: 0,
            arguments: Vec::new(),
            generations: [1; LEVELS],
            cache: Vec::new(),
            steps: Steps::new(steps::PER_TARGET),
            string_indexes: StringIndexes::default(),
        }
    }

    /// The object being judged.
    pub fn object(&self) -> Option<&'a Object> {
        self.subject.object.map(|object| &**object)
    }

    /// `changed` is the widest part of the subject that differs from the last one.
    pub fn look_at(&mut self, subject: Subject<'a>, changed: Level) {
        self.subject = subject;
        self.invalidate(changed);
    }

    pub fn bind_each(&mut self, depth: usize, value: Value<'a>) -> EvalResult<()> {
        self.each[depth] = value;
        self.invalidate(Level::each(depth));
        self.steps.spend(1)
    }

    pub fn start_rule(&mut self) {
        self.steps = Steps::new(steps::PER_TARGET);
        self.string_indexes.clear();
    }

    /// Forgets all but the subject, since a panic may have left anything half done.
    pub fn reset(&mut self) {
        let subject = self.subject;
        *self = Self::new(self.environment);
        self.look_at(subject, Level::NAMESPACE);
    }

    #[inline]
    fn local(&self, position: usize) -> &Value<'a> {
        &self.locals[self.base + position]
    }

    fn invalidate(&mut self, from: Level) {
        let generation = self.generations[LEVELS - 1] + 1;
        self.generations[from.0..].fill(generation);
    }

    pub fn test(&mut self, expr: &'a Expr) -> EvalResult<bool> {
        match expr {
            Expr::Not(operand) => self.test(operand).map(|value| !value),
            Expr::And(operands) => all(operands.iter().map(|operand| self.test(operand))),
            Expr::Or(operands) => any(operands.iter().map(|operand| self.test(operand))),
            Expr::Has(operand, field) => match self.field_of(operand, field, true) {
                Some((_, node)) => Ok(node.is_some()),
                None => Ok(self.eval(operand)?.entry(field, true)?.is_some()),
            },
            Expr::Binary(operator, operands) => self.binary(*operator, operands)?.bool(),
            _ => self.eval(expr)?.bool(),
        }
    }

    /// Inlined, so that the leaves of an expression cost no call.
    #[inline(always)]
    pub fn eval(&mut self, expr: &'a Expr) -> EvalResult<Value<'a>> {
        match expr {
            Expr::Constant(value) => Ok(Value::constant(value)),
            _ => self.read(expr),
        }
    }

    fn read(&mut self, expr: &'a Expr) -> EvalResult<Value<'a>> {
        match expr {
            Expr::Variable(variable) => Ok(self.subject.variable(*variable, &self.environment)),
            Expr::Each(depth) => Ok(self.each[*depth].clone()),
            Expr::Local(position) => Ok(self.local(*position).clone()),
            Expr::Term(definition) => self.term(definition),
            Expr::Select { operand, field, optional } => {
                if let Some((object, node)) = self.field_of(operand, field, *optional) {
                    return Ok(node.map_or(Value::Absent, |node| Value::Field(object, node)));
                }
                let operand = self.eval(operand)?;
                found(operand.entry(field, *optional)?, *optional, &operand, field)
            }
            Expr::Otherwise { operands, .. } => match self.field_path(&operands[0]) {
                Some((object, Some(node))) => Ok(Value::Field(object, node)),
                Some((_, None)) => self.eval(&operands[1]),
                None => match self.eval(&operands[0])? {
                    Value::Absent => self.eval(&operands[1]),
                    value => Ok(value),
                },
            },
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Has(..) => self.test(expr).map(Value::Bool),
            Expr::If(parts) => {
                let branch = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.eval(branch)
            }
            _ => self.compute(expr),
        }
    }

    /// The fast path for `variable.a.?b`, which is most of what rules read. Gives the field, or no node if it is absent.
    /// None leaves the expression to the general path, which also builds the error messages.
    #[inline]
    fn field_path(&self, expr: &Expr) -> Option<(&'a Arc<Object>, Option<NodeId>)> {
        let start = match expr {
            Expr::Select { operand, field, optional } => return self.field_of(operand, field, *optional),
            Expr::Variable(Variable::Container) => {
                return Some((self.subject.object?, Some(self.subject.container?)));
            }
            Expr::Variable(Variable::PodSpec) => {
                return Some((self.subject.object?, Some(self.subject.pod_spec?)));
            }
            Expr::Variable(Variable::Object) => {
                return self.subject.object.map(|object| (object, Some(object.root)));
            }
            Expr::Local(position) => self.local(*position),
            Expr::Each(depth) => &self.each[*depth],
            _ => return None,
        };
        if let Value::Field(object, node) = start { Some((object, Some(*node))) } else { None }
    }

    fn field_of(
        &self,
        operand: &Expr,
        field: &str,
        optional: bool,
    ) -> Option<(&'a Arc<Object>, Option<NodeId>)> {
        let (object, holder) = self.field_path(operand)?;
        let Some(holder) = holder.map(|id| object.tree.node(id)) else { return Some((object, None)) };
        match holder.get(field) {
            Some(child) => Some((object, Some(child.id()))),
            None => (optional && holder.kind() == Kind::Map && holder.id() != object.root)
                .then_some((object, None)),
        }
    }

    /// Kept apart from `read`, so that the stack frame for the commonest nodes stays small.
    #[inline(never)]
    fn compute(&mut self, expr: &'a Expr) -> EvalResult<Value<'a>> {
        let value = match expr {
            Expr::Type(name) => Value::Type(name),
            Expr::Apply(definition, arguments) => {
                return self.with_locals(arguments, |this| this.eval(&definition.body.expr));
            }
            Expr::Loop(looped) => return self.run_loop(looped),
            Expr::Index { operand, index, optional } => {
                let (operand, index) = (self.eval(operand)?, self.eval(index)?);
                let item = match index.as_str() {
                    Some(key) => operand.entry(key, *optional)?,
                    None if matches!(operand, Value::Absent) => None,
                    None => nth(&operand, index.int()?)?,
                };
                return found(item, *optional, &operand, &index);
            }
            Expr::Binary(operator, operands) => self.binary(*operator, operands)?,
            Expr::List(items) => {
                let mut values = Vec::with_capacity(items.len());
                for (item, optional) in items {
                    values.extend(
                        Some(self.eval(item)?).filter(|value| !(*optional && matches!(value, Value::Absent))),
                    );
                }
                Value::list(values)
            }
            Expr::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((self.eval(key)?, self.eval(value)?)));
                Value::Map(Rc::new(entries.collect::<EvalResult<_>>()?))
            }
            Expr::Match(usage, operands, pattern) => {
                let (text, source) = (self.eval(&operands[0])?, self.eval(&operands[1])?);
                pattern.run(*usage, &text, source.str()?, &self.steps)?
            }
            Expr::Call(function, operands) => {
                let start = self.push_arguments(operands)?;
                let result = self.call(function, start);
                self.arguments.truncate(start);
                result?
            }
            Expr::Lookup(lookup, operands) => {
                let operands =
                    operands.iter().map(|operand| self.eval(operand)).collect::<EvalResult<Vec<_>>>()?;
                return self.lookups.find(lookup, &operands, self.subject.object);
            }
            Expr::Table(table, None) => table.rows(),
            Expr::Table(table, Some((column, value))) => table.rows_with(column, self.eval(value)?.str()?),
            Expr::OwnerInInput(object) => {
                Value::Bool(self.environment.owners.is_owned(object_of(&self.eval(object)?)?))
            }
            _ => return self.eval(expr),
        };
        // What is built counts against the limit, so the limit bounds memory too.
        match &value {
            Value::List(items) if Rc::strong_count(items) == 1 => self.steps.spend(items.len())?,
            Value::Text(text) => self.steps.spend(text.len() / 32)?,
            _ => {}
        }
        Ok(value)
    }

    #[inline]
    fn binary(&mut self, operator: Operator, [left, right]: &'a [Expr; 2]) -> EvalResult<Value<'a>> {
        let (left, right) = (self.eval(left)?, self.eval(right)?);
        if operator == Operator::In
            && let Some(positions) = self.string_indexes.find(&right, &left, &self.steps)?
        {
            return Ok(Value::Bool(positions.first >= 0));
        }
        operators::apply(operator, &left, &right, &self.steps)
    }

    /// The operands are the arguments from `start` on.
    #[inline]
    fn call(&mut self, function: &Function, start: usize) -> EvalResult<Value<'a>> {
        let operands = &self.arguments[start..];
        if let [list @ Value::List(_), wanted] = operands
            && matches!(function.name, "indexOf" | "lastIndexOf")
            && let Some(positions) = self.string_indexes.find(list, wanted, &self.steps)?
        {
            return Ok(Value::Int(if function.name == "indexOf" { positions.first } else { positions.last }));
        }
        function.run(operands, &self.steps)
    }

    /// Evaluates a part of a loop's or a function's body, given the locals around it.
    pub fn eval_with(
        &mut self,
        expr: &'a Expr,
        locals: impl Iterator<Item = Value<'a>>,
    ) -> EvalResult<Value<'a>> {
        self.with_locals(&[], |this| {
            this.locals.extend(locals);
            this.eval(expr)
        })
    }

    fn push_arguments(&mut self, operands: &'a [Expr]) -> EvalResult<usize> {
        let start = self.arguments.len();
        for operand in operands {
            let value = self.eval(operand).inspect_err(|_| self.arguments.truncate(start))?;
            self.arguments.push(value);
        }
        Ok(start)
    }

    /// Runs `body` with the arguments as its only locals.
    pub(super) fn with_locals<T>(
        &mut self,
        arguments: &'a [Expr],
        body: impl FnOnce(&mut Self) -> EvalResult<T>,
    ) -> EvalResult<T> {
        self.steps.spend(1)?;
        let start = self.push_arguments(arguments)?;
        let outer = std::mem::replace(&mut self.base, self.locals.len());
        self.locals.extend(self.arguments.drain(start..));
        let result = body(self);
        self.locals.truncate(self.base);
        self.base = outer;
        result
    }

    fn term(&mut self, definition: &'a Definition) -> EvalResult<Value<'a>> {
        let level = definition.body.level;
        // A namespace's value is cached in `lookups`. Caching it here too spares each object a second hash lookup.
        let generation = self.generations[if level == Level::NAMESPACE { Level::OBJECT.0 } else { level.0 }];
        if let Some((cached_in, value)) = self.cache.get(definition.slot)
            && *cached_in == generation
        {
            return value.clone();
        }
        let value = match level {
            Level::SCAN => self.shared_term(definition),
            Level::NAMESPACE => self.namespace_term(definition),
            _ => self.with_locals(&[], |this| this.eval(&definition.body.expr)),
        };
        // Not cached if this rule ran out of steps, since the next rule starts with its own.
        if !self.steps.is_exhausted() {
            if self.cache.len() <= definition.slot {
                self.cache.resize(definition.slot + 1, (0, Err(EvalError::Unknown)));
            }
            self.cache[definition.slot] = (generation, value.clone());
        }
        value
    }

    fn namespace_term(&mut self, definition: &'a Definition) -> EvalResult<Value<'a>> {
        let Some(object) = self.subject.object else { return self.shared_term(definition) };
        let key = self.lookups.namespace_key(definition.slot, &definition.body.uses.lookups, object, None);
        if let Some(value) = self.lookups.by_namespace.get(&key) {
            return value.clone();
        }
        let value = self.shared_term(definition);
        self.lookups.by_namespace.insert(key, value.clone());
        value
    }

    fn shared_term(&mut self, definition: &'a Definition) -> EvalResult<Value<'a>> {
        let own_steps = std::mem::replace(&mut self.steps, Steps::new(steps::PER_SHARED_TERM));
        let value = self.with_locals(&[], |this| this.eval(&definition.body.expr));
        self.steps = own_steps;
        value
    }

    fn run_loop(&mut self, looped: &'a Loop) -> EvalResult<Value<'a>> {
        let range = self.eval(&looped.range)?;
        // Most lists that rules ask for are not there.
        if matches!(range, Value::Json(serde_json::Value::Array(items)) if items.is_empty()) {
            return Ok(if looped.kind == LoopKind::Collect {
                range
            } else {
                Value::Bool(looped.kind == LoopKind::All)
            });
        }
        if !looped.has_two_variables {
            return self.fold(looped, range.items_or_keys()?.map(|item| (None, item)));
        }
        match range.as_list() {
            Some(items) => self.fold(looped, (0..).map(|index| Some(Value::Int(index))).zip(items)),
            None => self.fold(looped, range.entries()?.into_iter().map(|(key, value)| (Some(key), value))),
        }
    }

    fn fold(
        &mut self,
        looped: &'a Loop,
        rounds: impl Iterator<Item = (Option<Value<'a>>, Value<'a>)>,
    ) -> EvalResult<Value<'a>> {
        let outer = self.locals.len();
        let results = rounds.map(|(first, item)| {
            self.steps.spend(1)?;
            self.locals.truncate(outer);
            self.locals.extend(first);
            self.locals.push(item);
            match &looped.filter {
                Some(filter) if !self.test(filter)? => Ok(None),
                _ if looped.kind == LoopKind::Collect => self.eval(&looped.body).map(Some),
                _ => self.test(&looped.body).map(|holds| Some(Value::Bool(holds))),
            }
        });
        let results = results.filter_map(Result::transpose);
        let result = match looped.kind {
            LoopKind::Collect => results.collect::<EvalResult<Vec<_>>>().map(Value::list),
            LoopKind::All => all(results.map(|result| result?.bool())).map(Value::Bool),
            LoopKind::Exists => any(results.map(|result| result?.bool())).map(Value::Bool),
            LoopKind::ExistsOne => results
                .map(|result| result?.bool().map(usize::from))
                .sum::<EvalResult<usize>>()
                .map(|count| Value::Bool(count == 1)),
        };
        self.locals.truncate(outer);
        result
    }
}

#[inline]
fn found<'a>(
    value: Option<Value<'a>>,
    optional: bool,
    holder: &Value<'a>,
    key: &dyn std::fmt::Display,
) -> EvalResult<Value<'a>> {
    match value {
        Some(value) => Ok(value),
        None if optional || matches!(holder, Value::Absent) => Ok(Value::Absent),
        None => {
            let path = holder.site().and_then(|site| site.field()).map(|path| format!(" in `{path}`"));
            Err(EvalError::failed(format!(
                "there is no `{key}`{}; where it may be absent, use `.?` or `has`",
                path.unwrap_or_default()
            )))
        }
    }
}

fn nth<'a>(list: &Value<'a>, position: i64) -> EvalResult<Option<Value<'a>>> {
    let Ok(position) = usize::try_from(position) else { return Ok(None) };
    match list {
        Value::List(items) => Ok(items.get(position).cloned()),
        _ => Ok(list.items()?.nth(position)),
    }
}
