//! Evaluates expressions. Each thread has its own evaluator, so that nothing on the hot path is shared.

use std::rc::Rc;
use std::sync::Arc;

use super::expr::{Definition, Expr, Level, LookupKind, Variable};
use super::functions::{Function, change_of, object_of, sync_policy_of};
use super::long_loops::LongLoops;
use super::lookup::Lookups;
use super::operators::{self, Operator};
use super::steps::{self, Steps};
use super::string_index::StringIndexes;
use super::syntax::LoopKind;
use super::value::{EvalError, EvalResult, Value};
use super::variables::{Environment, ObjectClass, Subject};
use crate::document::{Kind, NodeId};
use crate::model::Object;

const LEVELS: usize = Level::each(Level::MAX_EACH).0;

pub struct Evaluator<'a> {
    environment: Environment<'a>,
    subject: Subject<'a>,
    /// Set in place of a subject. Whatever else depends on the object is then unknown.
    class: Option<ObjectClass<'a>>,
    lookups: Lookups<'a>,
    each: [Value<'a>; Level::MAX_EACH],
    pub(super) locals: Vec<Value<'a>>,
    /// Where the locals of the definition being evaluated start.
    pub(super) base: usize,
    /// A cached value is valid while the generation of its level is unchanged.
    generations: [u64; LEVELS],
    /// By the slot of a definition.
    cache: Vec<Cached<'a>>,
    pub(super) steps: Steps,
    string_indexes: StringIndexes<'a>,
    pub(super) long_loops: LongLoops<'a>,
    /// For `before`, with caches of its own.
    in_old_state: Option<Box<Self>>,
}

#[derive(Clone)]
struct Cached<'a> {
    generation: u64,
    /// For a definition with one parameter.
    argument: Value<'a>,
    value: EvalResult<Value<'a>>,
}

impl<'a> Evaluator<'a> {
    pub fn new(environment: Environment<'a>) -> Self {
        Self {
            environment,
            subject: Subject::default(),
            class: None,
            lookups: Lookups::new(environment),
            each: std::array::from_fn(|_| Value::Absent),
            locals: Vec::new(),
            base: 0,
            generations: [1; LEVELS],
            cache: Vec::new(),
            steps: Steps::new(steps::PER_TARGET),
            string_indexes: StringIndexes::default(),
            long_loops: LongLoops::default(),
            in_old_state: None,
        }
    }

    /// The object being judged.
    pub fn object(&self) -> Option<&'a Object> {
        self.subject.object.map(|object| &**object)
    }

    /// `changed` is the widest part of the subject that differs from the last one.
    pub fn look_at(&mut self, subject: Subject<'a>, changed: Level) {
        (self.subject, self.class) = (subject, None);
        self.invalidate(changed);
    }

    /// A result that is not unknown then holds for every object of the class.
    pub fn look_at_class(&mut self, class: ObjectClass<'a>) {
        self.look_at(Subject::default(), Level::NAMESPACE);
        self.class = Some(class);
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
            Expr::And(operands) => operators::all(operands.iter().map(|operand| self.test(operand))),
            Expr::Or(operands) => operators::any(operands.iter().map(|operand| self.test(operand))),
            Expr::Has(operand, field) => match self.field_of(operand, field, true) {
                Some((_, node)) => Ok(node.is_some()),
                None => Ok(self.eval(operand)?.entry(field, true)?.is_some()),
            },
            Expr::Binary(operator, operands) if operator.gives_bool() => self.compare(*operator, operands),
            Expr::Term(definition) => match self.cached(definition) {
                Some(cached) => cached.value.as_ref().map_err(Clone::clone)?.bool(),
                None => self.term(definition)?.bool(),
            },
            Expr::Loop(looped) if looped.kind != LoopKind::Collect => self.run_loop(looped)?.bool(),
            _ => self.eval(expr)?.bool(),
        }
    }

    /// Inlined, so that the leaves of an expression cost no call.
    #[inline(always)]
    pub fn eval(&mut self, expr: &'a Expr) -> EvalResult<Value<'a>> {
        match expr {
            Expr::Constant(value) => Ok(value.value()),
            Expr::Local(position) => Ok(self.local(*position).clone()),
            _ => self.read(expr),
        }
    }

    /// Only picks the method, so that no node pays for the stack frame of another.
    fn read(&mut self, expr: &'a Expr) -> EvalResult<Value<'a>> {
        match expr {
            Expr::Variable(variable) => match &self.class {
                None => Ok(self.subject.variable(*variable, &self.environment)),
                Some(class) => class.variable(*variable, &self.environment),
            },
            Expr::Each(depth) => Ok(self.each[*depth].clone()),
            Expr::Term(definition) => match self.cached(definition) {
                Some(cached) => cached.value.clone(),
                None => self.term(definition),
            },
            Expr::Select { operand, field, optional } => match self.field_of(operand, field, *optional) {
                Some((object, node)) => Ok(node.map_or(Value::Absent, |node| Value::Field(object, node))),
                None => self.select(operand, field, *optional),
            },
            Expr::Otherwise { operands, .. } => match self.field_path(&operands[0]) {
                Some((object, Some(node))) => Ok(Value::Field(object, node)),
                Some((_, None)) => self.eval(&operands[1]),
                None => self.otherwise(operands),
            },
            Expr::Not(_) | Expr::And(_) | Expr::Or(_) | Expr::Has(..) => self.test(expr).map(Value::Bool),
            Expr::If(parts) => {
                let branch = if self.test(&parts[0])? { &parts[1] } else { &parts[2] };
                self.eval(branch)
            }
            Expr::Binary(operator, operands) if operator.gives_bool() => {
                self.compare(*operator, operands).map(Value::Bool)
            }
            Expr::Loop(looped) => self.run_loop(looped),
            Expr::Apply(definition, arguments) => self.apply(definition, arguments),
            Expr::Call(function, operands) => self.call(function, operands),
            Expr::Index { operand, index, optional } => self.index(operand, index, *optional),
            _ => self.compute(expr),
        }
    }

    /// The fast path for `variable.a.?b`, which is most of what rules read. Gives the field, or no node if it is absent.
    /// None leaves the expression to the general path, which also builds the error messages.
    #[inline]
    fn field_path(&self, expr: &Expr) -> Option<(&'a Arc<Object>, Option<NodeId>)> {
        let start = match expr {
            Expr::Select { operand, field, optional } => return self.field_of(operand, field, *optional),
            Expr::Index { operand, index, optional } => {
                return self.field_of(operand, index.as_constant_str()?, *optional);
            }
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
            Expr::Term(definition) => self.cached(definition)?.value.as_ref().ok()?,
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

    #[inline(never)]
    fn select(&mut self, operand: &'a Expr, field: &str, optional: bool) -> EvalResult<Value<'a>> {
        if let (Some(class), Expr::Variable(Variable::Object)) = (&self.class, operand) {
            return class.field(field);
        }
        let operand = self.eval(operand)?;
        found(operand.entry(field, optional)?, optional, &operand, &field)
    }

    #[inline(never)]
    fn otherwise(&mut self, [optional, fallback]: &'a [Expr; 2]) -> EvalResult<Value<'a>> {
        match self.eval(optional)? {
            Value::Absent => self.eval(fallback),
            value => Ok(value),
        }
    }

    #[inline(never)]
    fn index(&mut self, operand: &'a Expr, index: &'a Expr, optional: bool) -> EvalResult<Value<'a>> {
        let (operand, index) = (self.eval(operand)?, self.eval(index)?);
        let item = match index.as_str() {
            Some(key) => operand.entry(key, optional)?,
            None if matches!(operand, Value::Absent) => None,
            None => nth(&operand, index.int()?)?,
        };
        found(item, optional, &operand, &index)
    }

    #[inline(never)]
    fn compute(&mut self, expr: &'a Expr) -> EvalResult<Value<'a>> {
        let value = match expr {
            Expr::Type(name) => Value::Type(name),
            Expr::Binary(operator, operands) => {
                operators::calculate(*operator, &self.eval(&operands[0])?, &self.eval(&operands[1])?)?
            }
            Expr::List(items) => {
                let mut values = Vec::new();
                for (item, optional) in items {
                    match self.eval(item)? {
                        Value::Absent if *optional => {}
                        value => values.push(value),
                    }
                }
                Value::from(values)
            }
            Expr::Map(entries) => {
                let entries = entries.iter().map(|(key, value)| Ok((self.eval(key)?, self.eval(value)?)));
                Value::Map(Rc::new(entries.collect::<EvalResult<_>>()?))
            }
            Expr::Match(usage, operands, pattern) => {
                let (text, source) = (self.eval(&operands[0])?, self.eval(&operands[1])?);
                pattern.run(*usage, &text, source.str()?, &self.steps)?
            }
            Expr::Lookup(lookup, _) if self.class.is_some() && lookup.how != LookupKind::Everywhere => {
                return Err(EvalError::Unknown);
            }
            Expr::Lookup(lookup, operands) => {
                let operands = self.eval_all(operands)?;
                return self.lookups.find(lookup, &operands, self.subject.origin_of_lookups());
            }
            Expr::Table(table, None) => table.rows(),
            Expr::Table(table, Some(filter)) => table.rows_with(&filter.0, self.eval(&filter.1)?.str()?),
            Expr::OwnerInInput(object) => {
                Value::Bool(self.environment.owners.is_owned(object_of(&self.eval(object)?)?))
            }
            Expr::Before(operand) => return self.before(operand),
            Expr::ChangeOf(object) | Expr::SyncPolicyOf(object) => {
                let changes = self.environment.comparison.ok_or(EvalError::Unknown)?.changes;
                let describe = if matches!(expr, Expr::ChangeOf(_)) { change_of } else { sync_policy_of };
                describe(changes, object_of(&self.eval(object)?)?)
            }
            _ => return self.eval(expr),
        };
        self.pay_for(&value)?;
        Ok(value)
    }

    fn before(&mut self, expr: &'a Expr) -> EvalResult<Value<'a>> {
        let Some((environment, change)) =
            self.environment.comparison.and_then(|it| it.old).zip(self.subject.change)
        else {
            return self.eval(expr);
        };
        let old = self.in_old_state.get_or_insert_with(|| Box::new(Self::new(*environment)));
        if !old.subject.change.is_some_and(|known| std::ptr::eq(known, change)) {
            old.look_at(Subject::before(change), Level::NAMESPACE);
        }
        old.each.clone_from(&self.each);
        old.invalidate(Level::each(0));
        std::mem::swap(&mut old.steps, &mut self.steps);
        let value = old.eval_with(expr, self.locals[self.base..].iter().cloned());
        std::mem::swap(&mut old.steps, &mut self.steps);
        value
    }

    /// What is built counts against the limit, so the limit bounds memory too.
    #[inline]
    fn pay_for(&self, value: &Value<'a>) -> EvalResult<()> {
        match value {
            Value::List(items) if Rc::strong_count(items) == 1 => self.steps.spend(items.len()),
            Value::Text(text) => self.steps.spend(text.len() / 32),
            _ => Ok(()),
        }
    }

    #[inline(never)]
    fn compare(&mut self, operator: Operator, [left, right]: &'a [Expr; 2]) -> EvalResult<bool> {
        let left = self.eval(left)?;
        // The commonest comparison by far.
        if let (Operator::Equal | Operator::NotEqual, Some(wanted)) = (operator, right.as_constant_str())
            && let Some(text) = left.as_known_str()
        {
            return self.steps.spend(1).map(|()| (text == wanted) == (operator == Operator::Equal));
        }
        let right = self.eval(right)?;
        if operator == Operator::In
            && let Some(positions) = self.string_indexes.find(&right, &left, &self.steps)?
        {
            return Ok(positions.first >= 0);
        }
        operators::holds(operator, &left, &right, &self.steps)
    }

    #[inline(never)]
    fn call(&mut self, function: &Function, operands: &'a [Expr]) -> EvalResult<Value<'a>> {
        let value = match operands {
            [only] => function.run(&[self.eval(only)?], &self.steps)?,
            [first, second] => {
                let operands = [self.eval(first)?, self.eval(second)?];
                if let [list @ Value::List(_), wanted] = &operands
                    && matches!(function.name, "indexOf" | "lastIndexOf")
                    && let Some(positions) = self.string_indexes.find(list, wanted, &self.steps)?
                {
                    return Ok(Value::Int(if function.name == "indexOf" {
                        positions.first
                    } else {
                        positions.last
                    }));
                }
                function.run(&operands, &self.steps)?
            }
            _ => function.run(&self.eval_all(operands)?, &self.steps)?,
        };
        self.pay_for(&value)?;
        Ok(value)
    }

    fn eval_all(&mut self, operands: &'a [Expr]) -> EvalResult<Vec<Value<'a>>> {
        operands.iter().map(|operand| self.eval(operand)).collect()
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

    /// Runs `body` with the arguments as its only locals.
    #[inline]
    pub(super) fn with_locals<T>(
        &mut self,
        arguments: &'a [Expr],
        body: impl FnOnce(&mut Self) -> EvalResult<T>,
    ) -> EvalResult<T> {
        let start = self.locals.len();
        // No argument is pushed before all are evaluated, since a loop in one counts its locals from the top.
        match arguments {
            [] => {}
            [first, second] => {
                let (first, second) = (self.eval(first)?, self.eval(second)?);
                self.locals.push(first);
                self.locals.push(second);
            }
            _ => {
                let mut values = self.eval_all(arguments)?;
                self.locals.append(&mut values);
            }
        }
        self.with_locals_from(start, body)
    }

    #[inline]
    fn with_locals_from<T>(
        &mut self,
        start: usize,
        body: impl FnOnce(&mut Self) -> EvalResult<T>,
    ) -> EvalResult<T> {
        let outer = std::mem::replace(&mut self.base, start);
        let result = self.steps.spend(1).and_then(|()| body(self));
        self.locals.truncate(start);
        self.base = outer;
        result
    }

    /// A definition with one parameter remembers its last call, as many rules ask `imageText(container)` in a row.
    #[inline(never)]
    fn apply(&mut self, definition: &'a Definition, arguments: &'a [Expr]) -> EvalResult<Value<'a>> {
        let [argument] = arguments else {
            return self.with_locals(arguments, |this| this.eval(&definition.body.expr));
        };
        let argument = self.eval(argument)?;
        if let Some(cached) = self.cached(definition).filter(|cached| cached.argument.is_same_as(&argument)) {
            return cached.value.clone();
        }
        self.locals.push(argument.clone());
        let value = self.with_locals_from(self.locals.len() - 1, |this| this.eval(&definition.body.expr));
        if matches!(argument, Value::Field(..) | Value::List(_)) {
            self.remember(definition, argument, &value);
        }
        value
    }

    #[inline]
    fn generation_of(&self, definition: &Definition) -> u64 {
        // A namespace's value is cached in `lookups`. Caching it here too spares each object a second hash lookup.
        let level = definition.body.level;
        self.generations[if level == Level::NAMESPACE { Level::OBJECT.0 } else { level.0 }]
    }

    #[inline]
    fn cached(&self, definition: &Definition) -> Option<&Cached<'a>> {
        self.cache.get(definition.slot).filter(|cached| cached.generation == self.generation_of(definition))
    }

    #[inline]
    fn remember(&mut self, definition: &Definition, argument: Value<'a>, value: &EvalResult<Value<'a>>) {
        // Not if this rule ran out of steps, since the next rule starts with its own.
        if self.steps.is_exhausted() {
            return;
        }
        if self.cache.len() <= definition.slot {
            let empty = Cached { generation: 0, argument: Value::Absent, value: Err(EvalError::Unknown) };
            self.cache.resize(definition.slot + 1, empty);
        }
        let generation = self.generation_of(definition);
        self.cache[definition.slot] = Cached { generation, argument, value: value.clone() };
    }

    /// For a term that is not cached.
    #[inline(never)]
    fn term(&mut self, definition: &'a Definition) -> EvalResult<Value<'a>> {
        let value = match definition.body.level {
            Level::SCAN => self.shared_term(definition),
            Level::NAMESPACE => self.namespace_term(definition),
            _ => self.with_locals(&[], |this| this.eval(&definition.body.expr)),
        };
        self.remember(definition, Value::Absent, &value);
        value
    }

    fn namespace_term(&mut self, definition: &'a Definition) -> EvalResult<Value<'a>> {
        let Some(object) = self.subject.origin_of_lookups() else { return self.shared_term(definition) };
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
