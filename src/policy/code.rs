//! CEL source text, put together with no more parentheses than it needs.

use std::fmt;

use serde_json::Value as Json;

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
}

impl Code {
    /// A name, a literal, a call or a member.
    pub fn primary(text: impl Into<String>) -> Self {
        Self { text: text.into(), precedence: Precedence::Primary }
    }

    pub fn literal(value: &Json) -> Self {
        match value {
            Json::String(text) => Self::string(text),
            Json::Array(items) => Self::list(
                items.iter().map(|item| (Self::literal(item), false)),
                items.iter().all(Json::is_string),
            ),
            Json::Object(map) => {
                Self::map(map.iter().map(|(key, value)| (Self::string(key), Self::literal(value))))
            }
            Json::Number(_) if value.to_string().starts_with('-') => {
                Self { text: value.to_string(), precedence: Precedence::Not }
            }
            _ => Self::primary(value.to_string()),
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
        Self::primary(format!("\"{}\"", escaped.collect::<String>()))
    }

    /// The server refuses a literal of mixed types, so items are made `dyn` unless they are known to have one type.
    pub fn list(items: impl Iterator<Item = (Self, bool)>, have_one_type: bool) -> Self {
        let items = items.map(|(item, is_optional)| match (is_optional, have_one_type) {
            (true, _) => format!("?{item}"),
            (false, true) => item.text,
            (false, false) => format!("dyn({item})"),
        });
        Self::primary(format!("[{}]", items.collect::<Vec<_>>().join(", ")))
    }

    pub fn map(entries: impl Iterator<Item = (Self, Self)>) -> Self {
        let entries: Vec<String> = entries.map(|(key, value)| format!("{key}: dyn({value})")).collect();
        Self::primary(format!("{{{}}}", entries.join(", ")))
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
            (Some(value), _) => Self::primary((!value).to_string()),
            (_, Some(operand)) if self.precedence == Precedence::Not => Self::primary(operand),
            _ => Self {
                text: format!("!{}", self.parenthesized_below(Precedence::Primary)),
                precedence: Precedence::Not,
            },
        }
    }

    pub fn binary(&self, operator: Operator, right: &Self) -> Self {
        let (precedence, tighter) = match operator {
            Operator::Add | Operator::Subtract => (Precedence::Sum, Precedence::Product),
            Operator::Multiply | Operator::Divide | Operator::Remainder => {
                (Precedence::Product, Precedence::Not)
            }
            _ => (Precedence::Relation, Precedence::Sum),
        };
        let left = self.parenthesized_below(precedence.max(Precedence::Sum));
        Self {
            text: format!("{left} {} {}", operator.symbol(), right.parenthesized_below(tighter)),
            precedence,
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
            None => Self {
                text: format!(
                    "{} ? {} : {no}",
                    self.parenthesized_below(Precedence::Or),
                    yes.parenthesized_below(Precedence::Or)
                ),
                precedence: Precedence::Conditional,
            },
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
            return Self::primary(decisive.to_string());
        }
        if undecided.len() > 1 {
            return Self {
                text: undecided
                    .iter()
                    .map(|operand| operand.parenthesized_below(precedence))
                    .collect::<Vec<_>>()
                    .join(symbol),
                precedence,
            };
        }
        undecided.pop().unwrap_or_else(|| Self::primary((!decisive).to_string()))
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
