//! Remembers the loops that run over one long list again and again, which would make a rule quadratic.
//!
//! `ports.exists(p, p.name == name)` gets an index by `p.name`. A loop that reads nothing but its items keeps its result.

use std::rc::Rc;

use rustc_hash::FxHashMap;

use super::expr::{Expr, Level, Loop};
use super::operators::Operator;
use super::syntax::LoopKind;
use super::value::{EvalResult, Value};

/// Indexing a list costs about as much as searching it this often.
const RUNS_BEFORE_INDEXING: usize = 4;
const MAX_REMEMBERED: usize = 256;

type ItemsByKey<'a> = FxHashMap<Box<str>, Vec<Value<'a>>>;

#[derive(Clone)]
pub(super) enum Shortcut<'a> {
    None,
    RememberResult,
    Result(EvalResult<Value<'a>>),
    BuildIndex {
        key: &'a Expr,
    },
    /// The loop's condition is false for every item whose key is not `wanted`.
    Index {
        wanted: &'a Expr,
        items_by_key: Rc<ItemsByKey<'a>>,
    },
}

#[derive(Default)]
pub(super) struct LongLoops<'a>(FxHashMap<(*const Loop, (usize, usize)), Entry<'a>>);

struct Entry<'a> {
    /// Held, so that no other list can get its address.
    _list: Value<'a>,
    runs: usize,
    /// What the key of an index is compared with.
    wanted: Option<&'a Expr>,
    shortcut: Shortcut<'a>,
}

impl<'a> LongLoops<'a> {
    /// `variable` is the position of the loop's variable among the locals.
    pub fn shortcut(&mut self, looped: &'a Loop, variable: usize, list: &Value<'a>) -> Shortcut<'a> {
        if self.0.len() >= MAX_REMEMBERED {
            self.0.clear();
        }
        let entry = self.0.entry((looped, list.address())).or_insert_with(|| Entry {
            _list: list.clone(),
            runs: 0,
            wanted: None,
            shortcut: Shortcut::None,
        });
        entry.runs += 1;
        let mut parts = looped.filter.iter().chain([&looped.body]);
        if entry.runs == 2 && parts.all(|part| reads_only_item(part, variable)) {
            return Shortcut::RememberResult;
        }
        if entry.runs == RUNS_BEFORE_INDEXING
            && matches!(entry.shortcut, Shortcut::None)
            && let Some([key, wanted]) = required_equality(looped, variable)
        {
            entry.wanted = Some(wanted);
            return Shortcut::BuildIndex { key };
        }
        entry.shortcut.clone()
    }

    pub fn set_result(&mut self, looped: &Loop, list: &Value<'a>, result: EvalResult<Value<'a>>) {
        if let Some(entry) = self.0.get_mut(&(looped, list.address())) {
            entry.shortcut = Shortcut::Result(result);
        }
    }

    /// `keyed` is none if the key of some item is no plain string.
    pub fn set_index(&mut self, looped: &Loop, list: &Value<'a>, keyed: Option<Vec<(Box<str>, Value<'a>)>>) {
        let Some(entry) = self.0.get_mut(&(looped, list.address())) else { return };
        let Some((keyed, wanted)) = keyed.zip(entry.wanted) else { return };
        let mut items_by_key = ItemsByKey::default();
        keyed.into_iter().for_each(|(key, item)| items_by_key.entry(key).or_default().push(item));
        entry.shortcut = Shortcut::Index { wanted, items_by_key: Rc::new(items_by_key) };
    }
}

/// The two sides of an `==` without which an item does not count: one reads only the item, and the other never does.
fn required_equality(looped: &Loop, variable: usize) -> Option<[&Expr; 2]> {
    let condition = match looped.kind {
        LoopKind::Exists | LoopKind::ExistsOne => &looped.body,
        LoopKind::Collect => looped.filter.as_ref()?,
        LoopKind::All => return None,
    };
    let required = if let Expr::And(all) = condition { all } else { std::slice::from_ref(condition) };
    let sides = required.iter().filter_map(|part| match part {
        Expr::Binary(Operator::Equal, sides) => Some([[&sides[0], &sides[1]], [&sides[1], &sides[0]]]),
        _ => None,
    });
    let fits = |[key, wanted]: &[&Expr; 2]| reads_only_item(key, variable) && ignores_item(wanted, variable);
    sides.flatten().filter(fits).min_by_key(|[_, wanted]| matches!(wanted, Expr::Constant(_)))
}

/// Constants and what is the same for the whole scan aside.
fn reads_only_item(expr: &Expr, variable: usize) -> bool {
    let own_part_does = match expr {
        Expr::Local(position) => *position >= variable,
        Expr::Variable(_) | Expr::Each(_) | Expr::Lookup(..) => false,
        Expr::Term(definition) | Expr::Apply(definition, _) => definition.body.level == Level::SCAN,
        _ => true,
    };
    own_part_does && expr.operands().into_iter().all(|operand| reads_only_item(operand, variable))
}

/// So that it can be evaluated outside the loop. An inner loop cannot, as its variable's position would differ.
fn ignores_item(expr: &Expr, variable: usize) -> bool {
    !matches!(expr, Expr::Local(position) if *position >= variable)
        && !matches!(expr, Expr::Loop(_))
        && expr.operands().into_iter().all(|operand| ignores_item(operand, variable))
}
