//! The label selector of `-l`. It is applied here and not by the server, so that other objects remain evidence.

use std::str::FromStr;
use std::sync::LazyLock;

use regex::Regex;

use crate::document::Node;

/// One requirement, with the comma after it.
static REQUIREMENT: LazyLock<Regex> = LazyLock::new(|| {
    let pattern = r"(?x-u) ^ \s* (?:
          ! \s* (?<absent> [[:alnum:]][\w./-]* )
        | (?<key> [[:alnum:]][\w./-]* ) (?:
              \s* (?<sign> ==? | != | < | > ) \s* (?<value> [\w.-]* )
            | \s+ (?<word> in | notin ) \s* \( (?<values> [\w.,\s-]* ) \)
          )?
        ) \s* (?: , \s* (?<more> [!\w] ) | $ )";
    Regex::new(pattern).expect("the tests below compile it")
});

#[derive(Clone, Debug, Default)]
pub struct Selector(Vec<(String, Test)>);

#[derive(Clone, Debug)]
enum Test {
    Exists,
    Absent,
    In(Vec<String>),
    NotIn(Vec<String>),
    Below(i64),
    Above(i64),
}

impl Selector {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn matches(&self, object: Node<'_>) -> bool {
        self.matches_labels(|key| object.str_at(&["metadata", "labels", key]))
    }

    pub fn matches_labels<'a>(&self, label: impl Fn(&str) -> Option<&'a str>) -> bool {
        self.0.iter().all(|(key, test)| test.passes(label(key)))
    }

    /// From `matchLabels` and `matchExpressions`.
    pub fn read(selector: Node<'_>) -> Self {
        let entries = |node: Node<'_>, key| {
            Vec::from_iter(
                node.get(key)
                    .into_iter()
                    .flat_map(Node::children)
                    .map(|it| (it.key().to_owned(), it.scalar().to_owned())),
            )
        };
        let labels =
            entries(selector, "matchLabels").into_iter().map(|(key, value)| (key, Test::In(vec![value])));
        let expressions =
            selector.get("matchExpressions").into_iter().flat_map(Node::children).map(|expression| {
                let values = entries(expression, "values").into_iter().map(|(_, value)| value).collect();
                let test = match expression.str_at(&["operator"]) {
                    Some("Exists") => Test::Exists,
                    Some("DoesNotExist") => Test::Absent,
                    Some("NotIn") => Test::NotIn(values),
                    _ => Test::In(values),
                };
                (expression.str_at(&["key"]).unwrap_or_default().to_owned(), test)
            });
        Self(labels.chain(expressions).collect())
    }
}

impl Test {
    fn passes(&self, label: Option<&str>) -> bool {
        let is_in = |values: &[String]| values.iter().any(|value| Some(value.as_str()) == label);
        let number = || label.and_then(|label| label.parse::<i64>().ok());
        match self {
            Self::Exists => label.is_some(),
            Self::Absent => label.is_none(),
            Self::In(values) => is_in(values),
            Self::NotIn(values) => !is_in(values),
            Self::Below(bound) => number().is_some_and(|number| number < *bound),
            Self::Above(bound) => number().is_some_and(|number| number > *bound),
        }
    }
}

impl FromStr for Selector {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let (mut requirements, mut rest) = (Vec::new(), text.trim());
        while !rest.is_empty() {
            let error = || format!("`{rest}` is no selector such as app=web,tier!=db or 'env in (a,b)'");
            let found = REQUIREMENT.captures(rest).ok_or_else(error)?;
            let either = |a, b| found.name(a).or(found.name(b)).map_or("", |part| part.as_str());
            let operand = either("value", "values");
            let values = || operand.split(',').map(|value| value.trim().to_owned()).collect();
            let test = match either("sign", "word") {
                "" if found.name("absent").is_some() => Test::Absent,
                "" => Test::Exists,
                "!=" | "notin" => Test::NotIn(values()),
                "<" => Test::Below(operand.parse().map_err(|_| error())?),
                ">" => Test::Above(operand.parse().map_err(|_| error())?),
                _ => Test::In(values()),
            };
            requirements.push((either("key", "absent").to_owned(), test));
            rest = found.name("more").map_or("", |more| &rest[more.start()..]);
        }
        Ok(Self(requirements))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_what_kubectl_reads() {
        let labels = [("app", "web"), ("example.com/rank", "5"), ("blank", "")];
        let label = |key: &str| labels.iter().find(|(own, _)| *own == key).map(|(_, value)| *value);
        let selects = |text: &str| {
            let selector: Selector = text.parse().unwrap();
            selector.0.iter().all(|(key, test)| test.passes(label(key)))
        };
        for text in
            ["", "app", "!tier", "app == web", "tier!=db", "blank=", "app in (db, web), example.com/rank>4"]
        {
            assert!(selects(text), "{text}");
        }
        for text in
            ["tier", "app=web,!app", "app=db", "tier=", "app notin (web)", "example.com/rank<5", "app>1"]
        {
            assert!(!selects(text), "{text}");
        }
    }

    #[test]
    fn refuses_the_rest() {
        for text in
            ["=web", "app=web,", "app web", "app in web", "app in (a", "!app=web", "app>x", "a,,b", "a=é"]
        {
            assert!(text.parse::<Selector>().is_err(), "{text}");
        }
    }
}
