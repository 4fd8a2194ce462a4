//! Redirects, and a server that asks for a pause.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::json;

use super::servers::TlsMock;
use super::user::{SECRET, User};
use crate::support::have_programs;
use crate::support::mock::{DEPLOYMENTS, Mock, Reply};

fn redirecting_to(url: String) -> TlsMock {
    TlsMock::start(move |request| {
        let status = format!("307 Temporary Redirect\r\nlocation: {url}{}?{}", request.path, request.query);
        Some(Reply::Raw(status.leak(), String::new()))
    })
}

#[test]
fn a_redirect_is_followed_unless_it_would_take_the_credentials_elsewhere() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let server = TlsMock::start(|_| None);
    let through = |url: String| User::new(&redirecting_to(url).cluster(), &json!({"token": SECRET}));
    for url in [server.url().replace("127.0.0.1", "localhost"), server.mock.url.clone()] {
        through(url.clone()).assert_scan_fails(&format!("the server redirects to {url}, and"));
    }
    assert!(server.mock.requests().is_empty());
    through(server.url()).assert_both_connect();
    assert!(server.authorizations().iter().all(|sent| *sent == format!("Bearer {SECRET}")));
    through(String::new()).assert_both_fail("redirects more than 10 times");
}

#[test]
fn retry_after_is_waited_out() {
    if !have_programs(&["kubectl"]) {
        return;
    }
    let pause_of = |run: fn(&User)| {
        let times = Arc::new(Mutex::new(Vec::new()));
        let seen = times.clone();
        let server = TlsMock::start(move |request| {
            seen.lock().unwrap().extend((request.path == "/api").then(Instant::now));
            let is_first = request.path == "/api" && request.earlier == 0;
            is_first.then(|| Reply::Raw("429 Too Many Requests\r\nretry-after: 11", String::new()))
        });
        run(&User::new(&server.cluster(), &json!({"token": SECRET})));
        let times = times.lock().unwrap();
        assert!(times[1] - times[0] >= Duration::from_secs(11));
    };
    std::thread::scope(|threads| {
        threads.spawn(|| pause_of(|user| user.assert_kubectl_connects()));
        pause_of(|user| drop(user.assert_scan_connects()));
    });

    let for_a_day = || Reply::Raw("429 Too Many Requests\r\nretry-after: 86400", String::new());
    let mock = Mock::start(move |request| (request.path == DEPLOYMENTS).then(for_a_day));
    assert_eq!((mock.scan(&[]).code, mock.count(DEPLOYMENTS)), (2, 1));
}
