//! Operators, functions and lookups.

use std::sync::Arc;

use cel::common::ast::operators;

use super::expression::{Lowered, Lowering, unknown};
use super::scope::is_identifier;
use crate::document::PathPattern;
use crate::model::{IndexBy, KindPattern};
use crate::rule::cel::compile_error::CompileError;
use crate::rule::cel::expr::{Expr, Level, Lookup, LookupKind, Variable};
use crate::rule::cel::functions;
use crate::rule::cel::operators::Operator;
use crate::rule::cel::pattern::{Pattern, PatternUse};
use crate::rule::cel::syntax::{Syntax, Word};

/// Each lookup, with the fewest and most arguments that it takes.
const LOOKUPS: [(&str, LookupKind, usize, usize); 9] = [
    ("named", LookupKind::ByValue, 2, 3),
    ("withField", LookupKind::ByValue, 3, 4),
    ("inNamespace", LookupKind::InNamespace, 1, 2),
    ("selectedBy", LookupKind::SelectedBy, 1, 1),
    ("nearlySelectedBy", LookupKind::NearlySelectedBy, 1, 1),
    ("selecting", LookupKind::Selecting, 1, 1),
    ("everywhere", LookupKind::Everywhere, 1, 1),
    ("complete", LookupKind::Complete, 1, 2),
    ("listable", LookupKind::Listable, 1, 1),
];

/// The variables, functions and lookups that Rust provides.
pub fn built_in_names() -> impl Iterator<Item = &'static str> {
    let special = ["table", "ownerInInput", "before", "changeOf", "syncPolicyOf", "orValue", "or"]
        .into_iter()
        .chain(PatternUse::ALL.map(PatternUse::name));
    let names = Variable::ALL.map(|(name, ..)| name).into_iter().chain(LOOKUPS.map(|(name, ..)| name));
    names.chain(special).chain(functions::all().map(|function| function.name))
}

impl<'l> Lowering<'l> {
    pub(super) fn call(
        &mut self,
        name: &str,
        receiver: Option<&'l Syntax>,
        arguments: &'l [Syntax],
    ) -> Lowered {
        match receiver {
            Some(&Syntax::Name(space))
                if self.is_namespace(self.parsed.word(space), name, arguments.len()) =>
            {
                self.function(&format!("{}.{name}", self.parsed.word(space)), None, arguments)
            }
            Some(receiver) => self.method(name, receiver, arguments),
            None if is_identifier(name) => self.global(name, arguments),
            None => self.operator(name, arguments),
        }
    }

    /// Whether `space.name(…)` calls a function such as `lists.range`, and not a method of a value called `lists`.
    fn is_namespace(&self, space: &str, name: &str, arguments: usize) -> bool {
        matches!(space, "optional" | "lists" | "sets" | "ip")
            && (functions::all().any(|function| {
                function.name.split_once('.') == Some((space, name))
                    && function.arguments.contains(&arguments)
            }) || !self.locals.contains(&space) && !self.scope.names().contains(&space))
    }

    fn operator(&mut self, name: &str, operands: &'l [Syntax]) -> Lowered {
        Ok(match (name, operands) {
            (operators::LOGICAL_NOT, [operand]) => Expr::Not(Box::new(self.value(operand)?)),
            (operators::LOGICAL_AND, _) => Expr::And(self.chain(name, operands)?),
            (operators::LOGICAL_OR, _) => Expr::Or(self.chain(name, operands)?),
            (operators::CONDITIONAL, [test, yes, no]) => {
                Expr::If(Box::new([self.value(test)?, self.lower(yes)?, self.lower(no)?]))
            }
            (operators::NEGATE, [operand]) => Expr::Call(&functions::NEGATE, vec![self.value(operand)?]),
            (operators::OPT_SELECT, [operand, field]) => {
                self.select(operand, literal(field, "a field")?, true)?
            }
            (operators::INDEX | operators::OPT_INDEX, [operand, index]) => {
                let (operand, index) = (Box::new(self.lower(operand)?), Box::new(self.value(index)?));
                Expr::Index {
                    optional: name == operators::OPT_INDEX || operand.is_optional(),
                    operand,
                    index,
                }
            }
            _ => match (Operator::from_symbol(name.trim_matches(['_', '@'])), operands) {
                (Some(operator), [left, right]) => {
                    Expr::Binary(operator, Box::new([self.value(left)?, self.value(right)?]))
                }
                _ => return self.global(name, operands),
            },
        })
    }

    /// `a && b && c` as one list.
    fn chain(&mut self, operator: &str, operands: &'l [Syntax]) -> Result<Vec<Expr>, CompileError> {
        let mut chain = Vec::new();
        for operand in operands {
            match (self.value(operand)?, operator) {
                (Expr::And(inner), operators::LOGICAL_AND) | (Expr::Or(inner), operators::LOGICAL_OR) => {
                    chain.extend(inner)
                }
                (other, _) => chain.push(other),
            }
        }
        Ok(chain)
    }

    fn method(&mut self, name: &str, receiver: &'l Syntax, arguments: &'l [Syntax]) -> Lowered {
        match (name, arguments, PatternUse::ALL.into_iter().find(|usage| usage.name() == name)) {
            ("orValue", [fallback], _) => Ok(Expr::Otherwise {
                operands: Box::new([self.lower(receiver)?, self.value(fallback)?]),
                optional: false,
            }),
            ("or", [fallback], _) => Ok(Expr::Otherwise {
                operands: Box::new([self.lower(receiver)?, self.lower(fallback)?]),
                optional: true,
            }),
            (_, [pattern], Some(usage)) => {
                let source = self.value(pattern)?;
                let pattern = match source.as_constant_str() {
                    Some(literal) if self.scope.is_thorough() => {
                        Pattern::checked(literal).map_err(CompileError::new)?
                    }
                    Some(literal) => Pattern::literal(literal),
                    None => Pattern::Computed,
                };
                Ok(Expr::Match(usage, Box::new([self.value(receiver)?, source]), Box::new(pattern)))
            }
            _ => self.function(name, Some(receiver), arguments),
        }
    }

    fn global(&mut self, name: &str, arguments: &'l [Syntax]) -> Lowered {
        if let Some(defined) = self.defined(name, arguments)? {
            return Ok(defined);
        }
        if let Some(&(_, how, fewest, most)) = LOOKUPS.iter().find(|(own, ..)| *own == name) {
            if !(fewest..=most).contains(&arguments.len()) {
                return Err(CompileError::new(format!(
                    "`{name}` does not take {} arguments",
                    arguments.len()
                )));
            }
            return self.lookup(name, how, arguments);
        }
        match (name, arguments) {
            ("table", _) => self.table(arguments),
            ("ownerInInput", [object]) => Ok(Expr::OwnerInInput(Box::new(self.value(object)?))),
            ("before" | "changeOf" | "syncPolicyOf", [operand]) => {
                // Each reads the old state, as `oldObject` does.
                self.depends_on(Level::OBJECT);
                self.uses.add_variable(Variable::OldObject);
                Ok(match name {
                    "before" => Expr::Before(Box::new(self.lower(operand)?)),
                    "changeOf" => Expr::ChangeOf(Box::new(self.value(operand)?)),
                    _ => Expr::SyncPolicyOf(Box::new(self.value(operand)?)),
                })
            }
            ("matches", [text, rest @ ..]) => self.method(name, text, rest),
            _ => self.function(name, None, arguments),
        }
    }

    fn function(&mut self, name: &str, receiver: Option<&'l Syntax>, arguments: &'l [Syntax]) -> Lowered {
        let same_style = || functions::all().filter(|function| function.is_method == receiver.is_some());
        let Some(function) = functions::find(name, receiver.is_some()) else {
            let known = same_style().map(|function| function.name);
            if receiver.is_some() {
                return Err(unknown("method", name, known));
            }
            let known = known.chain(self.scope.names()).chain(LOOKUPS.map(|(own, ..)| own));
            return Err(self
                .scope
                .misuse(name, arguments.len())
                .unwrap_or_else(|| unknown("function", name, known)));
        };
        if !function.arguments.contains(&arguments.len()) {
            return Err(CompileError::new(format!("`{name}` does not take {} arguments", arguments.len())));
        }
        let operands = receiver.into_iter().chain(arguments);
        let operands = operands
            .map(|operand| if function.takes_optional { self.lower(operand) } else { self.value(operand) });
        Ok(Expr::Call(function, operands.collect::<Result<_, _>>()?))
    }

    fn lookup(&mut self, name: &str, how: LookupKind, arguments: &'l [Syntax]) -> Lowered {
        let (kind, rest) = match how {
            LookupKind::SelectedBy | LookupKind::NearlySelectedBy => (KindPattern::Workload, arguments),
            _ => (
                KindPattern::parse(self.literal_text(&arguments[0], "a kind")?).map_err(CompileError::new)?,
                &arguments[1..],
            ),
        };
        let (index_by, rest) = match how {
            LookupKind::ByValue if name == "named" => (IndexBy::Name, rest),
            LookupKind::ByValue => {
                let path =
                    PathPattern::parse(self.literal_text(&rest[0], "a path")?).map_err(CompileError::new)?;
                (IndexBy::Field(path), &rest[1..])
            }
            LookupKind::SelectedBy | LookupKind::NearlySelectedBy => (IndexBy::PodLabels, rest),
            LookupKind::Selecting => (IndexBy::Selector, rest),
            _ => (IndexBy::Namespace, rest),
        };
        self.calls_everywhere |= how == LookupKind::Everywhere;
        self.depends_on(match how {
            LookupKind::Everywhere => Level::SCAN,
            LookupKind::InNamespace | LookupKind::Complete | LookupKind::Listable if rest.is_empty() => {
                Level::NAMESPACE
            }
            _ => Level::OBJECT,
        });
        let lookup = Arc::new(Lookup { slot: self.scope.new_slot(), how, kind, index_by });
        self.uses.lookups.push(lookup.clone());
        Ok(Expr::Lookup(lookup, rest.iter().map(|argument| self.value(argument)).collect::<Result<_, _>>()?))
    }

    fn table(&mut self, arguments: &'l [Syntax]) -> Lowered {
        let (name, filter) = match arguments {
            [name] => (name, None),
            [name, column, value] => (name, Some((self.literal_text(column, "a column")?, value))),
            _ => return Err(CompileError::new("`table` takes a name, or a name, a column and a value")),
        };
        let (name, tables) = (self.literal_text(name, "a table")?, self.scope.tables());
        let table = tables.iter().find(|(own, _)| *own == name).map(|(_, table)| Arc::clone(table));
        let table = table.ok_or_else(|| unknown("table", name, tables.iter().map(|(own, _)| *own)))?;
        let Some((column, value)) = filter else { return Ok(Expr::Table(table, None)) };
        if self.scope.is_thorough() && !table.columns().any(|own| own == column) {
            let found: Vec<_> = table.columns().take(10).map(|own| format!("`{own}`")).collect();
            let help = format!(
                "the first line of {name}.tsv names the columns, separated by tabs. It has {}",
                found.join(", ")
            );
            return Err(CompileError::new(format!("unknown column `{column}`")).with_help(help));
        }
        Ok(Expr::Table(table, Some(Box::new((column.to_owned(), self.value(value)?)))))
    }

    fn literal_text(&self, syntax: &'l Syntax, what: &str) -> Result<&'l str, CompileError> {
        Ok(self.parsed.word(literal(syntax, what)?))
    }
}

fn literal(syntax: &Syntax, what: &str) -> Result<Word, CompileError> {
    match syntax {
        Syntax::String(text) => Ok(*text),
        _ => Err(CompileError::new(format!("{what} must be named by a string literal"))),
    }
}
