//! A piece of text that every match of a regular expression holds, found without parsing it in full.

/// The longest run of plain characters outside all groups. Empty where that would prove nothing.
pub(super) fn required_text(pattern: &str) -> String {
    // A flag such as `(?i)` changes what plain characters match.
    if pattern.match_indices("(?").any(|(at, _)| !pattern[at..].starts_with("(?:")) {
        return String::new();
    }
    let (mut runs, mut depth, mut rest) = (vec![String::new()], 0, pattern);
    while let Some(first) = rest.chars().next() {
        let Some(length) = token_length(rest, first) else { return String::new() };
        rest = &rest[length..];
        depth += i32::from(first == '(') - i32::from(first == ')');
        let is_optional = rest.starts_with(['?', '*', '{', '+']);
        match (first, runs.last_mut()) {
            ('|', _) if depth == 0 => return String::new(),
            ('a'..='z' | 'A'..='Z' | '0'..='9' | '-' | '_' | '/' | '=' | ':', Some(run))
                if depth == 0 && !is_optional =>
            {
                run.push(first)
            }
            _ => runs.push(String::new()),
        }
    }
    runs.into_iter().max_by_key(String::len).unwrap_or_default()
}

/// Of the character, escape, class or count that starts `rest`. None for one that takes a real parser.
fn token_length(rest: &str, first: char) -> Option<usize> {
    match first {
        '\\' => rest[1..]
            .starts_with(|c: char| {
                c.is_ascii_punctuation() && c != '<' && c != '>' || "wWdDsSnrt".contains(c)
            })
            .then_some(2),
        '{' => Some(rest.find('}')? + 1),
        '[' => {
            let inside = &rest[1..rest.find(']')?];
            (!matches!(inside, "" | "^") && !inside.contains('[') && !inside.ends_with('\\'))
                .then_some(inside.len() + 2)
        }
        _ => Some(first.len_utf8()),
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    use super::*;

    #[test]
    fn finds_the_longest_plain_run() {
        for (pattern, required) in [
            ("(^|/)ingress-nginx/controller(-chroot)?([:@][^/]*)?$", "ingress-nginx/controller"),
            (r"^abcd?\.ef{12345}", "abc"),
            ("[(]xy[|)]", "xy"),
            ("abc|d", ""),
            ("(?i)abc", ""),
            (r"\x41bc", ""),
            ("[]abc]", ""),
        ] {
            assert_eq!(required_text(pattern), required, "{pattern}");
        }
    }

    #[test]
    fn every_match_holds_it() {
        let pieces = r"a a b b ab - ( ) (?: (?i) | ? * + {0} {1,2} [ ] [^ \ \\ \d . ^ $";
        let pattern =
            proptest::collection::vec(proptest::sample::select(Vec::from_iter(pieces.split(' '))), 1..7);
        let config = Config { cases: 1000, failure_persistence: None, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let result = runner.run(&pattern, |pieces| {
            let (pattern, required) = (pieces.concat(), required_text(&pieces.concat()));
            let Some(regex) = (!required.is_empty()).then(|| regex::Regex::new(&pattern).ok()).flatten()
            else {
                return Ok(());
            };
            for text in ["", "a", "b", "A", "aa", "ab", "ba", "bb", "-", "1", "]", "a1b", "a]b"] {
                prop_assert!(!regex.is_match(text) || text.contains(&required), "{pattern} on {text}");
            }
            Ok(())
        });
        result.unwrap();
    }
}
