//! What the words of a command line mean to the kubelet, to a shell and to a JVM.

use super::function::{Function, global};
use crate::document::Node;
use crate::rule::cel::value::{EvalResult, Value};

pub static FUNCTIONS: &[Function] = &[
    global("referencesIn", 1, references_in).ours(),
    global("shellCall", 1, shell_call).ours().giving_optional(),
    global("jvmSizes", 2, jvm_sizes).ours(),
    global("flagsOf", 2, flags_of).ours(),
];

const SHELLS: [&str; 4] = ["sh", "bash", "ash", "dash"];

fn references_in<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    Ok(Value::list(references(args[0].str()?).into_iter().map(|(text, name)| {
        let is_kubelets = Value::Bool(text.starts_with("$("));
        Value::record([
            ("text", args[0].slice(text)),
            ("name", args[0].slice(name)),
            ("byKubelet", is_kubelets),
        ])
    })))
}

/// Each `$(NAME)`, `$NAME` and `${NAME…}`, with its name. To the kubelet, `$$` is an escaped dollar.
fn references(text: &str) -> Vec<(&str, &str)> {
    let length_of_name = |text: &str, also: &str| {
        text.find(|c: char| !c.is_ascii_alphanumeric() && !also.contains(c)).unwrap_or(text.len())
    };
    let (mut found, mut rest) = (Vec::new(), text);
    while let Some(start) = rest.find('$') {
        rest = &rest[start..];
        let (name, length) = match rest.as_bytes().get(1) {
            Some(b'$') => ("", 2),
            Some(b'(') => match 2 + length_of_name(&rest[2..], "_.-") {
                end if rest[end..].starts_with(')') => (&rest[2..end], end + 1),
                _ => ("", 2),
            },
            Some(b'{') => match rest[2..].find(['}', '$']).filter(|at| rest[2 + at..].starts_with('}')) {
                Some(inside) => (&rest[2..2 + length_of_name(&rest[2..], "_")], inside + 3),
                None => ("", 2),
            },
            _ => {
                let end = 1 + length_of_name(&rest[1..], "_");
                (&rest[1..end], end)
            }
        };
        found.extend((!name.is_empty()).then_some((&rest[..length], name)));
        rest = &rest[length..];
    }
    found
}

fn shell_call<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let items: Vec<Value<'a>> = args[0].items()?.collect();
    let words = items.iter().map(Value::str).collect::<EvalResult<Vec<_>>>()?;
    Ok(position_of_script(&words).map_or(Value::Absent, |at| {
        Value::record([("script", items[at].clone()), ("arguments", Value::list(items[at + 1..].to_vec()))])
    }))
}

/// `-c` takes no value: it makes the first word after the shell's options the script.
fn position_of_script(words: &[&str]) -> Option<usize> {
    let is_shell = |word: &&str| word.rsplit('/').next().is_some_and(|name| SHELLS.contains(&name));
    let (mut at, mut has_c) = (words.iter().position(is_shell)? + 1, false);
    while let Some(letters) = words.get(at)?.strip_prefix(['-', '+']) {
        at += 1;
        match letters {
            "" | "-" => break,
            long if long.starts_with('-') => {}
            short if short.bytes().all(|byte| byte.is_ascii_alphabetic()) => {
                has_c |= short.contains('c');
                // As in `-o pipefail`.
                at += short.matches(['o', 'O']).count();
            }
            _ => return None,
        }
    }
    (has_c && at < words.len()).then_some(at)
}

fn flags_of<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let mut items = Vec::new();
    for key in ["command", "args"] {
        items.extend(args[0].get(key)?.iter().filter_map(Value::as_list).flatten());
    }
    let texts: Vec<&str> = items.iter().map(|item| item.node().map_or("", Node::scalar)).collect();
    let words: Vec<(usize, &str)> = match position_of_script(&texts) {
        Some(at) => texts[at].split_inclusive('\n').flat_map(words_of_line).map(|word| (at, word)).collect(),
        None => texts.iter().copied().enumerate().collect(),
    };
    let flags = flags_after(args[1].str()?, &words).into_iter().map(|(at, name, value)| {
        let name = Value::text(name.replace('_', "-"));
        Value::record([("name", name), ("value", items[at].slice(value)), ("place", items[at].clone())])
    });
    Ok(Value::list(flags))
}

/// The words of a script's line, and then `;` unless the command goes on in the next.
fn words_of_line(line: &str) -> impl Iterator<Item = &str> {
    let continued = line.trim_end().strip_suffix('\\');
    let words = continued.unwrap_or(line).split_whitespace().take_while(|word| !word.starts_with('#'));
    words.chain(continued.is_none().then_some(";"))
}

/// Each `--name`, `--name=value` and `--name value`, with the position that came with its word. What precedes the
/// program belongs to a wrapper; if the program is not named, the image's entry point starts it.
fn flags_after<'w>(program: &str, words: &[(usize, &'w str)]) -> Vec<(usize, &'w str, &'w str)> {
    let is_program =
        |(_, word): &(usize, &str)| !word.starts_with('-') && word.rsplit('/').next() == Some(program);
    let start = words.iter().position(is_program).map_or(0, |at| at + 1);
    let own = words[start..].iter().take_while(|(_, word)| !matches!(*word, ";" | "&&" | "||" | "|" | "--"));
    let (mut own, mut flags) = (own.peekable(), Vec::new());
    while let Some(&(at, word)) = own.next() {
        let word = word.trim_matches(['"', '\'']);
        if word.starts_with("--") {
            let mut next = || {
                own.next_if(|(_, next)| !next.starts_with('-') && !next.contains('>')).map_or("", |it| it.1)
            };
            let (name, value) = word.split_once('=').unwrap_or_else(|| (word, next()));
            flags.push((at, name, value.trim_matches(['"', '\''])));
        }
    }
    flags
}

fn jvm_sizes<'a>(args: &[Value<'a>]) -> EvalResult<Value<'a>> {
    let ends_a_word = |c: char| c.is_whitespace() || "\"',;\\".contains(c);
    let sizes = args[0].str()?.split(args[1].str()?).skip(1).map(|rest| {
        let size = rest.split(ends_a_word).next().unwrap_or_default();
        let bytes = jvm_bytes(size).map(|bytes| ("bytes", Value::Int(bytes)));
        Value::record([("text", args[0].slice(size))].into_iter().chain(bytes))
    });
    Ok(Value::list(sizes))
}

/// `512m` or `4G`: the units are powers of 1024, in either case.
fn jvm_bytes(size: &str) -> Option<i64> {
    let (digits, unit) = size.split_at(size.find(|c: char| !c.is_ascii_digit()).unwrap_or(size.len()));
    let power = ["", "k", "m", "g", "t"].iter().position(|known| known.eq_ignore_ascii_case(unit))?;
    digits.parse::<i64>().ok()?.checked_mul(1 << (10 * power))
}

#[cfg(test)]
mod tests {
    use super::{jvm_bytes, position_of_script, references};

    #[test]
    fn finds_references_and_passes_over_escapes() {
        assert_eq!(
            references("$(a.b):$B/${C:-1} $$(D) $$$(E) $(date +%s) $é ${ $"),
            [("$(a.b)", "a.b"), ("$B", "B"), ("${C:-1}", "C"), ("$(E)", "E")]
        );
    }

    #[test]
    fn finds_the_script_after_the_options_of_a_shell() {
        for (line, position) in [
            ("sh -c run x", Some(2)),
            ("/bin/bash -euo pipefail -c run", Some(4)),
            ("tini -- bash --login -c -x -- run", Some(7)),
            ("sh run.sh -c file", None),
            ("python -c run x", None),
            ("sh -c", None),
            ("sh -c --", None),
        ] {
            assert_eq!(position_of_script(&Vec::from_iter(line.split(' '))), position, "{line}");
        }
    }

    #[test]
    fn reads_the_sizes_of_a_jvm() {
        assert_eq!(["2g", "512M", "1024"].map(jvm_bytes), [Some(2 << 30), Some(512 << 20), Some(1024)]);
        assert_eq!(["1.5g", "2gb", "$(HEAP)", "", "99999999999t"].map(jvm_bytes), [None; 5]);
    }
}
