//! Text that another tool replaces before the manifest is applied.

/// Whether envsubst, SOPS, argocd-vault-plugin or a template engine will fill in a part of this text.
#[inline]
pub fn has_placeholder(text: &str) -> bool {
    let bytes = text.as_bytes();
    // The search for one byte pays only for a longer text.
    let has_bracket = match bytes.len() {
        ..16 => bytes.iter().any(|&byte| matches!(byte, b'{' | b'<')),
        _ => memchr::memchr2(b'{', b'<', bytes).is_some(),
    };
    text.starts_with("ENC[") || has_bracket && has_enclosed_name(text)
}

fn has_enclosed_name(text: &str) -> bool {
    let encloses = |open: &str, close: &str| {
        text.contains(open) && text.find(open).is_some_and(|at| text[at..].contains(close))
    };
    encloses("${", "}") || encloses("{{", "}}") || text.contains("<path:") && has_vault_path(text)
}

/// `<path:PATH#KEY>`, where `#VERSION` and `| MODIFIER` may follow the key.
fn has_vault_path(text: &str) -> bool {
    text.split("<path:")
        .skip(1)
        .any(|rest| rest.split_once('>').is_some_and(|(inside, _)| inside.contains('#')))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vault_paths_are_placeholders_and_markup_is_not() {
        for text in ["<path:kv/a#b>", "db:<path:kv/a#b#2>", "<path:kv/a#b | base64encode>"] {
            assert!(has_placeholder(text), "{text}");
        }
        for text in ["<path:kv/a>", "<path d='#a'>", "a < b", "<path:a#b"] {
            assert!(!has_placeholder(text), "{text}");
        }
    }
}
