//! CEL source text, put together with no more parentheses than it needs, and so that its types agree.

use std::fmt;

use serde_json::Value as Json;

use super::types::Type;
use crate::rule::cel::Operator;

/// How tightly an expression binds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Precedence {
    Conditional,
    Or,
    And,
    Relation,
    Sum,
    Product,
    Not,
    Primary,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Code {
    text: String,
    precedence: Precedence,
    ty: Type,
}

impl Code {
    /// A name, a literal, a call or a member, of the type `dyn`.
    pub fn primary(text: impl Into<String>) -> Self {
        Self { text: text.into(), precedence: Precedence::Primary, ty: Type::Dyn }
    }

    pub fn typed(self, ty: Type) -> Self {
        Self { ty, ..self }
    }

    pub fn ty(&self) -> &Type {
        &self.ty
    }

    pub fn bool(value: bool) -> Self {
        Self::primary(value.to_string()).typed(Type::Bool)
    }

    pub fn literal(value: &Json) -> Self {
        match value {
            Json::String(text) => Self::string(text),
            Json::Array(items) => {
                let codes: Vec<_> = items.iter().map(|item| (Self::literal(item), false)).collect();
                let is_like_first = |item: &Json| Type::of_scalar(item) == codes[0].0.ty;
                Self::list_of(&codes, items.iter().all(is_like_first))
            }
            Json::Object(map) => {
                Self::map(map.iter().map(|(key, value)| (Self::string(key), Self::literal(value))).collect())
            }
            _ => {
                let text = value.to_string();
                let precedence = if text.starts_with('-') { Precedence::Not } else { Precedence::Primary };
                Self { text, precedence, ty: Type::of_scalar(value) }
            }
        }
    }

    /// In double quotes, which YAML's single quotes leave readable.
    pub fn string(text: &str) -> Self {
        let escaped = text.chars().map(|character| match character {
            '"' | '\\' => format!("\\{character}"),
            '\n' => "\\n".to_owned(),
            _ if character.is_control() => format!("\\u{:04x}", u32::from(character)),
            _ => character.to_string(),
        });
        Self::primary(format!("\"{}\"", escaped.collect::<String>())).typed(Type::String)
    }

    /// Each item, and whether it is left out when absent.
    pub fn list(items: &[(Self, bool)]) -> Self {
        let is_like_first =
            |(item, _): &(Self, bool)| item.ty == items[0].0.ty && item.ty.is_from_a_library();
        Self::list_of(items, items.len() == 1 || items.iter().all(is_like_first))
    }

    /// The server refuses a literal of mixed types, so items are made `dyn` unless they are known to have one type.
    fn list_of(items: &[(Self, bool)], have_one_type: bool) -> Self {
        let texts = items.iter().map(|(item, may_be_left_out)| {
            match (*may_be_left_out && item.ty.is_optional(), have_one_type) {
                (true, true) => format!("?{item}"),
                (true, false) => format!("?{}", item.then(".optMap(item, dyn(item))")),
                (false, true) => item.to_string(),
                (false, false) => item.as_dyn().text,
            }
        });
        let item = match items.first().filter(|_| have_one_type) {
            Some((item, true)) => item.ty.present().clone(),
            Some((item, false)) => item.ty.clone(),
            None if items.iter().any(|(item, may_be_left_out)| item.ty.is_optional() && !may_be_left_out) => {
                Type::optional(Type::Dyn)
            }
            None => Type::Dyn,
        };
        Self::primary(format!("[{}]", texts.collect::<Vec<_>>().join(", "))).typed(Type::list(item))
    }

    pub fn map(entries: Vec<(Self, Self)>) -> Self {
        let has_plain_keys =
            entries.iter().all(|(key, _)| key.text.starts_with('"') && key.text.ends_with('"'));
        let first = entries.first().map(|(_, value)| value.ty.clone()).filter(Type::is_from_a_library);
        let one_type = first.filter(|first| entries.iter().all(|(_, value)| value.ty == *first));
        let texts = entries.iter().map(|(key, value)| {
            let key = if has_plain_keys { key.clone() } else { key.as_dyn() };
            format!("{key}: {}", if one_type.is_some() { value.clone() } else { value.as_dyn() })
        });
        let text = format!("{{{}}}", texts.collect::<Vec<_>>().join(", "));
        Self::primary(text).typed(Type::Map(Box::new(one_type.unwrap_or(Type::Dyn))))
    }

    pub fn as_dyn(&self) -> Self {
        Self::primary(format!("dyn({self})"))
    }

    /// An optional stays as it is.
    pub fn as_optional(&self) -> Self {
        if self.ty.is_optional() {
            return self.clone();
        }
        Self::primary(format!("optional.of({self})")).typed(Type::optional(self.ty.clone()))
    }

    /// A field.
    pub fn select(&self, field: &str, is_optional: bool) -> Self {
        self.member(is_optional, |mark| format!(".{mark}{field}"))
    }

    pub fn index(&self, index: &Self, is_optional: bool) -> Self {
        let fits = matches!((self.ty.present(), &index.ty), (Type::List(_), Type::Int) | (_, Type::Dyn))
            || !matches!(self.ty.present(), Type::List(_)) && matches!(index.ty, Type::String | Type::Int);
        self.member(is_optional, |mark| {
            format!("[{mark}{}]", if fits { index.clone() } else { index.as_dyn() })
        })
    }

    fn member(&self, is_optional: bool, suffix: impl Fn(&str) -> String) -> Self {
        let is_optional = is_optional || self.ty.is_optional();
        let (code, ty) = (self.then(suffix(if is_optional { "?" } else { "" })), self.ty.member());
        code.typed(if is_optional { Type::optional(ty) } else { ty })
    }

    /// `orValue`, or `or` if the fallback is an optional too.
    pub fn otherwise(&self, fallback: &Self) -> Self {
        match (self.ty.is_optional(), fallback.ty.is_optional()) {
            (false, false) => self.clone(),
            (false, true) => self.as_optional(),
            (true, is_optional) => {
                // What an index into `dyn` gives has an open type, which the fallback would settle.
                let is_open = *self.ty.present() == Type::Dyn && self.text.ends_with(']') && !is_optional;
                let fallback = if is_open { fallback.as_dyn() } else { fallback.clone() };
                let (own, ty) = match self.ty.present().common(fallback.ty.present()) {
                    Some(ty) => (self.clone(), ty),
                    None => (self.then(".optMap(item, dyn(item))"), Type::Dyn),
                };
                let code =
                    own.then(format_args!(".{}({fallback})", if is_optional { "or" } else { "orValue" }));
                code.typed(if is_optional { Type::optional(ty) } else { ty })
            }
        }
    }

    /// Evaluates `value` once, and this with `name` standing for it. The server has no `cel.bind`.
    pub fn with_binding(&self, name: &Self, value: &Self) -> Self {
        let text = match self.ty {
            Type::Bool => format!("[{value}].exists({name}, {self})"),
            _ => format!("[{value}].map({name}, {self})[0]"),
        };
        Self::primary(text).typed(self.ty.clone())
    }

    /// Whether the name stands in the text as a whole word.
    pub fn mentions(&self, name: &str) -> bool {
        self.text.split(name).skip(1).any(|rest| !rest.starts_with(|c: char| c.is_alphanumeric() || c == '_'))
    }

    pub fn as_bool(&self) -> Option<bool> {
        self.text.parse().ok()
    }

    /// The server's parser takes at most 100,000 characters.
    pub fn is_too_long(&self) -> bool {
        self.text.len() > 100_000
    }

    pub fn is_empty_list(&self) -> bool {
        self.text == "[]"
    }

    /// `suffix` is `.field`, `[index]` or `.method(…)`.
    pub fn then(&self, suffix: impl fmt::Display) -> Self {
        Self::primary(format!("{}{suffix}", self.parenthesized_below(Precedence::Primary)))
    }

    pub fn negated(&self) -> Self {
        match (self.as_bool(), self.text.strip_prefix('!')) {
            (Some(value), _) => Self::bool(!value),
            (_, Some(operand)) if self.precedence == Precedence::Not => {
                Self::primary(operand).typed(Type::Bool)
            }
            _ => self.prefixed('!').typed(Type::Bool),
        }
    }

    pub fn minus(&self) -> Self {
        self.prefixed('-')
    }

    fn prefixed(&self, symbol: char) -> Self {
        let text = format!("{symbol}{}", self.parenthesized_below(Precedence::Primary));
        Self { text, precedence: Precedence::Not, ty: self.ty.clone() }
    }

    pub fn binary(&self, operator: Operator, right: &Self) -> Self {
        let (precedence, tighter) = match operator {
            Operator::Add | Operator::Subtract => (Precedence::Sum, Precedence::Product),
            Operator::Multiply | Operator::Divide | Operator::Remainder => {
                (Precedence::Product, Precedence::Not)
            }
            _ => (Precedence::Relation, Precedence::Sum),
        };
        let is_ordering = precedence == Precedence::Relation
            && !matches!(operator, Operator::Equal | Operator::NotEqual | Operator::In);
        if is_ordering && [&self.ty, &right.ty].contains(&&Type::Quantity) {
            let order = self.then(format_args!(".compareTo({right})")).typed(Type::Int);
            return order.binary(operator, &Self::literal(&0.into()));
        }
        let common = match (operator, &right.ty) {
            (Operator::In, Type::Map(_)) => self.ty.common(&Type::String),
            (Operator::In, ty) => self.ty.common(&ty.item()),
            // With `dyn` on one side, the other still decides which operator is meant.
            (_, ty) if self.ty == Type::Dyn && !matches!(ty, Type::List(_)) => Some(ty.clone()),
            (_, Type::Dyn) if !matches!(self.ty, Type::List(_)) => Some(self.ty.clone()),
            (_, ty) => self.ty.common(ty),
        };
        let (left, right) =
            if common.is_some() { (self.clone(), right.clone()) } else { (self.as_dyn(), right.as_dyn()) };
        let left = left.parenthesized_below(precedence.max(Precedence::Sum));
        Self {
            text: format!("{left} {} {}", operator.symbol(), right.parenthesized_below(tighter)),
            precedence,
            ty: if precedence == Precedence::Relation { Type::Bool } else { common.unwrap_or(Type::Dyn) },
        }
    }

    pub fn all(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::join_with(operands, false, " && ", Precedence::And)
    }

    pub fn any(operands: impl IntoIterator<Item = Self>) -> Self {
        Self::join_with(operands, true, " || ", Precedence::Or)
    }

    pub fn choose(&self, yes: Self, no: Self) -> Self {
        match self.as_bool() {
            Some(true) => yes,
            Some(false) => no,
            None if yes == no => yes,
            None if yes.ty.is_optional() != no.ty.is_optional() => {
                self.choose(yes.as_optional(), no.as_optional())
            }
            None => {
                let (ty, yes, no) = match yes.ty.common(&no.ty) {
                    Some(ty) => (ty, yes, no),
                    None if yes.ty.is_optional() => (Type::optional(Type::Dyn), yes.as_dyn(), no.as_dyn()),
                    None => (Type::Dyn, yes.as_dyn(), no.as_dyn()),
                };
                let [test, yes] = [self, &yes].map(|code| code.parenthesized_below(Precedence::Or));
                Self { text: format!("{test} ? {yes} : {no}"), precedence: Precedence::Conditional, ty }
            }
        }
    }

    fn join_with(
        operands: impl IntoIterator<Item = Self>,
        decisive: bool,
        symbol: &str,
        precedence: Precedence,
    ) -> Self {
        let mut undecided: Vec<Self> =
            operands.into_iter().filter(|operand| operand.as_bool() != Some(!decisive)).collect();
        if undecided.iter().any(|operand| operand.as_bool() == Some(decisive)) {
            return Self::bool(decisive);
        }
        if undecided.len() > 1 {
            return Self {
                text: undecided
                    .iter()
                    .map(|operand| operand.parenthesized_below(precedence))
                    .collect::<Vec<_>>()
                    .join(symbol),
                precedence,
                ty: Type::Bool,
            };
        }
        undecided.pop().unwrap_or_else(|| Self::bool(!decisive))
    }

    fn parenthesized_below(&self, precedence: Precedence) -> String {
        if self.precedence >= precedence { self.text.clone() } else { format!("({})", self.text) }
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn parentheses_keep_the_meaning() {
        let [a, b, c] = ["a", "b", "c"].map(Code::primary);
        assert_eq!(a.binary(Operator::Subtract, &b.binary(Operator::Subtract, &c)).text, "a - (b - c)");
        assert_eq!(Code::all([Code::any([a.clone(), b.clone()]), c.negated()]).text, "(a || b) && !c");
        assert_eq!(Code::all([a.negated(), b.clone()]).negated().text, "!(!a && b)");
        assert_eq!(a.choose(b, c).then(".size()").text, "(a ? b : c).size()");
    }

    #[test]
    fn a_string_stays_one_literal() {
        assert_eq!(Code::string("\"a\\\n\u{1b}").text, r#""\"a\\\n\u001b""#);
    }
}
