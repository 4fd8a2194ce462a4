//! Runs `all`, `exists`, `map` and the like.

use serde_json::Value as Json;

use super::eval::Evaluator;
use super::expr::Loop;
use super::long_loops::Shortcut;
use super::operators::{all, any};
use super::syntax::LoopKind;
use super::value::{EvalResult, Value};

impl<'a> Evaluator<'a> {
    #[inline(never)]
    pub(super) fn run_loop(&mut self, looped: &'a Loop) -> EvalResult<Value<'a>> {
        let range = self.eval(&looped.range)?;
        match range {
            // Most lists that rules ask for are not there.
            Value::Json(Json::Array(items)) if items.is_empty() => Ok(of_nothing(looped)),
            Value::Json(Json::Object(entries)) if entries.is_empty() => Ok(of_nothing(looped)),
            _ if looped.has_two_variables => self.fold_pairs(looped, &range),
            _ if range.is_long_list() => self.fold_long_list(looped, &range),
            _ => self.fold_items(looped, &range),
        }
    }

    #[inline(never)]
    fn fold_pairs(&mut self, looped: &'a Loop, range: &Value<'a>) -> EvalResult<Value<'a>> {
        let pairs = match range.as_list() {
            Some(items) => (0..).map(Value::Int).zip(items).collect(),
            None => range.entries()?,
        };
        self.fold(looped, pairs.into_iter(), |locals, (first, second)| locals.extend([first, second]))
    }

    #[inline(never)]
    fn fold_items(&mut self, looped: &'a Loop, range: &Value<'a>) -> EvalResult<Value<'a>> {
        self.fold(looped, range.items_or_keys()?, Vec::push)
    }

    #[inline(never)]
    fn fold_long_list(&mut self, looped: &'a Loop, list: &Value<'a>) -> EvalResult<Value<'a>> {
        let variable = self.locals.len() - self.base;
        match self.long_loops.shortcut(looped, variable, list) {
            Shortcut::None => self.fold_items(looped, list),
            Shortcut::Result(result) => result,
            Shortcut::RememberResult => {
                let result = self.fold_items(looped, list);
                if !self.steps.is_exhausted() {
                    self.long_loops.set_result(looped, list, result.clone());
                }
                result
            }
            Shortcut::BuildIndex { key } => {
                let key_of = |item: Value<'a>| {
                    self.locals.push(item.clone());
                    let key = self.steps.spend(1).and_then(|()| self.eval(key));
                    self.locals.pop();
                    Some((key.ok()?.as_known_str()?.into(), item))
                };
                let keyed = list.items()?.map(key_of).collect();
                self.long_loops.set_index(looped, list, keyed);
                self.fold_items(looped, list)
            }
            Shortcut::Index { wanted, items_by_key } => {
                let wanted = self.eval(wanted);
                match wanted.as_ref().ok().and_then(Value::as_known_str).map(|key| items_by_key.get(key)) {
                    Some(Some(items)) => self.fold(looped, items.iter().cloned(), Vec::push),
                    Some(None) => Ok(of_nothing(looped)),
                    None => self.fold_items(looped, list),
                }
            }
        }
    }

    /// `bind` adds a round's variables to the locals.
    #[inline]
    fn fold<Round>(
        &mut self,
        looped: &'a Loop,
        rounds: impl Iterator<Item = Round>,
        bind: impl Fn(&mut Vec<Value<'a>>, Round),
    ) -> EvalResult<Value<'a>> {
        let outer = self.locals.len();
        let start = |this: &mut Self, round| {
            this.locals.truncate(outer);
            bind(&mut this.locals, round);
            this.steps.spend(1)
        };
        let mut test = |round| start(self, round).and_then(|()| self.test(&looped.body));
        let result = match looped.kind {
            LoopKind::All => all(rounds.map(test)).map(Value::Bool),
            LoopKind::Exists => any(rounds.map(test)).map(Value::Bool),
            LoopKind::ExistsOne => {
                let count = rounds.map(|round| test(round).map(usize::from)).sum::<EvalResult<usize>>();
                count.map(|count| Value::Bool(count == 1))
            }
            LoopKind::Collect => {
                let mut items = Vec::new();
                let collected = { rounds }.try_for_each(|round| {
                    start(self, round)?;
                    if looped.filter.as_ref().map_or(Ok(true), |filter| self.test(filter))? {
                        items.push(self.eval(&looped.body)?);
                    }
                    Ok(())
                });
                collected.map(|()| Value::from(items))
            }
        };
        self.locals.truncate(outer);
        result
    }
}

fn of_nothing<'a>(looped: &Loop) -> Value<'a> {
    match looped.kind {
        LoopKind::Collect => Value::EMPTY_LIST,
        kind => Value::Bool(kind == LoopKind::All),
    }
}
