//! The parts of a container image reference.

use super::name_has_placeholder;

#[derive(Debug, PartialEq, Eq)]
pub struct Image<'a> {
    /// `docker.io` for every spelling of Docker Hub.
    pub registry: &'a str,
    pub path: &'a str,
    pub tag: &'a str,
    pub digest: &'a str,
}

impl<'a> Image<'a> {
    pub fn parse(text: &'a str) -> Self {
        let (text, digest) = text.split_once('@').unwrap_or((text, ""));
        let is_host =
            |first: &str| first.contains(['.', ':']) || first == "localhost" || name_has_placeholder(first);
        let (registry, rest) = match split_outside_braces(text, b'/') {
            Some(("index.docker.io" | "registry-1.docker.io", rest)) => ("docker.io", rest),
            Some((first, rest)) if is_host(first) => (first, rest),
            _ => ("docker.io", text),
        };
        let (path, tag) = split_outside_braces(rest, b':').unwrap_or((rest, ""));
        Self { registry, path, tag, digest }
    }

    pub fn name(&self) -> &'a str {
        self.path.rsplit('/').next().unwrap_or_default()
    }
}

/// `${TAG:-1.0}` holds a colon that separates nothing.
fn split_outside_braces(text: &str, separator: u8) -> Option<(&str, &str)> {
    let mut depth = 0;
    let at = text.bytes().position(|byte| {
        depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        byte == separator && depth <= 0
    })?;
    Some((&text[..at], &text[at + 1..]))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn splits_references() {
        for (text, (registry, path, tag, digest)) in [
            ("redis:7.2", ("docker.io", "redis", "7.2", "")),
            ("index.docker.io/bitnami/redis", ("docker.io", "bitnami/redis", "", "")),
            (
                "mirror.example.com:5000/kube-proxy:v1.32.1",
                ("mirror.example.com:5000", "kube-proxy", "v1.32.1", ""),
            ),
            ("localhost/a/b:1@sha256:ab", ("localhost", "a/b", "1", "sha256:ab")),
            ("${HUB:-a/b}/app:${TAG:-1}", ("${HUB:-a/b}", "app", "${TAG:-1}", "")),
        ] {
            assert_eq!(Image::parse(text), Image { registry, path, tag, digest });
        }
    }
}
