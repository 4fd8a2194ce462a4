//! Flux's `postBuild`: Bash's `${VARIABLE}` forms, on the text of each built object.

use rustc_hash::FxHashMap;

/// Far more than anyone nests defaults.
const MOST_DEPTH: usize = 32;

#[derive(Debug, Default)]
pub(super) struct Variables {
    /// None for a value that is not to be had, such as a Secret's.
    pub values: FxHashMap<String, Option<String>>,
    /// A source is not in the input, and may define any name.
    pub lacks_a_source: bool,
}

/// Flux refuses the text. It holds the variable's name, as far as it has one.
#[derive(Debug, PartialEq, Eq)]
pub(super) struct BadSubstitution(pub String);

impl Variables {
    /// What is unknown or undefined stays as `${NAME}`, which rules take for a placeholder.
    pub fn substitute(&self, text: &str) -> Result<String, BadSubstitution> {
        let (mut result, mut rest) = (String::with_capacity(text.len()), text);
        self.until(&mut rest, false, 0, &mut result)?;
        Ok(result)
    }

    /// Consumes the text to its end or, inside a `${`, to the closing brace. False if that brace is missing.
    fn until(
        &self,
        rest: &mut &str,
        is_inside: bool,
        depth: usize,
        result: &mut String,
    ) -> Result<bool, BadSubstitution> {
        while let Some(at) = rest.find(|c| c == '$' || is_inside && c == '}') {
            let (before, from) = rest.split_at(at);
            *result += before;
            if let Some(after) = from.strip_prefix('}') {
                *rest = after;
                return Ok(true);
            } else if let Some(after) = from.strip_prefix("${") {
                *rest = after;
                *result += &self.expression(rest, depth)?;
            } else {
                *rest = from.strip_prefix("$$").unwrap_or(&from[1..]);
                result.push('$');
            }
        }
        *result += std::mem::take(rest);
        Ok(!is_inside)
    }

    /// `rest` starts after the `${`.
    fn expression(&self, rest: &mut &str, depth: usize) -> Result<String, BadSubstitution> {
        let asks_length = rest.starts_with('#');
        let from = &rest[usize::from(asks_length)..];
        let (name, after) =
            from.split_at(from.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(from.len()));
        let mut operation = String::new();
        *rest = after;
        let is_known_form = after.starts_with(['}', ':', '=', ',', '^', '/', '#', '%']);
        if name.is_empty()
            || !is_known_form
            || depth > MOST_DEPTH
            || !self.until(rest, true, depth + 1, &mut operation)?
        {
            return Err(BadSubstitution(name.to_owned()));
        }
        let unknown = format!("${{{name}}}");
        let value = match self.values.get(name) {
            Some(Some(value)) => Some(value.as_str()),
            None if !self.lacks_a_source => None,
            _ => return Ok(unknown),
        };
        let default =
            [":=", ":-", ":?", ":+", "="].into_iter().find_map(|operator| operation.strip_prefix(operator));
        Ok(match (value, default, operation.as_str()) {
            (value, Some(default), _) => {
                value.filter(|value| !value.is_empty()).unwrap_or(default).to_owned()
            }
            (Some(value), _, "") if asks_length => value.len().to_string(),
            (Some(value), _, "") => value.to_owned(),
            (Some(value), _, ",,") => value.to_lowercase(),
            (Some(value), _, "^^") => value.to_uppercase(),
            (Some(value), _, operation) => replaced(value, operation).unwrap_or(unknown),
            (None, ..) => unknown,
        })
    }
}

/// `${NAME/from/to}` and `${NAME//from/to}`, as in a domain that is made into a name.
fn replaced(value: &str, operation: &str) -> Option<String> {
    let (count, rest) =
        operation.strip_prefix("//").map_or((1, operation.strip_prefix('/')), |it| (usize::MAX, Some(it)));
    let (from, to) =
        rest.filter(|rest| !rest.starts_with(['#', '%']) && !rest.contains('\\'))?.split_once('/')?;
    (!from.is_empty()).then(|| value.replacen(from, to, count))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn forms_are_filled_in_as_flux_fills_them() {
        let values = [("A", Some("a.b")), ("EMPTY", Some("")), ("SECRET", None)];
        let values = values.map(|(name, value)| (name.to_owned(), value.map(str::to_owned)));
        let mut variables = Variables { values: values.into_iter().collect(), lacks_a_source: false };
        for (text, result) in [
            ("x ${A} $A $$ $${A} }", "x a.b $A $ ${A} }"),
            ("${EMPTY:=d} ${NONE:-d} ${NONE=d} ${A:=d}", "d d d a.b"),
            ("${NONE:=${EMPTY:=${A}}}", "a.b"),
            ("${SECRET:=d} ${NONE} ${A:1:1}", "${SECRET} ${NONE} ${A}"),
            ("${A^^} ${A/./-} ${#A}", "A.B a-b 3"),
        ] {
            assert_eq!(variables.substitute(text).as_deref(), Ok(result), "{text}");
        }
        for text in ["${A-d}", "${a.b}", "${{ x }}", "${A", "${A:=x", &"${A:=".repeat(100_000)] {
            assert!(variables.substitute(text).is_err());
        }
        variables.lacks_a_source = true;
        assert_eq!(variables.substitute("${NONE:=d}").unwrap(), "${NONE}");
    }
}
