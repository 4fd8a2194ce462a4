//! Chooses a proxy as Go's `httpproxy` does, which is what kubectl uses.

use std::net::IpAddr;

use http::Uri;
use ipnet::IpNet;
use percent_encoding::percent_decode_str;

#[derive(Clone)]
pub struct Proxy {
    /// Without the login, so that it can be shown.
    pub url: Uri,
    pub login: Option<Login>,
}

#[derive(Clone)]
pub struct Login {
    pub user: String,
    pub password: String,
}

impl Proxy {
    pub fn parse(text: &str) -> Option<Self> {
        let (mut url, login) = split_login(text)?;
        let scheme = url.scheme_str().filter(|it| ["http", "https", "socks5", "socks5h"].contains(it))?;
        if scheme.starts_with("socks") && url.port().is_none() {
            url = format!("socks5://{}:1080", url.host()?).parse().ok()?;
        }
        Some(Self { url, login })
    }

    /// As in Go, a variable that holds no address is ignored.
    pub fn from_environment(url: &Uri) -> Option<Self> {
        let variable = |name: &str| {
            let names = [name.to_uppercase(), name.to_owned()];
            names.iter().find_map(|name| std::env::var(name).ok().filter(|value| !value.is_empty()))
        };
        let proxy = Self::parse(&variable(&format!("{}_proxy", url.scheme_str()?))?)?;
        (!is_direct(url, &variable("no_proxy").unwrap_or_default())).then_some(proxy)
    }

    pub fn is_socks(&self) -> bool {
        self.url.scheme_str().is_some_and(|scheme| scheme.starts_with("socks"))
    }
}

/// Takes `user:password@` out of a URL. With no scheme it is `http`.
pub fn split_login(text: &str) -> Option<(Uri, Option<Login>)> {
    let (scheme, rest) = text.split_once("://").unwrap_or(("http", text));
    let authority = rest.split(['/', '?', '#']).next()?;
    let login = authority.rsplit_once('@').map(|(login, _)| login);
    let address = &rest[login.map_or(0, |login| login.len() + 1)..];
    let url: Uri = format!("{}://{address}", scheme.to_lowercase()).parse().ok()?;
    // A port that is no number is a password with a `/` in it, which must not be shown as an address.
    let port = url.authority()?.as_str().strip_prefix(url.host()?)?;
    if port.len() > 1 && url.port().is_none() {
        return None;
    }
    let login = login.map(|login| {
        let (user, password) = login.split_once(':').unwrap_or((login, ""));
        let decode = |text| percent_decode_str(text).decode_utf8_lossy().into_owned();
        Login { user: decode(user), password: decode(password) }
    });
    Some((url, login))
}

fn is_direct(url: &Uri, no_proxy: &str) -> bool {
    let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
    let address = host.parse().ok().map(|address: IpAddr| address.to_canonical());
    if host == "localhost" || address.is_some_and(|address| address.is_loopback()) {
        return true;
    }
    let host = host.to_lowercase();
    let port = url.port_u16().unwrap_or(if url.scheme_str() == Some("https") { 443 } else { 80 }).to_string();
    no_proxy.to_lowercase().split(',').map(str::trim).any(|entry| {
        if let Ok(network) = entry.parse::<IpNet>() {
            return address.is_some_and(|address| network.contains(&address));
        }
        let (name, own_port) = match entry.rsplit_once(':') {
            Some((name, port)) if entry.parse::<IpAddr>().is_err() => (name.trim_matches(['[', ']']), port),
            _ => (entry, ""),
        };
        let names_host = match (name.parse::<IpAddr>(), address) {
            (Ok(own), address) => Some(own.to_canonical()) == address,
            (Err(_), Some(_)) => false,
            (Err(_), None) => covers(name, &host),
        };
        entry == "*" || names_host && (own_port.is_empty() || own_port == port)
    })
}

/// `a.test` covers itself and its subdomains; `.a.test` and `*.a.test` cover only the subdomains.
fn covers(domain: &str, host: &str) -> bool {
    match domain.strip_prefix("*.").or(domain.strip_prefix('.')) {
        Some(parent) => host.ends_with(&format!(".{parent}")),
        None => !domain.is_empty() && (host == domain || host.ends_with(&format!(".{domain}"))),
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_proxy_is_read_as_go_reads_it() {
        for (server, direct, proxied) in [
            (
                "https://API.corp.test",
                "corp.test .corp.test *.corp.test CORP.Test api.corp.test corp.test:443 a,*,b ,corp.test,",
                "orp.test .api.corp.test corp.test:80 <local> , *corp.test 10.0.0.0/8 :443",
            ),
            (
                "https://10.1.2.3:6443",
                "10.0.0.0/8 10.9.9.9/8 10.1.2.3 10.1.2.3:6443 *",
                "10.1.2.3:443 10.2.0.0/16 2.3",
            ),
            ("https://[fd00::1]:6443", "fd00::/8 fd00:0::1 [fd00::1]:6443", "fd00::2 [fd00::1]:443"),
            ("http://127.8.0.1", "none", ""),
        ] {
            let is_direct = |no_proxy: &&str| super::is_direct(&server.parse().unwrap(), no_proxy);
            assert_eq!(direct.split_whitespace().find(|it| !is_direct(it)), None, "{server}");
            assert_eq!(proxied.split_whitespace().find(is_direct), None, "{server}");
        }
    }
}
