//! Finds hosts in the text of a setting. Connection strings are often no valid URLs, so this is more lenient than `url`.

/// What follows `://` in these is a bucket, an identity or a path.
const SCHEMES_WITHOUT_HOST: [&str; 10] =
    ["s3", "s3a", "gs", "gcs", "az", "azblob", "spiffe", "file", "unix", "classpath"];
const WORDS_FOR_A_HOST: [&str; 7] =
    ["addr", "address", "server", "servers", "endpoint", "endpoints", "brokers"];

#[derive(Debug, PartialEq, Eq)]
pub struct Address<'t> {
    /// Empty outside a URL.
    pub scheme: &'t str,
    pub host: &'t str,
}

/// `text` is a list with commas. Text with white space in it is a script or prose, and has none.
pub fn addresses<'t>(setting: &str, text: &'t str) -> Vec<Address<'t>> {
    let text = text.trim();
    let may_be_bare = names_a_host(setting);
    if !may_be_bare && !text.contains(':') || text.contains(char::is_whitespace) {
        return Vec::new();
    }
    // A URL can list several hosts, as in `mongodb://a:27017,b:27017/shop`.
    let mut last_scheme = "";
    let read = |piece: &'t str| {
        let (scheme, host) = if let Some((before, rest)) = piece.split_once("://") {
            last_scheme = before.rsplit(|c: char| !c.is_ascii_alphanumeric()).next()?;
            // gRPC writes `dns:///host:443`.
            let rest = rest.strip_prefix('/').filter(|_| last_scheme == "dns").unwrap_or(rest);
            let authority = authority_of(rest);
            (last_scheme, without_port(authority).unwrap_or(authority))
        } else if let Some(rest) = piece.strip_prefix("git@") {
            ("", rest.split_once(':')?.0)
        } else if let Some((_, rest)) = piece.split_once("@tcp(") {
            // Go's MySQL driver writes `user:password@tcp(host:3306)/shop`.
            let inner = rest.rsplit_once(")/")?.0;
            ("", without_port(inner).unwrap_or(inner))
        } else if piece.contains(':') {
            (last_scheme, without_port(if last_scheme.is_empty() { piece } else { authority_of(piece) })?)
        } else {
            ("", may_be_bare.then_some(piece)?)
        };
        let is_on_network = !SCHEMES_WITHOUT_HOST.iter().any(|own| own.eq_ignore_ascii_case(scheme));
        (is_on_network && is_host(host)).then_some(Address { scheme, host })
    };
    text.split(',').filter_map(read).collect()
}

/// The `host:port` at the start of what follows `://`. JDBC puts its options after a semicolon.
fn authority_of(rest: &str) -> &str {
    let authority = rest.split(['/', '?', '#']).next().unwrap_or_default();
    authority.rsplit('@').next().unwrap_or_default().split(';').next().unwrap_or_default()
}

/// None unless the text ends in a port: a number, or a variable.
fn without_port(text: &str) -> Option<&str> {
    let (host, port) = text.split_once(':')?;
    let is_number = !port.is_empty() && port.bytes().all(|byte| byte.is_ascii_digit());
    (is_number || port.starts_with('$') && port.to_ascii_uppercase().contains("PORT")).then_some(host)
}

fn is_host(text: &str) -> bool {
    text.starts_with(|c: char| c.is_ascii_alphanumeric())
        && text.chars().all(|c| c.is_ascii_alphanumeric() || c == '.' || c == '-')
}

/// `DB_HOST`, `PGHOST` and `--server` do. A `VHOST` is a name within a server, and `HOSTNAME` as a word of its own is
/// often the program's own name.
fn names_a_host(setting: &str) -> bool {
    let word = setting.rsplit(['_', '-', '.']).next().unwrap_or_default().to_ascii_lowercase();
    let before = |ending: &str| word.strip_suffix(ending);
    match before("host").or(before("hosts")).or(before("hostname").filter(|start| !start.is_empty())) {
        Some(start) => !start.ends_with('v'),
        None => WORDS_FOR_A_HOST.contains(&word.as_str()),
    }
}

#[cfg(test)]
mod tests {
    use super::addresses;

    fn hosts(setting: &str, text: &str) -> String {
        addresses(setting, text).iter().map(|address| address.host).collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn finds_the_hosts_of_connection_strings() {
        for (text, expected) in [
            ("https://me:p@ss@a.example.com:8443/x?y=b.example.com", "a.example.com"),
            ("postgres://me:${PASSWORD}@a.example.com:$(DB_PORT)/shop\n", "a.example.com"),
            ("jdbc:postgresql://a.example.com/shop", "a.example.com"),
            ("jdbc:sqlserver://a.example.com:1433;databaseName=shop", "a.example.com"),
            ("mongodb://me:x@a.example.com:27017,b.example.com:27017/shop", "a.example.com b.example.com"),
            ("a.example.com:9092,b.example.com:9092", "a.example.com b.example.com"),
            ("dns:///a.example.com:443", "a.example.com"),
            ("git@a.example.com:team/shop.git", "a.example.com"),
            ("me:x@tcp(a.example.com:3306)/shop", "a.example.com"),
            ("https://a.example.com./v1", "a.example.com."),
        ] {
            assert_eq!(hosts("SETTING", text), expected, "{text}");
        }
    }

    #[test]
    fn finds_none_in_what_only_looks_like_an_address() {
        for text in [
            "a.example.com",
            "curl https://a.example.com",
            "https://$(REGION).example.com",
            "https://*.example.com",
            "s3://backups.example.com/daily",
            "spiffe://example.org/shop",
            "registry.example.com:5000/shop",
            "registry.example.com/shop:1",
            "postgres://me.example.com:pass/word@db",
            "http://[::1]:80",
            ":8080",
            "",
        ] {
            assert_eq!(hosts("SETTING", text), "", "{text}");
        }
    }

    #[test]
    fn a_bare_name_counts_in_a_setting_that_is_named_for_a_host() {
        for setting in ["DB_HOST", "PGHOST", "PGHOSTNAME", "--smtp.host", "dbHost", "HOSTS", "--server"] {
            assert_eq!(hosts(setting, "a.example.com"), "a.example.com", "{setting}");
        }
        for setting in ["HOSTNAME", "KC_HOSTNAME", "--hostname", "VHOST", "RABBITMQVHOST", "HOST_PATH", ""] {
            assert_eq!(hosts(setting, "a.example.com"), "", "{setting}");
        }
    }
}
