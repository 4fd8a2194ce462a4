//! A call of a function, as the server spells it.

use super::code::Code;
use super::error::{NotExportable, Translated};
use super::types::Type;
use crate::rule::cel::Function;

/// The minor release from which a new policy may use the function, if that is after policies became stable. It is one
/// later than the release that added it.
pub fn first_minor(name: &str) -> Option<u32> {
    match name {
        "isIP" | "ip" | "ip.isCanonical" | "isCIDR" | "cidr" => Some(31),
        "isSemver" | "semver" => Some(34),
        _ => None,
    }
}

/// Whether the function has a result for any operands of the right types.
pub fn never_fails(name: &str) -> bool {
    let names = "size dyn type string contains startsWith endsWith trim lowerAscii upperAscii split join replace image \
                 hasValue optional.of isQuantity isURL isIP isCIDR isSemver";
    names.split(' ').any(|own| own == name)
}

/// The operands are the receiver, if any, then the arguments.
pub fn call(function: &Function, operands: &[Code]) -> Translated<Code> {
    let name = function.name;
    match (name, operands) {
        ("-", [operand]) => return Ok(operand.minus()),
        // A term's parameter may hold an optional in one call and a plain value in the next.
        ("value", [operand]) if !operand.ty().is_optional() => return Ok(operand.clone()),
        ("hasValue", [operand]) if !operand.ty().is_optional() => return Ok(Code::bool(true)),
        _ => {}
    }
    let ty = result_type(name, operands.first().map_or(&Type::Dyn, Code::ty))
        .ok_or(NotExportable::Function(name))?;
    let code = match (function.expansion, operands.split_first().filter(|_| function.is_method)) {
        (Some(expansion), _) => expand(expansion, operands),
        (None, Some((receiver, arguments))) => {
            receiver.then(format_args!(".{name}({})", comma_separated(arguments)))
        }
        (None, None) => Code::primary(format!("{name}({})", comma_separated(operands))),
    };
    Ok(code.typed(if function.gives_optional { Type::optional(ty) } else { ty }))
}

/// None if the server has no such function for this first operand.
fn result_type(name: &'static str, first: &Type) -> Option<Type> {
    let is_number = |ty: &Type| matches!(ty, Type::Dyn | Type::Int | Type::Double | Type::Duration);
    let item = first.item();
    Some(match name {
        "string" if matches!(first, Type::Semver | Type::Quantity | Type::Other("url")) => return None,
        "major" | "minor" | "patch" => (*first == Type::Semver).then_some(Type::Int)?,
        "sum" => is_number(&item).then_some(item)?,
        "min" | "max" => (is_number(&item) || matches!(item, Type::String | Type::Bool)).then_some(item)?,
        "size" | "int" | "indexOf" | "lastIndexOf" | "compareTo" | "sign" | "family" | "prefixLength" => {
            Type::Int
        }
        "getHours" | "getMinutes" | "getSeconds" | "getMilliseconds" | "resolverOption" => Type::Int,
        "double" | "asApproximateFloat" => Type::Double,
        "string" | "trim" | "lowerAscii" | "upperAscii" | "join" | "replace" | "substring" | "charAt" => {
            Type::String
        }
        "getScheme" | "getHost" | "getHostname" | "getPort" | "getEscapedPath" => Type::String,
        "split" | "findAll" => Type::list(Type::String),
        "getQuery" => Type::Map(Box::new(Type::list(Type::String))),
        "quantity" | "add" | "sub" => Type::Quantity,
        "duration" => Type::Duration,
        "semver" => Type::Semver,
        "image" => Type::Image,
        "masked" => Type::Other("cidr"),
        "url" | "ip" | "cidr" | "bytes" | "type" => Type::Other(name),
        "value" | "optional.of" => first.present().clone(),
        _ if ["is", "contains", "sets.", "ip."].iter().any(|start| name.starts_with(start)) => Type::Bool,
        "startsWith" | "endsWith" | "hasValue" => Type::Bool,
        _ => Type::Dyn,
    })
}

/// Puts the operands in the place of `$0`, `$1` and so on.
fn expand(expansion: &str, operands: &[Code]) -> Code {
    let mut pieces = expansion.split('$');
    let start = pieces.next().unwrap_or_default().to_owned();
    Code::primary(pieces.fold(start, |text, piece| {
        match piece.get(..1).and_then(|digit| operands.get(digit.parse::<usize>().ok()?)) {
            Some(operand) => format!("{text}{}", operand.then(&piece[1..])),
            None => format!("{text}${piece}"),
        }
    }))
}

pub fn comma_separated(codes: &[Code]) -> String {
    codes.iter().map(Code::to_string).collect::<Vec<_>>().join(", ")
}
