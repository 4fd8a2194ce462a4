//! The syntax tree of an expression. build.rs shares this file, and so parses the built-in rules ahead of time.

use std::hash::BuildHasher;

use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, IdedExpr, LiteralValue, operators};
use cel::parser::{ParseErrors, PrattParser};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

pub const MAX_DEPTH: usize = 64;

/// One node. All nodes of an expression lie in one list, with the root last, so that reading them takes one allocation.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub enum Syntax {
    Null,
    Bool(bool),
    Int(i64),
    Double(f64),
    String(Word),
    Name(Word),
    /// With the position of its operand.
    Select(u32, Word),
    Has(u32, Word),
    /// An operator too, under the name that `cel::common::ast::operators` gives it.
    Call {
        name: Word,
        receiver: Option<u32>,
        arguments: Nodes,
    },
    /// The variables are names.
    Loop {
        kind: LoopKind,
        range: u32,
        variables: Nodes,
        filter: Option<u32>,
        body: u32,
    },
    List(Nodes),
    /// An item of a list that is left out when it is absent.
    OptionalItem(u32),
    /// Each key, and then its value.
    Map(Nodes),
    /// Valid CEL that rules cannot use, with the message that says so.
    Unsupported(Word),
}

/// The start and the length of a run of nodes.
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Nodes(pub u32, pub u32);

/// The start and the length of a name or a string in [`Words::text`].
#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Serialize)]
pub struct Word(pub u32, pub u32);

/// The names and strings of one or many expressions, each once.
#[derive(Default)]
pub struct Words {
    pub text: String,
    known: FxHashMap<String, Word>,
}

impl Words {
    fn add(&mut self, word: &str) -> Word {
        *self.known.entry(word.to_owned()).or_insert_with(|| {
            self.text.push_str(word);
            Word((self.text.len() - word.len()) as u32, word.len() as u32)
        })
    }
}

#[derive(Clone, Copy, Debug, Deserialize, PartialEq, Eq, Serialize)]
pub enum LoopKind {
    All,
    Exists,
    ExistsOne,
    /// `map`, `filter` and `transformList`.
    Collect,
}

pub fn parse(source: &str, words: &mut Words) -> Result<Vec<Syntax>, ParseErrors> {
    let parser = PrattParser::new().enable_optional_syntax(true).enable_ident_escape_syntax(true);
    let parsed =
        parser.max_recursion_depth(MAX_DEPTH as u16).max_expression_node_count(1500).parse(source)?;
    let mut builder = Builder { nodes: Vec::new(), words, depth: 0 };
    builder.add(&parsed);
    Ok(builder.nodes)
}

/// What the expressions that were parsed ahead of time are found by.
pub fn hash(source: &str) -> u32 {
    rustc_hash::FxBuildHasher.hash_one(source) as u32
}

struct Builder<'w> {
    nodes: Vec<Syntax>,
    words: &'w mut Words,
    depth: usize,
}

impl Builder<'_> {
    fn add(&mut self, parsed: &IdedExpr) -> u32 {
        let node = self.node(parsed);
        self.add_run(vec![node]).0
    }

    fn add_run(&mut self, run: Vec<Syntax>) -> Nodes {
        let nodes = Nodes(self.nodes.len() as u32, run.len() as u32);
        self.nodes.extend(run);
        nodes
    }

    fn add_all<'p>(&mut self, parsed: impl IntoIterator<Item = &'p IdedExpr>) -> Nodes {
        let run = parsed.into_iter().map(|parsed| self.node(parsed)).collect();
        self.add_run(run)
    }

    /// Adds what lies below the node, but not the node itself.
    fn node(&mut self, parsed: &IdedExpr) -> Syntax {
        // The parser does not limit a chain such as `a.b.c`. Lowering refuses it before it gets to this node.
        if self.depth > MAX_DEPTH {
            return self.unsupported("the expression is too deep");
        }
        self.depth += 1;
        let node = match &parsed.expr {
            Expr::Literal(literal) => self.literal(literal),
            Expr::Ident(name) => Syntax::Name(self.words.add(name)),
            Expr::Select(select) => {
                let new = if select.test { Syntax::Has } else { Syntax::Select };
                new(self.add(&select.operand), self.words.add(&select.field))
            }
            Expr::Call(call) => match Loop::with_two_variables(call) {
                Some(looped) => self.new_loop(looped),
                None => Syntax::Call {
                    name: self.words.add(&call.func_name),
                    receiver: call.target.as_deref().map(|receiver| self.add(receiver)),
                    arguments: self.add_all(&call.args),
                },
            },
            Expr::Comprehension(fold) => match Loop::of_fold(fold) {
                Some(looped) => self.new_loop(looped),
                None => self.unsupported("this kind of loop is not supported"),
            },
            Expr::List(list) => {
                let item = |(position, item)| match list.optional_indices.contains(&position) {
                    true => Syntax::OptionalItem(self.add(item)),
                    false => self.node(item),
                };
                let items = list.elements.iter().enumerate().map(item).collect();
                Syntax::List(self.add_run(items))
            }
            Expr::Map(map) => {
                let entries = map.entries.iter().map(|entry| match &entry.expr {
                    EntryExpr::MapEntry(it) if !it.optional => Some([&it.key, &it.value]),
                    _ => None,
                });
                match entries.collect::<Option<Vec<_>>>() {
                    Some(entries) => Syntax::Map(self.add_all(entries.into_flattened())),
                    None => self.unsupported("optional map entries are not supported"),
                }
            }
            Expr::Struct(_) | Expr::Unspecified => self.unsupported("message literals are not supported"),
        };
        self.depth -= 1;
        node
    }

    fn new_loop(&mut self, Loop { kind, range, variables, filter, body }: Loop<'_>) -> Syntax {
        let variables = variables.into_iter().map(|name| Syntax::Name(self.words.add(name))).collect();
        let (range, variables) = (self.add(range), self.add_run(variables));
        Syntax::Loop { kind, range, variables, filter: filter.map(|it| self.add(it)), body: self.add(body) }
    }

    fn literal(&mut self, literal: &LiteralValue) -> Syntax {
        match literal {
            LiteralValue::Null => Syntax::Null,
            LiteralValue::Boolean(value) => Syntax::Bool(*value.inner()),
            LiteralValue::Int(value) => Syntax::Int(*value.inner()),
            LiteralValue::Double(value) => Syntax::Double(*value.inner()),
            LiteralValue::String(value) => Syntax::String(self.words.add(value.inner())),
            LiteralValue::UInt(_) | LiteralValue::Bytes(_) => {
                self.unsupported("unsigned and bytes literals are not supported")
            }
        }
    }

    fn unsupported(&mut self, message: &str) -> Syntax {
        Syntax::Unsupported(self.words.add(message))
    }
}

struct Loop<'s> {
    kind: LoopKind,
    range: &'s IdedExpr,
    variables: Vec<&'s str>,
    filter: Option<&'s IdedExpr>,
    body: &'s IdedExpr,
}

impl<'s> Loop<'s> {
    /// The parser expands `all`, `map` and the like into folds. Rules run them as plain loops, and export them by name.
    fn of_fold(fold: &'s ComprehensionExpr) -> Option<Self> {
        let (kind, filter, body) = match call_of(&fold.loop_step) {
            Some((operators::LOGICAL_OR, [_, body])) => (LoopKind::Exists, None, body),
            Some((operators::LOGICAL_AND, [_, body])) => (LoopKind::All, None, body),
            Some((operators::CONDITIONAL, [test, step, _])) => match appended(step) {
                Some(body) => (LoopKind::Collect, Some(test), body),
                None => (LoopKind::ExistsOne, None, test),
            },
            _ => (LoopKind::Collect, None, appended(&fold.loop_step)?),
        };
        Some(Self { kind, range: &fold.iter_range, variables: vec![&fold.iter_var], filter, body })
    }

    /// The parser leaves these as plain calls.
    fn with_two_variables(call: &'s CallExpr) -> Option<Self> {
        let (kind, first, second, filter, body) = match (call.func_name.as_str(), call.args.as_slice()) {
            ("all", [first, second, body]) => (LoopKind::All, first, second, None, body),
            ("exists", [first, second, body]) => (LoopKind::Exists, first, second, None, body),
            ("existsOne", [first, second, body]) => (LoopKind::ExistsOne, first, second, None, body),
            ("transformList", [first, second, body]) => (LoopKind::Collect, first, second, None, body),
            ("transformList", [first, second, filter, body]) => {
                (LoopKind::Collect, first, second, Some(filter), body)
            }
            _ => return None,
        };
        let (Expr::Ident(first), Expr::Ident(second)) = (&first.expr, &second.expr) else { return None };
        Some(Self { kind, range: call.target.as_deref()?, variables: vec![first, second], filter, body })
    }
}

fn call_of(parsed: &IdedExpr) -> Option<(&str, &[IdedExpr])> {
    match &parsed.expr {
        Expr::Call(call) => Some((&call.func_name, &call.args)),
        _ => None,
    }
}

/// The `item` of `result + [item]`.
fn appended(step: &IdedExpr) -> Option<&IdedExpr> {
    match call_of(step)? {
        (operators::ADD, [_, IdedExpr { expr: Expr::List(list), .. }]) => list.elements.first(),
        _ => None,
    }
}
