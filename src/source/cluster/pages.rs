//! Fetches the pages of lists ahead of the reader, a few requests at a time.

use std::fmt;
use std::sync::mpsc::{Receiver, SyncSender, sync_channel};
use std::sync::{Arc, Mutex};
use std::thread::Scope;

use http::StatusCode;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::{Deserializer, IgnoredAny, MapAccess, Visitor};

use super::api::{Api, Failure, JSON};
use super::plan::List;
use crate::model::is_built_in_group;

const REQUESTS_AT_ONCE: usize = 4;
/// Enough for a list of one page to end, and free its fetcher, while an earlier list is still being read.
const EVENTS_AHEAD: usize = 2;
const RESTARTS: usize = 3;

pub enum Event {
    Page(String),
    /// The server forgot the list (410) or its kind (404), so the pages so far are void.
    Restart,
    End(Result<(), Failure>),
}

/// The receivers must be drained in order. A fetcher waits while its reader is behind, which bounds memory.
pub fn fetch_ahead<'a>(threads: &'a Scope<'a, '_>, api: &'a Api, lists: &'a [List]) -> Vec<Receiver<Event>> {
    let (senders, receivers): (Vec<_>, Vec<_>) = lists.iter().map(|_| sync_channel(EVENTS_AHEAD)).unzip();
    let queue = Arc::new(Mutex::new(lists.iter().zip(senders)));
    for _ in 0..REQUESTS_AT_ONCE {
        let queue = queue.clone();
        threads.spawn(move || {
            while let Some((list, events)) = queue.lock().ok().and_then(|mut queue| queue.next()) {
                let _ = events.send(Event::End(fetch(api, list, &events)));
            }
        });
    }
    receivers
}

fn fetch(api: &Api, list: &List, events: &SyncSender<Event>) -> Result<(), Failure> {
    let first = format!("{}?limit={}", list.resource.path(list.namespace.as_deref()), page_size(list));
    let (mut path, mut restarts) = (first.clone(), 0);
    loop {
        let (event, next) = match api.get(&path, JSON) {
            Ok(page) => {
                let token = utf8_percent_encode(&continue_token(&page), NON_ALPHANUMERIC).to_string();
                let next = (!token.is_empty()).then(|| format!("{first}&continue={token}"));
                if next.as_ref() == Some(&path) {
                    return Err(Failure::Malformed("the same page comes again and again".to_owned()));
                }
                (Event::Page(page), next)
            }
            Err(failure) if failure.is(StatusCode::GONE) && restarts < RESTARTS => {
                restarts += 1;
                (Event::Restart, Some(first.clone()))
            }
            // Its CustomResourceDefinition was deleted after discovery, and every object with it.
            Err(failure) if failure.is(StatusCode::NOT_FOUND) && !is_built_in_group(&list.resource.group) => {
                (Event::Restart, None)
            }
            Err(failure) => return Err(failure),
        };
        match (events.send(event), next) {
            (Ok(()), Some(next)) => path = next,
            _ => return Ok(()),
        }
    }
}

/// kubectl's, but for the kinds of which one object can take a megabyte.
fn page_size(list: &List) -> usize {
    match list.resource.kind.as_str() {
        "CustomResourceDefinition" => 50,
        "ConfigMap" => 100,
        _ => 500,
    }
}

/// Empty on the last page. Reads no further than `metadata`, which built-in kinds put before their items.
fn continue_token(page: &str) -> String {
    struct Head<'a>(&'a mut String);

    impl<'de> Visitor<'de> for Head<'_> {
        type Value = ();

        fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
            f.write_str("a list")
        }

        fn visit_map<A: MapAccess<'de>>(self, mut page: A) -> Result<(), A::Error> {
            while page.next_key::<String>()?.is_some_and(|key| key != "metadata") {
                page.next_value::<IgnoredAny>()?;
            }
            let metadata: serde_json::Value = page.next_value()?;
            self.0.push_str(metadata["continue"].as_str().unwrap_or_default());
            Ok(())
        }
    }

    let mut token = String::new();
    // Stopping early counts as an error. A page that is really broken fails when its items are read.
    let _ = serde_json::Deserializer::from_str(page).deserialize_map(Head(&mut token));
    token
}

#[cfg(test)]
mod tests {
    use super::continue_token;

    #[test]
    fn finds_the_token_before_or_after_the_items() {
        let items = r#""items": [{"metadata": {"continue": "wrong"}}]"#;
        assert_eq!(continue_token(&format!(r#"{{"metadata": {{"continue": "a"}}, {items}}}"#)), "a");
        assert_eq!(continue_token(&format!(r#"{{{items}, "metadata": {{"continue": "a"}}}}"#)), "a");
        assert_eq!(continue_token(&format!("{{{items}}}")), "");
    }
}
