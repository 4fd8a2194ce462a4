//! An expression with every name resolved.

use std::borrow::Cow;
use std::sync::Arc;

use super::constant::Constant;
use super::functions::Function;
use super::operators::Operator;
use super::pattern::{Pattern, PatternUse};
use super::syntax::LoopKind;
use super::table::Table;
use crate::model::{IndexBy, KindPattern};

/// Evaluation waits mostly for memory, so a node is kept small. A plain tag is quicker to read than one in a niche.
#[derive(Debug)]
#[repr(u8)]
pub enum Expr {
    Constant(Constant),
    /// `string`, `int` and so on, to compare with `type(x)`.
    Type(&'static str),
    Variable(Variable),
    /// A variable of `each`, by depth.
    Each(usize),
    /// A loop variable or a parameter, by position.
    Local(usize),
    Term(Arc<Definition>),
    Apply(Arc<Definition>, Vec<Expr>),
    Select {
        optional: bool,
        operand: Box<Expr>,
        field: Cow<'static, str>,
    },
    Index {
        operand: Box<Expr>,
        index: Box<Expr>,
        optional: bool,
    },
    Has(Box<Expr>, Cow<'static, str>),
    /// Each item, and whether it is left out when absent.
    List(Vec<(Expr, bool)>),
    Map(Vec<(Expr, Expr)>),
    Not(Box<Expr>),
    And(Vec<Expr>),
    Or(Vec<Expr>),
    If(Box<[Expr; 3]>),
    /// `orValue`, or `or` where the fallback is an optional too.
    Otherwise {
        operands: Box<[Expr; 2]>,
        optional: bool,
    },
    Binary(Operator, Box<[Expr; 2]>),
    Loop(Box<Loop>),
    /// The operands are the text and the regular expression.
    Match(PatternUse, Box<[Expr; 2]>, Box<Pattern>),
    Call(&'static Function, Vec<Expr>),
    Lookup(Arc<Lookup>, Vec<Expr>),
    /// All rows, or those with a value in a column.
    Table(Arc<Table>, Option<Box<(String, Expr)>>),
    OwnerInInput(Box<Expr>),
    /// The operand's value in the old state.
    Before(Box<Expr>),
    ChangeOf(Box<Expr>),
    SyncPolicyOf(Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Variable {
    Object,
    PodSpec,
    Container,
    IsInit,
    Fragment,
    Stored,
    Live,
    FilePath,
    KubeVersion,
    UpgradeTo,
    Remark,
    RequestedApis,
    OldObject,
    Operation,
    Kustomizations,
}

impl Variable {
    pub const ALL: [(&str, Self, Level); 15] = [
        ("object", Self::Object, Level::OBJECT),
        ("podSpec", Self::PodSpec, Level::POD_SPEC),
        ("container", Self::Container, Level::CONTAINER),
        ("isInit", Self::IsInit, Level::CONTAINER),
        ("fragment", Self::Fragment, Level::OBJECT),
        ("stored", Self::Stored, Level::OBJECT),
        ("live", Self::Live, Level::OBJECT),
        ("filePath", Self::FilePath, Level::OBJECT),
        ("kubeVersion", Self::KubeVersion, Level::SCAN),
        ("upgradeTo", Self::UpgradeTo, Level::SCAN),
        ("remark", Self::Remark, Level::OBJECT),
        ("requestedApis", Self::RequestedApis, Level::SCAN),
        ("oldObject", Self::OldObject, Level::OBJECT),
        ("operation", Self::Operation, Level::OBJECT),
        ("kustomizations", Self::Kustomizations, Level::OBJECT),
    ];
}

#[derive(Debug)]
pub struct Loop {
    pub kind: LoopKind,
    pub range: Expr,
    /// It binds the index or key, then the value.
    pub has_two_variables: bool,
    pub filter: Option<Expr>,
    pub body: Expr,
}

#[derive(Debug)]
pub struct Lookup {
    /// Where an evaluator caches the index of this lookup.
    pub slot: usize,
    pub how: LookupKind,
    pub kind: KindPattern,
    pub index_by: IndexBy,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum LookupKind {
    ByValue,
    InNamespace,
    SelectedBy,
    NearlySelectedBy,
    Selecting,
    Everywhere,
    Complete,
    Listable,
}

/// The narrowest thing that a value depends on, and so how long it can be cached.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Level(pub usize);

impl Level {
    pub const SCAN: Self = Self(0);
    pub const NAMESPACE: Self = Self(1);
    pub const OBJECT: Self = Self(2);
    pub const POD_SPEC: Self = Self(3);
    pub const CONTAINER: Self = Self(4);
    pub const MAX_EACH: usize = 8;

    pub const fn each(depth: usize) -> Self {
        Self(Self::CONTAINER.0 + 1 + depth)
    }
}

/// What an expression reads, through its terms too.
#[derive(Clone, Debug, Default)]
pub struct Uses {
    variables: u16,
    pub lookups: Vec<Arc<Lookup>>,
}

impl Uses {
    pub fn variable(&self, variable: Variable) -> bool {
        self.variables & 1 << variable as u16 != 0
    }

    pub fn lookups_of(&self, how: LookupKind) -> impl Iterator<Item = &Lookup> {
        self.lookups.iter().map(|lookup| &**lookup).filter(move |lookup| lookup.how == how)
    }

    pub(super) fn add_variable(&mut self, variable: Variable) {
        self.variables |= 1 << variable as u16;
    }

    pub fn extend(&mut self, other: &Self) {
        self.variables |= other.variables;
        for lookup in &other.lookups {
            if !self.lookups.iter().any(|known| known.slot == lookup.slot) {
                self.lookups.push(lookup.clone());
            }
        }
    }
}

#[derive(Debug)]
pub struct Compiled {
    pub expr: Expr,
    pub level: Level,
    pub uses: Uses,
    /// How deep evaluation can recurse.
    pub height: usize,
}

/// A term, a `let` or a constant under `data`.
#[derive(Debug)]
pub struct Definition {
    /// Its key in the file: `name`, or `name(parameter, ...)`.
    pub signature: Cow<'static, str>,
    /// Where an evaluator caches the value.
    pub slot: usize,
    pub parameters: usize,
    pub body: Compiled,
}

impl Definition {
    pub fn name(&self) -> &str {
        self.signature.split_once('(').map_or(&self.signature, |(name, _)| name)
    }
}

impl Expr {
    /// Its direct parts; not the bodies of the terms that it uses.
    pub fn operands(&self) -> Vec<&Self> {
        match self {
            Self::Constant(_)
            | Self::Type(_)
            | Self::Variable(_)
            | Self::Each(_)
            | Self::Local(_)
            | Self::Term(_) => Vec::new(),
            Self::Apply(_, operands)
            | Self::And(operands)
            | Self::Or(operands)
            | Self::Call(_, operands)
            | Self::Lookup(_, operands) => operands.iter().collect(),
            Self::Select { operand, .. }
            | Self::Has(operand, _)
            | Self::Not(operand)
            | Self::Before(operand)
            | Self::ChangeOf(operand)
            | Self::SyncPolicyOf(operand)
            | Self::OwnerInInput(operand) => vec![operand],
            Self::Otherwise { operands, .. } | Self::Binary(_, operands) | Self::Match(_, operands, _) => {
                operands.iter().collect()
            }
            Self::Index { operand, index, .. } => vec![operand, index],
            Self::List(items) => items.iter().map(|(item, _)| item).collect(),
            Self::Map(entries) => entries.iter().flat_map(|(key, value)| [key, value]).collect(),
            Self::If(parts) => parts.iter().collect(),
            Self::Loop(looped) => {
                [&looped.range].into_iter().chain(&looped.filter).chain([&looped.body]).collect()
            }
            Self::Table(_, filter) => filter.iter().map(|filter| &filter.1).collect(),
        }
    }

    #[inline]
    pub fn as_constant_str(&self) -> Option<&str> {
        if let Self::Constant(Constant::String(text)) = self { Some(text) } else { None }
    }

    /// Whether the value may be absent. At run time a present optional is just its value.
    pub fn is_optional(&self) -> bool {
        match self {
            Self::Select { optional, .. }
            | Self::Index { optional, .. }
            | Self::Otherwise { optional, .. } => *optional,
            Self::Term(definition) | Self::Apply(definition, _) => definition.body.expr.is_optional(),
            Self::Before(operand) => operand.is_optional(),
            Self::If(parts) => parts[1].is_optional() || parts[2].is_optional(),
            Self::Call(function, _) => function.gives_optional,
            Self::Variable(variable) => *variable == Variable::RequestedApis,
            _ => false,
        }
    }
}
