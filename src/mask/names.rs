//! Which names say that their value is a secret, and which values cannot be one.

use crate::document::{Kind, resolve_plain};

/// Anywhere in a word, as in `PGPASSWORD`.
const STEMS: [&str; 6] = ["password", "passwd", "passphrase", "secret", "token", "credential"];
/// At the end of a word, as in `DBPASS` and `APIKEY`.
const ENDINGS: [&str; 4] = ["pass", "pwd", "key", "keys"];
const WORDS: [&str; 8] = ["pw", "psk", "pin", "cred", "creds", "salt", "sig", "passcode"];
/// Only as the last word: `REDIS_AUTH` is a password, and `AUTH_MODE` is not.
const LAST_WORDS: [&str; 5] = ["auth", "authorization", "cookie", "signature", "bearer"];
const LOOKALIKES: [&str; 6] = ["bypass", "compass", "monkey", "valkey", "tokenizer", "tokenizers"];

/// A name that ends in one of these describes a secret, as `secretName` and `TOKEN_TTL` do.
const DESCRIPTIONS: &str = "name names namespace ref refs file files path dir directory url uri endpoint host \
    hostname port addr address server service issuer audience domain ttl timeout expiry expiration lifetime interval \
    seconds minutes hours days length size count limit type mode policy method algorithm provider enabled class";
/// So does one that starts with one of these, as `existingSecret` and `MAX_TOKENS` do.
const QUALIFIERS: [&str; 3] = ["existing", "max", "min"];

/// Whether an environment variable, flag, header or key of a ConfigMap with this name holds a secret.
pub fn is_secret_setting(name: &str) -> bool {
    if !may_be_secret(name) {
        return false;
    }
    // The prefix of an annotation only names its owner.
    let name = name.rsplit('/').next().unwrap_or(name);
    let is = |word: &str, other: &str| word.eq_ignore_ascii_case(other);
    let is_secret_word = |word: &str| {
        let (bytes, length) = (word.as_bytes(), word.len());
        let has_stem =
            |stem: &&str| bytes.windows(stem.len()).any(|part| part.eq_ignore_ascii_case(stem.as_bytes()));
        let has_ending = |ending: &&str| length >= ending.len() && is(&word[length - ending.len()..], ending);
        (STEMS.iter().any(has_stem)
            || ENDINGS.iter().any(has_ending)
            || WORDS.iter().any(|known| is(word, known)))
            && !LOOKALIKES.iter().any(|known| is(word, known))
    };
    let (Some(first), Some(last)) = (words(name).next(), words(name).last()) else { return false };
    (words(name).any(is_secret_word) || LAST_WORDS.iter().any(|known| is(last, known)))
        && !DESCRIPTIONS.split(' ').any(|known| is(last, known))
        && !QUALIFIERS.iter().any(|known| is(first, known))
}

/// The same for a field of an object or of Helm values. There a `key` is mostly a label's or a map's.
pub fn is_secret_field(name: &str) -> bool {
    const NAMES_OF_OTHER_THINGS: [&str; 3] = ["topologyKey", "LabelKeys", "PullSecrets"];
    is_secret_setting(name)
        && !matches!(name, "key" | "keys")
        && !NAMES_OF_OTHER_THINGS.iter().any(|ending| name.ends_with(ending))
}

/// A quick test for the first letters of the words above, since every key of an object comes through here.
pub fn may_be_secret(name: &str) -> bool {
    const STARTS: [&[u8]; 13] = [
        b"pas", b"sec", b"tok", b"cre", b"key", b"pw", b"psk", b"pin", b"sal", b"sig", b"aut", b"coo", b"bea",
    ];
    /// For each of the three positions and each byte, a bit for each start that allows the byte there.
    static ALLOWED: [[u16; 256]; 3] = {
        let (mut allowed, mut at) = ([[0; 256]; 3], 0);
        while at < STARTS.len() * 3 * 256 {
            let (start, position, byte) = (at / 768, at / 256 % 3, at % 256);
            if position >= STARTS[start].len() || STARTS[start][position] == (byte as u8).to_ascii_lowercase()
            {
                allowed[position][byte] |= 1 << start;
            }
            at += 1;
        }
        allowed
    };
    let (mut after_one, mut after_two) = (0, 0);
    let mut completes = |byte: u8| {
        let found = after_two & ALLOWED[2][usize::from(byte)] != 0;
        (after_one, after_two) = (ALLOWED[0][usize::from(byte)], after_one & ALLOWED[1][usize::from(byte)]);
        found
    };
    name.bytes().any(&mut completes) || completes(b' ')
}

/// The runs of ASCII letters, split also where `camelCase` starts a word.
fn words(name: &str) -> impl Iterator<Item = &str> {
    name.split(|c: char| !c.is_ascii_alphabetic()).flat_map(|mut run| {
        std::iter::from_fn(move || {
            let bytes = run.as_bytes();
            let hump = bytes
                .windows(2)
                .position(|pair| pair[0].is_ascii_lowercase() && pair[1].is_ascii_uppercase());
            let word;
            (word, run) = run.split_at(hump.map_or(run.len(), |at| at + 1));
            Some(word).filter(|word| !word.is_empty())
        })
    })
}

/// False for nothing, a boolean, and a reference to a value that is kept elsewhere.
pub fn can_be_secret(value: &str) -> bool {
    !matches!(resolve_plain(value).0, Kind::Null | Kind::Bool) && !is_reference(value)
}

/// `$NAME`, `${NAME}`, `$(NAME)`, `{{ .Values.name }}` or `<path:a#b>`, with no default that could be a secret.
fn is_reference(value: &str) -> bool {
    let inside = |open: &str, close: &str| {
        value.strip_prefix(open)?.strip_suffix(close).filter(|inside| !inside.contains(close))
    };
    let is_name = |name: &str| name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_');
    let is_upper_case =
        |name: &str| !name.is_empty() && name.bytes().all(|byte| byte.is_ascii_uppercase() || byte == b'_');
    value.strip_prefix('$').is_some_and(is_upper_case)
        || inside("${", "}").is_some_and(is_name)
        || inside("$(", ")").is_some()
        || inside("{{", "}}").is_some_and(|action| action.contains('.') && !action.contains('"'))
        || inside("<path:", ">").is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_of_secrets() {
        let secret = "DB_PASSWORD PGPASSWORD DB_PASS DBPASS MYSQL_PWD ADMIN_PASSWD apiKey APIKEY KEY SECRET_KEY_BASE \
            github.token --client-secret TOKEN2 X-Api-Key Authorization example.com/api-token REDIS_AUTH DBPassword";
        for name in secret.split(' ').chain(STEMS).chain(ENDINGS).chain(WORDS).chain(LAST_WORDS) {
            assert!(is_secret_setting(name), "{name}");
        }
        let plain = "PORT KEYCLOAK_HOST secretName secretKeyRef PASSWORD_FILE TOKEN_URL MAX_TOKENS AUTH_MODE \
            existingSecret PROXY_BYPASS VALKEY ssl-passthrough secrets.example.com/owner 日本";
        for name in plain.split(' ') {
            assert!(!is_secret_setting(name), "{name}");
        }
        assert!(
            is_secret_field("adminPassword") && !is_secret_field("key") && !is_secret_field("topologyKey")
        );
    }

    #[test]
    fn references_and_booleans_are_no_secrets() {
        for value in ["", "yes", "$DB_PASSWORD", "${PW}", "$(PW)", "{{ .Values.pw | quote }}", "<path:a#b>"] {
            assert!(!can_be_secret(value), "{value}");
        }
        for value in ["1", "$ecret", "${PW:-abc}", "$(A)x$(B)", "{{ .Values.pw | default \"abc\" }}"] {
            assert!(can_be_secret(value), "{value}");
        }
    }
}
