//! The version of a program, which is a part of each cache key.
//!
//! It is asked of the program itself: behind a version manager's shim, the file on the PATH never changes. But Helm and
//! kubectl are slower to start than a warm scan is to finish, so the answer is cached for a file that is no wrapper.

use std::fs;
use std::path::PathBuf;

use ring::digest::{Digest, SHA256, digest};

use super::cache::Cache;
use crate::program::Failure;

/// Go writes the path of the main package into each binary.
fn main_package(name: &str) -> &'static str {
    match name {
        "helm" => "path\thelm.sh/helm/v",
        "kustomize" => "path\tsigs.k8s.io/kustomize/kustomize/v",
        // Google's dispatcher, which starts one of several versions, is `cmd/kubectl-sdk`.
        _ => "path\tk8s.io/kubernetes/cmd/kubectl\n",
    }
}

pub(super) fn of(
    name: &str,
    cache: Option<&Cache>,
    ask: impl FnOnce() -> Result<String, Failure>,
) -> Result<String, Failure> {
    let Some((cache, (file, key))) = cache.and_then(|cache| Some((cache, find(name)?))) else {
        return ask();
    };
    if let Some(version) = cache.get(&key) {
        return Ok(version);
    }
    let version = ask()?;
    if fs::read(file).is_ok_and(|bytes| memchr::memmem::find(&bytes, main_package(name).as_bytes()).is_some())
    {
        cache.put(&key, &version);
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
