//! `auth-provider: oidc`, with a provider that accepts each refresh token once.

use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::process::Stdio;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::json;

use super::servers::{TlsMock, authority, base64, header};
use super::user::{KUBECONFIG, SECRET, User};
use crate::support::mock::{Reply, Request};
use crate::support::{Run, assert_has, have_programs};

const EXPIRED: u64 = 1;
const VALID: u64 = 4_000_000_000;

fn id_token(number: usize, expiry: u64) -> String {
    format!("e30.{}.{SECRET}-{number}", BASE64_URL_SAFE_NO_PAD.encode(json!({"exp": expiry}).to_string()))
}

struct Provider {
    server: TlsMock,
    /// The valid refresh token is `hunter2-refresh-N`.
    refreshes: Arc<AtomicUsize>,
}

impl Provider {
    /// Its tokens expire at `expiry`; with None it sends no ID token.
    fn start(expiry: Option<u64>, knows_client: fn(&Request) -> bool) -> Self {
        let (refreshes, url) = (Arc::new(AtomicUsize::new(0)), Arc::new(OnceLock::<String>::new()));
        let (count, own_url) = (refreshes.clone(), url.clone());
        let server = TlsMock::start(move |request| {
            if request.path == "/realm/.well-known/openid-configuration" {
                return Some(Reply::Json(json!({"token_endpoint": format!("{}/token", own_url.wait())})));
            }
            let valid = format!("refresh_token={SECRET}-refresh-{}", count.load(Ordering::SeqCst));
            if !knows_client(request) || !request.body.split('&').any(|field| field == valid) {
                let error = json!({"error": "invalid_grant", "error_description": request.body});
                return Some(Reply::Raw("400 Bad Request", error.to_string()));
            }
            let number = count.fetch_add(1, Ordering::SeqCst) + 1;
            // Time for a signal, or for another scan, to come between the refresh and its answer.
            std::thread::sleep(Duration::from_millis(300));
            Some(Reply::Json(json!({
                "access_token": "unused", "refresh_token": format!("{SECRET}-refresh-{number}"),
                "id_token": expiry.map(|expiry| id_token(number, expiry)),
            })))
        });
        url.set(server.url()).unwrap();
        Self { server, refreshes }
    }

    fn refreshes(&self) -> usize {
        self.refreshes.load(Ordering::SeqCst)
    }

    /// `more` are further lines of the provider's config.
    fn user(&self, cluster: &TlsMock, more: &str) -> User {
        let user = User::with_kubeconfig(&format!(
            "# Ask Ann before you edit this.
apiVersion: v1
kind: Config
current-context: only
unknown-to-kubectl: {{kept: true}}
clusters: [{{name: only, cluster: {}}}]
contexts:
- {{name: only, context: {{cluster: only, user: only}}}}
- {{name: second, context: {{cluster: only, user: only, namespace: second}}}}
users:
- name: only
  user:
    auth-provider:
      name: oidc
      config:
        idp-issuer-url: {}/realm/
        idp-certificate-authority: idp.crt
        client-id: kube
        id-token: {} # renewed by itself
        refresh-token: {SECRET}-refresh-0
        {more}
",
            cluster.cluster(),
            self.server.url(),
            id_token(0, EXPIRED),
        ));
        user.home.write("idp.crt", authority());
        user
    }
}

#[test]
fn kubectl_and_scans_take_turns_to_refresh_and_neither_is_logged_out() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let cluster = TlsMock::start(|_| None);
    type KnowsClient = fn(&Request) -> bool;
    let clients: [(&str, KnowsClient); 3] = [
        ("", |request| request.body.contains("client_id=kube") && !request.body.contains("client_secret")),
        ("client-secret: a b", |request| request.body.contains("client_secret=a+b")),
        ("client-secret: a b", |request| {
            header(&request.headers, "authorization") == format!("Basic {}", base64("kube:a+b"))
        }),
    ];
    for (secret, knows_client) in clients {
        let provider = Provider::start(Some(EXPIRED), knows_client);
        let user = provider.user(&cluster, secret);
        for _ in 0..2 {
            user.assert_scan_connects();
            let sent = cluster.authorizations().pop().unwrap();
            assert_eq!(sent, format!("Bearer {}", id_token(provider.refreshes(), EXPIRED)));
            user.assert_kubectl_connects();
        }
        assert_eq!(provider.refreshes(), 4);
    }
}

#[test]
fn only_the_two_tokens_change_in_the_file_that_holds_the_user() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let (cluster, provider) = (TlsMock::start(|_| None), Provider::start(Some(VALID), |_| true));
    let mut user =
        provider.user(&cluster, &format!("idp-certificate-authority-data: {}", base64(&authority())));
    let (path, before) = (user.home.path(KUBECONFIG), format!("\u{feff}{}", user.home.read(KUBECONFIG)));
    user.home.write(KUBECONFIG, before.replace("idp.crt", "''"));
    user.home.write("first", "current-context: only\n");
    std::fs::set_permissions(&path, PermissionsExt::from_mode(0o640)).unwrap();
    std::os::unix::fs::symlink(&path, user.home.path("link")).unwrap();
    user.env = vec![("KUBECONFIG".to_owned(), "first:link".to_owned())];
    let identity = || path.metadata().map(|file| (file.ino(), file.mode())).unwrap();
    let old_identity = identity();

    user.assert_scan_connects();
    let expected =
        before.replace(&id_token(0, EXPIRED), &id_token(1, VALID)).replace("refresh-0", "refresh-1");
    assert_eq!(user.home.read(KUBECONFIG), expected.replace("idp.crt", "''"));
    assert_eq!((identity(), user.home.read("first").as_str()), (old_identity, "current-context: only\n"));
    assert!(user.home.path("link").is_symlink() && !user.home.path("link.lock").exists());
    user.assert_both_connect();
    assert_eq!(provider.refreshes(), 1);
}

#[test]
fn scans_of_several_contexts_at_the_same_time_refresh_once() {
    let (cluster, provider) = (TlsMock::start(|_| None), Provider::start(Some(VALID), |_| true));
    let mut user = provider.user(&cluster, "");
    user.flags = vec!["--all-contexts".to_owned()];
    std::thread::scope(|threads| (0..3).for_each(|_| drop(threads.spawn(|| user.assert_scan_connects()))));
    assert_eq!(provider.server.mock.count("/token"), 1);
}

#[test]
fn a_refresh_token_is_not_used_if_the_next_one_cannot_be_saved() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let (cluster, provider) = (TlsMock::start(|_| None), Provider::start(Some(VALID), |_| true));
    let user = provider.user(&cluster, "");
    let mut from_pipe = assert_cmd::Command::from(user.scan_command());
    from_pipe.args(["--kubeconfig", "/dev/stdin"]).write_stdin(user.home.read(KUBECONFIG));
    assert_has(&Run::of(&mut from_pipe).problems(), "not a regular file");

    user.home.write("kube/config.lock", "");
    user.assert_scan_fails("if no kubectl is running, remove");
    assert_eq!((provider.refreshes(), user.home.path("kube/config.lock").exists()), (0, true));
    assert_has(&user.kubectl().stderr, "kube/config.lock");
}

#[test]
fn a_new_refresh_token_is_saved_even_if_the_scan_is_killed_or_gets_no_id_token() {
    let (cluster, provider) = (TlsMock::start(|_| None), Provider::start(None, |_| true));
    let user = provider.user(&cluster, "");
    user.assert_scan_fails("the provider sent no id_token");

    let (mut scan, start) = (user.scan_command().stdout(Stdio::null()).spawn().unwrap(), Instant::now());
    while provider.refreshes() < 2 {
        assert!(start.elapsed() < Duration::from_secs(60), "the saved token was not accepted");
        std::thread::sleep(Duration::from_millis(5));
    }
    kill_process(Pid::from_child(&scan), Signal::TERM).unwrap();
    scan.wait().unwrap();
    assert!(user.home.read(KUBECONFIG).contains("refresh-2") && !user.home.path("kube/config.lock").exists());
}

#[test]
fn a_refused_refresh_says_what_to_do_and_changes_nothing() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let (cluster, provider) = (TlsMock::start(|_| None), Provider::start(Some(VALID), |_| false));
    let user = provider.user(&cluster, "");
    let before = user.home.read(KUBECONFIG);
    user.assert_both_fail("400 Bad Request (invalid_grant); log in again");
    assert_eq!(user.home.read(KUBECONFIG), before);
}
