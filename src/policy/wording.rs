//! The text of a warning or a denial.

use super::code::Code;
use super::error::{NotExportable, Translated};
use super::translate::Translator;
use super::types::Type;
use crate::rule::Rule;
use crate::rule::cel::{Expr, Operator, Piece, Template};
use crate::rule::program::Arm;

/// The server may cut a warning at 256 characters, so the id and the link come first.
pub fn lead(rule: &Rule) -> String {
    // The author's page would not tell which entry is meant, so only an article's own link will do.
    let note = rule.note();
    let link = note.field_notes.first().and_then(|entry| entry.url.as_ref()).or(note.url.as_ref());
    on_one_line(&format!("{}{}: ", rule.id, link.map(|url| format!(" ({url})")).unwrap_or_default()))
}

/// For a finding whose own message cannot be worked out: the summary, and the help if that is always the same.
pub fn fallback(rule: &Rule) -> String {
    let fixed_help = |arm: &Arm| match arm.help.0.as_slice() {
        [Piece::Text(text)] => Some(text.clone()),
        _ => None,
    };
    let helps: Vec<_> = rule.program.arms.iter().map(fixed_help).collect();
    let help = helps[0].as_ref().filter(|_| helps.iter().all(|help| *help == helps[0]));
    on_one_line(&format!(
        "{}{}",
        rule.summary.trim(),
        help.map(|help| format!("; help: {help}")).unwrap_or_default()
    ))
}

/// The message and the help. `is_exact` turns false if the summary or a `…` stands in for a part.
pub fn message<'a>(translator: &mut Translator<'a>, rule: &Rule, arm: &'a Arm, is_exact: &mut bool) -> Code {
    let [message, help] = [&arm.message, &arm.help].map(|template| pieces(translator, template));
    *is_exact &= message.iter().chain(&help).all(Result::is_ok);
    let message: Translated<Vec<Code>> = message.into_iter().collect();
    let message = message.unwrap_or_else(|_| vec![Code::string(&on_one_line(rule.summary.trim()))]);
    let empty = Code::string("");
    let help = match help.iter().flatten().all(|piece| *piece == empty) {
        true => vec![Code::string(&format!("see `kubectl pitfalls explain {}`", rule.id))],
        false => help.into_iter().map(|piece| piece.unwrap_or_else(|_| Code::string("…"))).collect(),
    };
    let parts =
        message.into_iter().chain([Code::string("; help: ")]).chain(help).filter(|part| *part != empty);
    parts.reduce(|text, part| text.binary(Operator::Add, &part)).unwrap_or_else(|| empty.clone())
}

fn pieces<'a>(translator: &mut Translator<'a>, template: &'a Template) -> Vec<Translated<Code>> {
    let piece = |piece: &'a Piece| match piece {
        Piece::Text(text) => Ok(Code::string(&on_one_line(text))),
        Piece::Value(expr) => value(translator, expr),
    };
    template.0.iter().map(piece).collect()
}

fn value<'a>(translator: &mut Translator<'a>, expr: &'a Expr) -> Translated<Code> {
    if let Some(text) = translator.known_text(expr) {
        return Ok(Code::string(&on_one_line(&text)));
    }
    as_text(&translator.code(expr)?.otherwise(&Code::string("")))
}

fn as_text(value: &Code) -> Translated<Code> {
    let text = match value.ty() {
        Type::String => return Ok(value.clone()),
        Type::List(item) => {
            let item = as_text(&Code::primary("item").typed((**item).clone()))?;
            value.then(format_args!(r#".map(item, {item}).join(", ")"#))
        }
        Type::Bool | Type::Int | Type::Double | Type::Duration | Type::Other("ip" | "cidr") => {
            Code::primary(format!("string({value})"))
        }
        // Unlike `string`, this also takes a list or a map.
        Type::Dyn | Type::Map(_) => Code::primary(format!(r#""%s".format([{}])"#, value.as_dyn())),
        _ => return Err(NotExportable::Function("string")),
    };
    Ok(text.typed(Type::String))
}

/// The server takes no message with a line break.
fn on_one_line(text: &str) -> String {
    text.replace(['\r', '\n'], " ")
}
