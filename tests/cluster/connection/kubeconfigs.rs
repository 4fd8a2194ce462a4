//! Kubeconfigs as people and tools write them.

use serde_json::{Value, json};

use super::servers::{TlsMock, authority, base64, header};
use super::user::{KUBECONFIG, SECRET, User, with};
use crate::support::control_plane::ControlPlane;
use crate::support::have_programs;

/// Asserts that kubectl and a scan send the same `Authorization`, and returns it.
#[track_caller]
fn sent_by_both(server: &TlsMock, user: &User) -> String {
    let before = server.authorizations().len();
    user.assert_both_connect();
    let mut sent = server.authorizations().split_off(before);
    sent.dedup();
    assert_eq!(sent.len(), 1, "{sent:?}");
    sent.remove(0)
}

#[test]
fn an_empty_or_null_field_is_unset() {
    let Some(server) = ControlPlane::shared() else { return };
    let [certificate, key] = server.client_identity();
    for unset in [json!(""), Value::Null] {
        let all_unset =
            |fields: &str| Value::from_iter(fields.split(' ').map(|field| (field, unset.clone())));
        let cluster = all_unset("certificate-authority-data tls-server-name proxy-url");
        let cluster = with(&cluster, server.config()["clusters"][0]["cluster"].take());
        let user = all_unset(
            "token tokenFile username password as client-certificate client-key client-certificate-data client-key-data",
        );
        for login in [
            json!({"token": "admin-token"}),
            json!({"client-certificate": "crt", "client-key": "key"}),
            json!({"client-certificate-data": base64(&certificate), "client-key-data": base64(&key)}),
        ] {
            let user = User::new(&cluster, &with(&user, login));
            user.home.write("kube/crt", &certificate);
            user.home.write("kube/key", &key);
            user.assert_both_connect();
        }
    }
}

#[test]
fn wrapped_base64_and_unused_incomplete_entries_load_in_any_encoding() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    let wrapped: Vec<_> =
        base64(&authority()).as_bytes().chunks(64).map(|it| it.escape_ascii().to_string()).collect();
    let text = format!(
        "apiVersion: v1
kind: Config
preferences: null
current-context: only
clusters:
- name: only
  cluster:
    server: {}
    certificate-authority-data: |
      {}
    extensions: [{{name: empty, extension: null}}]
- name: bare
contexts:
- name: only
  context: {{cluster: only, user: only, namespace: ''}}
- name: half
  context: {{user: old}}
- name: none
  context: null
users:
- name: only
  user: {{token: stale, token: {SECRET}}}
- name: old
  user: {{auth-provider: {{name: gcp, config: null}}}}
- name: nameless
  user: {{auth-provider: {{}}}}
- name: plugin
  user: {{exec: {{command: none, args: null, env: null, provideClusterInfo: null, interactiveMode: ''}}}}
---
not: [read
",
        server.url(),
        wrapped.join("\n      ")
    );
    let utf16: Vec<u8> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let user = User::with_kubeconfig("");
    for bytes in [format!("\u{feff}{}", text.replace('\n', "\r\n")).into_bytes(), text.into_bytes()] {
        user.home.write(KUBECONFIG, bytes);
        assert_eq!(sent_by_both(&server, &user), format!("Bearer {SECRET}"));
    }
    user.home.write(KUBECONFIG, utf16);
    assert_eq!((user.kubectl().code, user.scan().code), (0, 0));
}

#[test]
fn of_several_credentials_the_same_one_is_sent() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    let exec = json!({"apiVersion": "client.authentication.k8s.io/v1beta1", "command": "false"});
    let oidc = json!({"name": "oidc", "config": {"idp-issuer-url": server.url(), "client-id": "a"}});
    for (entry, flags, sent) in [
        (json!({"token": "stale", "tokenFile": "token"}), "", "Bearer filed"),
        (json!({"token": "inline", "tokenFile": "absent"}), "", "Bearer inline"),
        (json!({"token": "inline", "exec": exec}), "", "Bearer inline"),
        (json!({"token": "inline", "auth-provider": oidc}), "", "Bearer inline"),
        (json!({"exec": exec}), "--token=flag", "Bearer flag"),
        (json!({"token": "inline"}), "--token= --kubeconfig=", "Bearer inline"),
        (json!({"username": "ann"}), "", "Basic YW5uOg=="),
        (json!({}), "--username=ann --password=pw", "Basic YW5uOnB3"),
        (json!({"client-key": "token"}), "--token=flag", "Bearer flag"),
    ] {
        let mut user = User::new(&server.cluster(), &entry);
        user.home.write("kube/token", "filed\r\n");
        user.flags = flags.split_whitespace().map(str::to_owned).collect();
        assert_eq!(sent_by_both(&server, &user), sent, "{entry}");
    }
    let with_login = with(&server.cluster(), json!({"server": server.url().replace("//", "//ann:p%77@")}));
    assert_eq!(sent_by_both(&server, &User::new(&with_login, &json!({"token": "t"}))), "Basic YW5uOnB3");
}

#[test]
fn no_credential_goes_over_plain_http_which_is_the_default_scheme() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    for url in [&server.mock.url, server.mock.url.trim_start_matches("http://")] {
        let mut user = User::new(&server.cluster(), &json!({"token": SECRET, "as": "ann"}));
        user.flags = vec![format!("--server={url}")];
        assert_eq!(sent_by_both(&server, &user), "");
    }
    assert!(
        server.mock.requests().iter().all(|request| header(&request.headers, "impersonate-user") == "ann")
    );
}

#[test]
fn a_path_in_the_servers_url_goes_before_each_request() {
    let server = TlsMock::start(|_| None);
    let cluster = with(&server.cluster(), json!({"server": server.url() + "/k8s/c-1/"}));
    User::new(&cluster, &json!({})).scan();
    assert_eq!(server.mock.requests()[0].path, "/k8s/c-1/version");
}

#[test]
fn what_kubectl_refuses_gets_an_error_that_names_the_cause_and_no_credential() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    let certificate = base64(&authority());
    let other_key = base64(&rcgen::KeyPair::generate().unwrap().serialize_pem());
    for (entry, message) in [
        (json!({"token": format!("{SECRET}\n")}), "the token holds a line break"),
        (json!({"tokenFile": "two-lines"}), "two-lines holds a line break"),
        (json!({"tokenFile": SECRET}), "cannot read the tokenFile"),
        (json!({"token": [SECRET]}), "line 1: a field of the user `only`"),
        (json!({"token": SECRET, "as": "ann\n"}), "a name to impersonate"),
        (json!({"client-certificate-data": certificate}), "has no client-key"),
        (json!({"client-certificate-data": certificate, "client-key": SECRET}), "cannot read the client-key"),
        (json!({"client-certificate-data": certificate, "client-key-data": SECRET}), "is not Base64"),
        (
            json!({"client-certificate-data": certificate, "client-key-data": base64(SECRET)}),
            "no unencrypted PEM key",
        ),
        (json!({"client-certificate-data": certificate, "client-key-data": other_key}), "does not belong"),
        (
            json!({"auth-provider": {"name": "gcp", "config": {"access-token": SECRET}}}),
            "use a credential plugin",
        ),
    ] {
        let user = User::new(&server.cluster(), &entry);
        user.home.write("kube/two-lines", format!("{SECRET}\n{SECRET}"));
        user.assert_both_fail(message);
    }
    for (fields, message) in [
        (json!({"proxy-url": format!("ftp://ann:{SECRET}@127.0.0.1:1")}), "proxy-url is not"),
        (json!({"server": format!("https://ann:{SECRET}/x@127.0.0.1:1")}), "server is not"),
        (json!({"certificate-authority-data": base64("text")}), "holds no PEM certificate"),
        (json!({"certificate-authority-data": "", "certificate-authority": "ca.crt"}), "kube/ca.crt"),
        (json!({"server": server.mock.url.replace("http", "https")}), "cannot reach the cluster"),
    ] {
        let mut user = User::new(&with(&server.cluster(), fields), &json!({"token": SECRET}));
        user.flags = vec!["--request-timeout=3s".to_owned()];
        user.assert_both_fail(message);
    }
    User::with_kubeconfig(&format!("users:\n- user: {{token: \"{SECRET}}}\n"))
        .assert_both_fail("cannot read the kubeconfig");
}

/// `User::scan` asserts both.
#[test]
fn no_value_in_any_field_gives_a_panic_or_shows_a_credential() {
    let server = TlsMock::start(|_| None);
    let fields = "token tokenFile password client-key client-key-data client-certificate client-certificate-data \
                  exec auth-provider as-groups as-user-extra extensions";
    let values = [
        json!(format!("{SECRET}\u{0}é\n")),
        json!([SECRET]),
        json!({"args": SECRET, "config": SECRET}),
        json!(true),
    ];
    for field in fields.split_whitespace() {
        for value in &values {
            let certificate = field.starts_with("client-key").then(|| base64(&authority()));
            let entry = json!({"username": "ann", "client-certificate-data": certificate, field: value});
            User::new(&server.cluster(), &entry).scan();
        }
    }
}
