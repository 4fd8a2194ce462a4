//! The version of a program, which is a part of each cache key.
//!
//! It is asked of the program itself: behind a version manager's shim, the file on the PATH never changes. But Helm is
//! slower to start than a warm scan is to finish, so its answer is cached for a file that is known to be Helm itself.

use std::fs;
use std::path::PathBuf;

use ring::digest::{Digest, SHA256, digest};

use super::cache::Cache;
use crate::program::Failure;

/// Go writes the path of the main package into each binary.
const IN_HELM_ITSELF: &[u8] = b"path\thelm.sh/helm/v";

pub(super) fn of(
    name: &str,
    cache: Option<&Cache>,
    ask: impl FnOnce() -> Result<String, Failure>,
) -> Result<String, Failure> {
    let Some((cache, (file, key))) = cache.filter(|_| name == "helm").and_then(|it| Some((it, find(name)?)))
    else {
        return ask();
    };
    if let Some(version) = cache.get(&key).and_then(|bytes| String::from_utf8(bytes).ok()) {
        return Ok(version);
    }
    let version = ask()?;
    if fs::read(file).is_ok_and(|bytes| memchr::memmem::find(&bytes, IN_HELM_ITSELF).is_some()) {
        cache.put(&key, version.clone().into_bytes());
    }
    Ok(version)
}

/// The program's file, and a key that changes with that file. None for a link to a program of another name.
fn find(name: &str) -> Option<(PathBuf, Digest)> {
    let file = which::which(name)
        .ok()?
        .canonicalize()
        .ok()
        .filter(|file| file.file_stem() == Some(name.as_ref()))?;
    let metadata = file.metadata().ok()?;
    let identity =
        format!("{:?}", (&file, metadata.len(), metadata.modified().ok()?, metadata.created().ok()));
    Some((file, digest(&SHA256, identity.as_bytes())))
}
