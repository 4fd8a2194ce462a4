//! Go never sends `localhost` or 127.0.0.1 through a proxy, so the server goes by two other names for loopback.

use serde_json::json;

use super::servers::{Proxy, TlsMock, port_of, tls_front};
use super::user::{SECRET, User, with};
use crate::support::have_programs;
use crate::support::process::free_port;

const NAME: &str = "LOCALHOST";
const ADDRESS: &str = "0.0.0.0";

fn user(server: &TlsMock, url: &str, proxy_url: &str, env: &[(&str, &str)]) -> User {
    let cluster = with(&server.cluster(), json!({"server": url, "proxy-url": proxy_url}));
    let mut user = User::new(&cluster, &json!({"token": SECRET}));
    user.env = env.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
    user
}

#[track_caller]
fn assert_both_use(proxy: &Proxy, user: &User, expected: &str) {
    user.assert_kubectl_connects();
    assert_eq!(proxy.take_use(), expected, "kubectl with {:?}", user.env);
    user.assert_scan_connects();
    assert_eq!(proxy.take_use(), expected, "{:?}", user.env);
}

#[test]
fn no_proxy_exempts_the_same_servers() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let (server, proxy) = (TlsMock::start(|_| None), Proxy::start());
    let (proxy_url, with_port) =
        (format!("http://127.0.0.1:{}", proxy.port), format!("localhost:{}", server.port));
    for (host, no_proxy, expected) in [
        (NAME, ",other.test,", "CONNECT"),
        (NAME, "<local>", "CONNECT"),
        (NAME, "host,.localhost,localhost:1", "CONNECT"),
        (NAME, ", LocalHost ,", ""),
        (NAME, "other.test,*", ""),
        (NAME, &with_port, ""),
        (ADDRESS, "10.0.0.0/8,not/a/range", "CONNECT"),
        (ADDRESS, "<local>,0.0.0.0/8", ""),
        ("127.0.0.1", "", ""),
    ] {
        let env = [("https_proxy", proxy_url.as_str()), ("NO_PROXY", no_proxy)];
        assert_both_use(
            &proxy,
            &user(&server, &format!("https://{host}:{}", server.port), "", &env),
            expected,
        );
    }
}

#[test]
fn a_proxy_may_be_written_in_the_same_ways() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let (server, proxy) = (TlsMock::start(|_| None), Proxy::start());
    let (at, over_tls) =
        (format!("127.0.0.1:{}", proxy.port), format!("127.0.0.1:{}", tls_front(proxy.port)));
    let url = format!("https://{NAME}:{}", server.port);
    for (proxy_url, expected) in [
        (at.clone(), "CONNECT"),
        (format!("ann:p%40ss@{at}"), "CONNECT ann:p@ss"),
        (format!("HTTP://ann:p@ss@{at}/"), "CONNECT ann:p@ss"),
        (format!("https://ann:pw@{over_tls}"), "CONNECT ann:pw"),
        (format!("socks5://{at}"), "SOCKS"),
        (format!("socks5://ann:p%3Aw@{at}"), "SOCKS ann:p:w"),
        (format!("socks5h://{at}"), "SOCKS"),
    ] {
        assert_both_use(&proxy, &user(&server, &url, "", &[("HTTPS_PROXY", &proxy_url)]), expected);
    }
    let plain = format!("http://{NAME}:{}", port_of(&server.mock.url));
    assert_both_use(
        &proxy,
        &user(&server, &plain, "", &[("HTTP_PROXY", &format!("ann:pw@{at}"))]),
        "GET ann:pw",
    );
    assert_both_use(&proxy, &user(&server, &plain, "", &[("HTTPS_PROXY", &at)]), "");
    assert_both_use(&proxy, &user(&server, &url, "", &[("HTTP_PROXY", &at), ("ALL_PROXY", &at)]), "");
}

#[test]
fn proxy_url_wins_over_the_environment_and_holds_for_loopback() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let (server, proxy) = (TlsMock::start(|_| None), Proxy::start());
    let closed = format!("127.0.0.1:{}", free_port());
    let env = [("HTTPS_PROXY", closed.as_str()), ("NO_PROXY", "127.0.0.1,*")];
    let through = |proxy_url: String| user(&server, &server.url(), &proxy_url, &env);
    assert_both_use(&proxy, &through(format!("http://127.0.0.1:{}", proxy.port)), "CONNECT");
    for scheme in ["http", "socks5"] {
        let message = format!("through the proxy {scheme}://{closed}");
        through(format!("{scheme}://ann:{SECRET}@{closed}")).assert_both_fail(&message);
    }
}
