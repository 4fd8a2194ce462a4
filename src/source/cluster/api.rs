//! Blocking GET requests, each with a deadline and bounded retries.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use http::header::RETRY_AFTER;
use http::{Response, StatusCode};
use serde::de::DeserializeOwned;

use super::connection::{self, Client, Target};
use crate::model::Version;

pub const JSON: &str = "application/json";

const DEADLINE: Duration = Duration::from_secs(30);
/// For `/version`, which tells whether there is a server at all.
const SHORT_DEADLINE: Duration = Duration::from_secs(5);
/// As kubectl, where the server says when to come back.
const RETRIES_WITH_RETRY_AFTER: u32 = 10;
const OTHER_RETRIES: u32 = 2;
const FIRST_PAUSE: Duration = Duration::from_millis(100);
/// A server that asks for a longer pause is not tried again.
const LONGEST_PAUSE: Duration = Duration::from_secs(300);

#[derive(Clone, Debug, thiserror::Error)]
pub enum Failure {
    #[error("the server does not accept the credentials (401 Unauthorized)")]
    Unauthorized,
    #[error("the server answered {0}{separator}{1}", separator = if .1.is_empty() { "" } else { ": " })]
    Refused(StatusCode, String),
    #[error("no answer within {0:?} (see --request-timeout)")]
    TimedOut(Duration),
    #[error("{0}")]
    Transport(String),
    #[error("the reply is not what an API server sends: {0}")]
    Malformed(String),
    /// No further request is sent.
    #[error("{0}")]
    ServerLost(String),
}

impl Failure {
    pub fn is(&self, status: StatusCode) -> bool {
        matches!(self, Self::Refused(own, _) if *own == status)
    }
}

impl From<serde_json::Error> for Failure {
    fn from(error: serde_json::Error) -> Self {
        Self::Malformed(error.to_string())
    }
}

/// May be called from several threads at once.
pub struct Api {
    client: Client,
    /// `--request-timeout`; zero for none.
    timeout: Option<Duration>,
    /// After a 429, requests take turns.
    is_throttled: AtomicBool,
    turn: Mutex<()>,
    lost: OnceLock<String>,
}

impl Api {
    pub fn new(target: Target, timeout: Option<Duration>) -> Result<Self, String> {
        let (is_throttled, turn, lost) = Default::default();
        Ok(Self { client: Client::new(target)?, timeout, is_throttled, turn, lost })
    }

    /// The version whose behaviour the server has.
    pub fn version(&self) -> Result<String, Failure> {
        #[derive(serde::Deserialize)]
        #[serde(rename_all = "camelCase")]
        struct Info {
            /// The only field that has the patch number.
            git_version: String,
            emulation_major: Option<String>,
            emulation_minor: Option<String>,
        }
        let info: Info = serde_json::from_str(&self.get_with_retries("/version", JSON, SHORT_DEADLINE)?)?;
        let emulated =
            info.emulation_major.zip(info.emulation_minor).map(|(major, minor)| format!("{major}.{minor}"));
        // Some vendors write the minor version as `34+`.
        let emulated =
            emulated.map(|it| it.trim_end_matches('+').to_owned()).filter(|it| it.parse::<Version>().is_ok());
        Ok(emulated
            .filter(|it| !info.git_version.starts_with(&format!("v{it}.")))
            .unwrap_or(info.git_version))
    }

    pub fn get_json<T: DeserializeOwned>(&self, path: &str, accept: &str) -> Result<T, Failure> {
        Ok(serde_json::from_str(&self.get(path, accept)?)?)
    }

    pub fn get(&self, path: &str, accept: &str) -> Result<String, Failure> {
        self.get_with_retries(path, accept, DEADLINE).map_err(|failure| {
            // One kind can fail alone, behind a dead webhook. If the whole server is down, no other request waits.
            let is_lost = match &failure {
                Failure::Unauthorized => true,
                Failure::Refused(status, _) if !is_transient(*status) => false,
                _ => self.version().is_err(),
            };
            if is_lost {
                Failure::ServerLost(self.lost.get_or_init(|| failure.to_string()).clone())
            } else {
                failure
            }
        })
    }

    fn get_with_retries(&self, path: &str, accept: &str, deadline: Duration) -> Result<String, Failure> {
        let mut retries = 0;
        loop {
            if let Some(reason) = self.lost.get() {
                return Err(Failure::ServerLost(reason.clone()));
            }
            let (failure, asked_pause) = match self.send(path, accept, self.timeout.unwrap_or(deadline)) {
                Ok(reply) if reply.status().is_success() => {
                    return String::from_utf8(reply.into_body())
                        .map_err(|error| Failure::Malformed(error.to_string()));
                }
                Ok(reply) if is_transient(reply.status()) => (refusal(&reply), retry_after(&reply)),
                Ok(reply) => return Err(refusal(&reply)),
                Err(failure @ Failure::Transport(_)) => (failure, None),
                Err(failure) => return Err(failure),
            };
            self.is_throttled.fetch_or(failure.is(StatusCode::TOO_MANY_REQUESTS), Ordering::Relaxed);
            let pause = asked_pause.unwrap_or(FIRST_PAUSE * 4_u32.pow(retries));
            if retries >= asked_pause.map_or(OTHER_RETRIES, |_| RETRIES_WITH_RETRY_AFTER)
                || pause > LONGEST_PAUSE
            {
                return Err(failure);
            }
            std::thread::sleep(pause);
            retries += 1;
        }
    }

    fn send(&self, path: &str, accept: &str, deadline: Duration) -> Result<Response<Vec<u8>>, Failure> {
        let _turn = self.is_throttled.load(Ordering::Relaxed).then(|| self.turn.lock());
        let deadline = if deadline.is_zero() { Duration::MAX } else { deadline };
        self.client.get(path, accept, deadline).map_err(|error| match error {
            connection::Error::TimedOut(deadline) => Failure::TimedOut(deadline),
            connection::Error::Failed(reason) => Failure::Transport(reason),
        })
    }
}

fn is_transient(status: StatusCode) -> bool {
    status == StatusCode::TOO_MANY_REQUESTS || status.is_server_error()
}

fn retry_after(reply: &Response<Vec<u8>>) -> Option<Duration> {
    reply.headers().get(RETRY_AFTER)?.to_str().ok()?.parse().ok().map(Duration::from_secs)
}

/// The body is a `Status`, plain text, or a page from some proxy.
fn refusal(reply: &Response<Vec<u8>>) -> Failure {
    if reply.status() == StatusCode::UNAUTHORIZED {
        return Failure::Unauthorized;
    }
    let body = String::from_utf8_lossy(reply.body());
    let status: serde_json::Value = serde_json::from_str(&body).unwrap_or_default();
    let text = status["message"].as_str().unwrap_or(if body.starts_with(['<', '{']) { "" } else { &body });
    Failure::Refused(reply.status(), text.lines().next().unwrap_or_default().chars().take(300).collect())
}
