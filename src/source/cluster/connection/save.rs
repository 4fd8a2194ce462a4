//! Saves refreshed OIDC tokens to a kubeconfig, under kubectl's lock. The rest of the file stays as it is.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::file;
use crate::document::{Flags, Node, Text, Tree};

/// kubectl holds its lock only while it writes.
const LOCK_PATIENCE: Duration = Duration::from_secs(3);
const BYTE_ORDER_MARK: &str = "\u{feff}";

/// kubectl's lock is a file beside the kubeconfig, which exists for as long as the lock is held.
struct Lock(PathBuf);

impl Lock {
    fn take(kubeconfig: &Path) -> io::Result<Self> {
        let (path, start) = (kubeconfig.with_added_extension("lock"), Instant::now());
        loop {
            match File::create_new(&path) {
                Ok(_) => return Ok(Self(path)),
                Err(error) if error.kind() != io::ErrorKind::AlreadyExists => return Err(error),
                Err(_) if start.elapsed() < LOCK_PATIENCE => std::thread::sleep(Duration::from_millis(50)),
                Err(_) => {
                    let advice = format!("it is locked; if no kubectl is running, remove {}", path.display());
                    return Err(io::Error::other(advice));
                }
            }
        }
    }
}

impl Drop for Lock {
    fn drop(&mut self) {
        let _ = std::fs::remove_file(&self.0);
    }
}

/// Keeps other scans from using the same refresh token, until the result is dropped. kubectl's lock cannot do that: held
/// while the provider answers, it would make a kubectl that has just refreshed its own tokens fail to save them.
pub fn exclude_other_scans(kubeconfig: &Path) -> Result<File, String> {
    if !kubeconfig.is_file() {
        return Err(cannot_save(kubeconfig, &io::Error::other("it is not a regular file")));
    }
    let file = File::open(kubeconfig).map_err(|error| cannot_save(kubeconfig, &error))?;
    // On Windows this lock would also stop readers. Some network file systems have no locks.
    if cfg!(unix) {
        let _ = file.lock();
    }
    Ok(file)
}

/// Fails if [`tokens`] would. Leaves the file as it is.
pub fn check(kubeconfig: &Path) -> Result<(), String> {
    let attempt = Lock::take(kubeconfig).and_then(|_lock| File::options().write(true).open(kubeconfig));
    attempt.map(drop).map_err(|error| cannot_save(kubeconfig, &error))
}

/// Sets keys of the user's `auth-provider.config`.
pub fn tokens(kubeconfig: &Path, user: &str, tokens: &[(&str, &str)]) -> Result<(), String> {
    // The old refresh token is used up by now, so to write without the lock is better than not to write.
    let _lock = Lock::take(kubeconfig);
    let save = || {
        let old = std::fs::read(kubeconfig)?;
        let mark = if old.starts_with(BYTE_ORDER_MARK.as_bytes()) { BYTE_ORDER_MARK } else { "" };
        let edited = tokens
            .iter()
            .try_fold(Text::decode(&old).content, |text, (key, token)| set(&text, user, key, token));
        let new = edited.ok_or_else(|| io::Error::other("the user's entry is no longer there"))?;
        overwrite(kubeconfig, format!("{mark}{new}").as_bytes())
    };
    save().map_err(|error| cannot_save(kubeconfig, &error))
}

fn cannot_save(kubeconfig: &Path, error: &io::Error) -> String {
    format!("a new token cannot be saved to {}: {error}", kubeconfig.display())
}

/// In place, as kubectl writes: a kubeconfig may be a link, or a single file mounted into a container.
fn overwrite(path: &Path, content: &[u8]) -> io::Result<()> {
    let mut file = File::options().write(true).open(path)?;
    // The file first grows by empty lines, so that a full disk leaves the old content whole.
    let old_length = file.seek(SeekFrom::End(0))? as usize;
    file.write_all(&b"\n".repeat(content.len().saturating_sub(old_length)))?;
    file.rewind()?;
    file.write_all(content)?;
    file.set_len(content.len() as u64)?;
    file.sync_all()
}

fn parse(text: &str) -> Option<Tree> {
    file::parse(Text::new(text.to_owned())).ok()?
}

fn provider_config<'a>(tree: &'a Tree, user: &str) -> Option<(usize, Node<'a>)> {
    let mut users = tree.root().get("users")?.children().enumerate();
    let (index, entry) = users.find(|(_, entry)| file::text_of(*entry, "name") == user)?;
    Some((index, entry.at(&["user", "auth-provider", "config"])?))
}

/// Changes only that value if the result reads back right. Otherwise all fields are written anew, as kubectl does.
fn set(text: &str, user: &str, key: &str, token: &str) -> Option<String> {
    let tree = parse(text)?;
    let (index, config) = provider_config(&tree, user)?;
    let mut wanted = tree.root().to_json();
    let wanted_config = wanted.pointer_mut(&format!("/users/{index}/user/auth-provider/config"))?;
    wanted_config.as_object_mut()?.insert(key.to_owned(), token.into());

    let reads_back = |edited: &String| {
        parse(edited).is_some_and(|tree| {
            provider_config(&tree, user).is_some_and(|(_, it)| it.to_json() == *wanted_config)
        })
    };
    let is_word = token.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"._-".contains(&byte));
    // The file may be JSON, which needs the quotes.
    let plain = (is_word && !config.flags().has(Flags::FLOW)).then(|| token.to_owned());
    let spellings = plain.into_iter().chain([Value::from(token).to_string()]);
    let edited = spellings.filter_map(|value| splice(text, config, key, &value)).find(reads_back);
    edited.or_else(|| serde_yaml::to_string(&wanted).ok())
}

/// A key that is new goes before `refresh-token`, on a line of its own in block style.
fn splice(text: &str, config: Node<'_>, key: &str, value: &str) -> Option<String> {
    let (range, new) = match config.written_children().filter(|field| field.key() == key).last() {
        Some(old) if old.spelled_at().is_empty() => (old.span().range(), format!(" {value}")),
        Some(old) => (old.spelled_at().range(), value.to_owned()),
        None => {
            let at = config.get("refresh-token")?.key_span()?.range().start;
            if config.flags().has(Flags::FLOW) {
                (at..at, format!("\"{key}\": {value}, "))
            } else {
                let indent = &text[text[..at].rfind('\n')? + 1..at];
                let line_end = if text.contains("\r\n") { "\r\n" } else { "\n" };
                (at..at, format!("{key}: {value}{line_end}{indent}"))
            }
        }
    };
    Some([&text[..range.start], &new, &text[range.end..]].concat())
}

#[cfg(test)]
mod tests {
    fn with_config(config: &str) -> String {
        format!(
            "# mine\nshared: &old old\nusers:\n- name: a\n  user:\n    auth-provider:\n      config:{config}\nlast: 1 # kept\n"
        )
    }

    #[test]
    fn only_the_token_changes_however_it_is_written() {
        for (before, after) in [
            ("\n        id-token: old # note", "\n        id-token: new # note"),
            ("\n        id-token: 'old'", "\n        id-token: new"),
            ("\n        id-token:", "\n        id-token: new"),
            ("\n        id-token: null", "\n        id-token: new"),
            ("\n        id-token: >-\n          old\n        a: b", "\n        id-token: new\n        a: b"),
            ("\n        refresh-token: r", "\n        id-token: new\n        refresh-token: r"),
            (" {id-token: old}", " {id-token: \"new\"}"),
            (" {\"refresh-token\": r}", " {\"id-token\": \"new\", \"refresh-token\": r}"),
        ] {
            let edited = super::set(&with_config(before), "a", "id-token", "new").unwrap();
            assert_eq!(edited, with_config(after));
            let windows = super::set(&with_config(before).replace('\n', "\r\n"), "a", "id-token", "new");
            assert_eq!(windows.unwrap(), edited.replace('\n', "\r\n"));
        }
    }

    #[test]
    fn a_shared_token_changes_at_its_anchor_and_one_that_looks_like_a_number_is_quoted() {
        let before = with_config("\n        id-token: *old");
        assert_eq!(
            super::set(&before, "a", "id-token", "1e3").unwrap(),
            before.replace("&old old", "&old \"1e3\"")
        );
    }
}
