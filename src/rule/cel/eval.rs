//! Evaluates expressions. Each thread has its own evaluator, so that nothing on the hot path is shared.

use std::rc::Rc;

use super::lookup::LookupCache;
use super::operators::{self, all, any};
use super::{Definition, Expr, Fault, Level, Loop, LoopKind, Outcome, Subject, Value, World};

const MOST_STEPS: i64 = 10_000_000;
/// A term that serves a whole scan or namespace may look at every object.
const MOST_SHARED_STEPS: i64 = 20 * MOST_STEPS;
const LEVELS: usize = Level::each(Level::DEEPEST_EACH).0;

pub struct Evaluator<'a> {
    pub(super) world: World<'a>,
    pub(super) subject: Subject<'a>,
    pub(super) lookups: LookupCache<'a>,
    pub(super) each: [Value<'a>; Level::DEEPEST_EACH],
    locals: Vec<Value<'a>>,
    /// Where the locals of the definition being evaluated start.
    base: usize,
    arguments: Vec<Value<'a>>,
    /// A remembered value holds while the stamp of its level is unchanged.
    stamps: [u64; LEVELS],
    memory: Vec<(u64, Outcome<Value<'a>>)>,
    steps_left: i64,
}

impl<'a> Evaluator<'a> {
    pub fn new(world: World<'a>) -> Self {
        Self {
            world,
            subject: Subject::default(),
            lookups: LookupCache::default(),
            each: std::array::from_fn(|_| Value::Absent),
            locals: Vec::new(),
            base: 0,
            arguments: Vec::new(),
            stamps: [1; LEVELS],
            memory: Vec::new(),
            steps_left: MOST_STEPS,
        }
    }

    /// `changed` is the widest part of the subject that differs from the last one.
    pub fn look_at(&mut self, subject: Subject<'a>, changed: Level) {
        self.subject = subject;
        self.forget(changed);
    }

    pub fn bind_each(&mut self, depth: usize, value: Value<'a>) -> Outcome<()> {
        self.each[depth] = value;
        self.forget(Level::each(depth));
        self.spend(1)
    }

    pub fn start_rule(&mut self) {
        self.steps_left = MOST_STEPS;
    }

    #[inline]
    pub(super) fn local(&self, position: usize) -> &Value<'a> {
        &self.locals[self.base + position]
    }

    fn forget(&mut self, from: Level) {
        let stamp = self.stamps[LEVELS - 1] + 1;
        self.stamps[from.0..].fill(stamp);
    }

    #[inline]
    fn spend(&mut self, steps: usize) -> Outcome<()> {
        self.steps_left -= steps as i64;
        if self.steps_left < 0 {
            Err(Fault::error("it takes more steps than the limit allows"))
        } else {
            Ok(())
        }
    }

    pub fn test(&mut self, expr: &'a Expr) -> Outcome<bool> {
        match expr {
            Expr::Not(operand) => self.test(operand).map(|value| !value),
            Expr::And(operands) => all(operands.iter().map(|operand| self.test(operand))),
            Expr::Or(operands) => any(operands.iter().map(|operand| self.test(operand))),
            Expr::Has(operand, field) => match self.step(operand, field, true) {
                Some((_, node)) => Ok(node.is_some()),
                None => Ok(self.eval(operand)?.entry(field, true)?.is_some()),
            },
            Expr::Binary(operator, operands) => {
                operators::apply(*operator, &self.eval(&operands[0])?, &self.eval(&operands[1])?)?.bool()
            }
            _ => self.eval(expr)?.bool(),
        }
    }

    /// Inlined, so that the leaves of an expression cost no call.
    #[inline(always)]
    pub fn eval(&mut self, expr: &'a Expr) -> Outcome<Value<'a>> {
        match expr {
            Expr::Constant(value) => Ok(Value::constant(value)),
            _ => self.read(expr),
        }
    }

    fn read(&mut self, expr: &'a Expr) -> Outcome<Value<'a>> {
        match expr {
            Expr::Variable(variable) => Ok(self.variable(*variable)),
            Expr::Each(depth) => Ok(self.each[*depth].clone()),
            Expr::Local(position) => Ok(self.local(*position).clone()),
            Expr::Term(definition) => self.term(definition),
            Expr::Select { operand, field, optional } => {
                if let Some((object, node)) = self.step(operand, field, *optional) {
                    return Ok(node.map_or(Value::Absent, |node| Value::Field(object, node)));
                }
                let operand = self.eval(operand)?;
                found(operand.entry(field, *optional)?, *optional, &operand, field)
            }
            Expr::Otherwise { operands, .. } => match self.walk(&operands[0]) {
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

    /// Kept apart from `read`, whose frame stays small for the commonest nodes.
    #[inline(never)]
    fn compute(&mut self, expr: &'a Expr) -> Outcome<Value<'a>> {
        let value = match expr {
            Expr::Type(name) => Value::Type(name),
            Expr::Apply(definition, arguments) => {
                return self.inside(arguments, |this| this.eval(&definition.body.expr));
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
            Expr::Binary(operator, operands) => {
                operators::apply(*operator, &self.eval(&operands[0])?, &self.eval(&operands[1])?)?
            }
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
                Value::Map(Rc::new(entries.collect::<Outcome<_>>()?))
            }
            Expr::Match(usage, text, pattern) => {
                pattern.run(*usage, &self.eval(text)?, self.eval(&pattern.source)?.str()?)?
            }
            Expr::Call(function, operands) => {
                let start = self.push_arguments(operands)?;
                let result = (function.run)(&self.arguments[start..]);
                self.arguments.truncate(start);
                result?
            }
            Expr::Lookup(lookup, operands) => {
                let operands =
                    operands.iter().map(|operand| self.eval(operand)).collect::<Outcome<Vec<_>>>()?;
                return self.look_up(lookup, &operands);
            }
            Expr::Table(table, None) => table.rows(),
            Expr::Table(table, Some((column, value))) => table.rows_with(column, self.eval(value)?.str()?),
            Expr::OwnerInInput(object) => {
                Value::Bool(self.world.owners.is_owned(super::functions::object_of(&self.eval(object)?)?))
            }
            _ => return self.eval(expr),
        };
        // What is built counts against the limit, which so bounds memory too.
        match &value {
            Value::List(items) if Rc::strong_count(items) == 1 => self.spend(items.len())?,
            Value::Text(text) => self.spend(text.len() / 32)?,
            _ => {}
        }
        Ok(value)
    }

    /// Evaluates a part of a loop's or a function's body, given the locals around it.
    pub fn eval_with(
        &mut self,
        expr: &'a Expr,
        locals: impl Iterator<Item = Value<'a>>,
    ) -> Outcome<Value<'a>> {
        self.inside(&[], |this| {
            this.locals.extend(locals);
            this.eval(expr)
        })
    }

    fn push_arguments(&mut self, operands: &'a [Expr]) -> Outcome<usize> {
        let start = self.arguments.len();
        for operand in operands {
            let value = self.eval(operand).inspect_err(|_| self.arguments.truncate(start))?;
            self.arguments.push(value);
        }
        Ok(start)
    }

    /// Runs `body` with the arguments as its only locals.
    pub(super) fn inside<T>(
        &mut self,
        arguments: &'a [Expr],
        body: impl FnOnce(&mut Self) -> Outcome<T>,
    ) -> Outcome<T> {
        self.spend(1)?;
        let start = self.push_arguments(arguments)?;
        let outer = std::mem::replace(&mut self.base, self.locals.len());
        self.locals.extend(self.arguments.drain(start..));
        let result = body(self);
        self.locals.truncate(self.base);
        self.base = outer;
        result
    }

    fn term(&mut self, definition: &'a Definition) -> Outcome<Value<'a>> {
        let level = definition.body.level;
        // A namespace's value is kept in `lookups`; this only spares each object a second search for it.
        let stamp = self.stamps[if level == Level::NAMESPACE { Level::OBJECT.0 } else { level.0 }];
        if let Some((remembered, value)) = self.memory.get(definition.slot)
            && *remembered == stamp
        {
            return value.clone();
        }
        let value = match level {
            Level::SCAN => self.shared_term(definition),
            Level::NAMESPACE => {
                self.per_namespace(definition.slot, &definition.body.uses.lookups, None, |this| {
                    this.shared_term(definition)
                })
            }
            _ => self.inside(&[], |this| this.eval(&definition.body.expr)),
        };
        // One rule that ran out of steps must not spoil the term for the others.
        if self.steps_left >= 0 {
            if self.memory.len() <= definition.slot {
                self.memory.resize(definition.slot + 1, (0, Err(Fault::Unknown)));
            }
            self.memory[definition.slot] = (stamp, value.clone());
        }
        value
    }

    fn shared_term(&mut self, definition: &'a Definition) -> Outcome<Value<'a>> {
        let steps_left = std::mem::replace(&mut self.steps_left, MOST_SHARED_STEPS);
        let value = self.inside(&[], |this| this.eval(&definition.body.expr));
        self.steps_left = steps_left;
        value
    }

    fn run_loop(&mut self, looped: &'a Loop) -> Outcome<Value<'a>> {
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
    ) -> Outcome<Value<'a>> {
        let outer = self.locals.len();
        let results = rounds.map(|(first, item)| {
            self.spend(1)?;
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
            LoopKind::Collect => results.collect::<Outcome<Vec<_>>>().map(Value::list),
            LoopKind::All => all(results.map(|result| result?.bool())).map(Value::Bool),
            LoopKind::Exists => any(results.map(|result| result?.bool())).map(Value::Bool),
            LoopKind::ExistsOne => results
                .map(|result| result?.bool().map(usize::from))
                .sum::<Outcome<usize>>()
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
) -> Outcome<Value<'a>> {
    match value {
        Some(value) => Ok(value),
        None if optional || matches!(holder, Value::Absent) => Ok(Value::Absent),
        None => {
            let path = holder.site().and_then(|site| site.field()).map(|path| format!(" in `{path}`"));
            Err(Fault::error(format!(
                "there is no `{key}`{}; where it may be absent, use `.?` or `has`",
                path.unwrap_or_default()
            )))
        }
    }
}

fn nth<'a>(list: &Value<'a>, position: i64) -> Outcome<Option<Value<'a>>> {
    let Ok(position) = usize::try_from(position) else { return Ok(None) };
    match list {
        Value::List(items) => Ok(items.get(position).cloned()),
        _ => Ok(list.items()?.nth(position)),
    }
}
