//! The questions that Git is asked about a revision.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::error::RevisionError;
use crate::program::{Failure, Program, git};

/// With these in its own config, a repository makes Git run a program or open a connection at a checkout.
const ACTIVE_SETTINGS: &str = r"^(filter\.|remote\..*\.promisor$|extensions\.(partialclone|worktreeconfig)$)";

pub(super) struct Repository {
    pub top: PathBuf,
    /// In a CI container the checkout often belongs to another user. That is harmless unless its config is active.
    is_any_owner_safe: bool,
}

/// A file of a commit.
pub(super) struct Entry {
    pub path: PathBuf,
    pub kind: EntryKind,
}

#[derive(PartialEq, Eq)]
pub(super) enum EntryKind {
    File,
    Link,
    /// With its commit.
    Submodule(String),
}

impl Repository {
    pub fn new(top: &Path) -> Self {
        let active = git::ask(top, &["config", "--local", "--includes", "--get-regexp", ACTIVE_SETTINGS]);
        Self { top: top.to_owned(), is_any_owner_safe: active.is_err() }
    }

    /// The commit at which HEAD branched off the revision.
    pub fn merge_base(&self, revision: &str) -> Result<String, RevisionError> {
        let is_shallow = self.line(&["rev-parse", "--is-shallow-repository"])? == "true";
        let given = revision.to_owned();
        let head = self.commit("HEAD").ok_or_else(|| RevisionError::NoCommit(given.clone()))?;
        let Some(commit) = self.commit(revision) else {
            let remote = format!("origin/{revision}");
            return Err(match self.commit(&remote) {
                Some(_) => {
                    RevisionError::Unknown(given, format!("For the remote's branch, write --since {remote}"))
                }
                None if is_shallow => RevisionError::NotInShallowClone(given),
                None => RevisionError::Unknown(given, "Check its spelling, or run `git fetch`".to_owned()),
            });
        };
        self.line(&["merge-base", &commit, &head]).map_err(|_| match is_shallow {
            true => RevisionError::NoMergeBaseInShallowClone(given),
            false => RevisionError::Unrelated(given),
        })
    }

    pub fn commit(&self, revision: &str) -> Option<String> {
        let name = format!("{revision}^{{commit}}");
        (!revision.starts_with('-')).then(|| self.line(&["rev-parse", "--verify", "--quiet", &name]).ok())?
    }

    /// Where the config and the objects are, which a linked work tree shares with the main one.
    pub fn common_folder(&self) -> Result<PathBuf, Failure> {
        Ok(self.top.join(self.line(&["rev-parse", "--git-common-dir"])?))
    }

    pub fn entries(&self, commit: &str) -> Result<Vec<Entry>, Failure> {
        let listed = output(self.program(&["ls-tree", "-r", "-z", "--full-tree", commit])?)?;
        // `MODE TYPE OBJECT`, a tab, and the path.
        let entry = |record: &[u8]| {
            let (header, path) = record.split_at(memchr::memchr(b'\t', record)?);
            let kind = match String::from_utf8_lossy(header).split(' ').collect::<Vec<_>>()[..] {
                [_, "commit", commit] => EntryKind::Submodule(commit.to_owned()),
                ["120000", ..] => EntryKind::Link,
                _ => EntryKind::File,
            };
            Some(Entry { path: path_from(&path[1..]), kind })
        };
        Ok(listed.split(|byte| *byte == 0).filter_map(entry).collect())
    }

    /// The paths at which the work tree may differ from the commit, with new files that are not ignored.
    pub fn possibly_changed(&self, commit: &str) -> Result<Vec<PathBuf>, Failure> {
        // Unlike `git diff`, this never refreshes the index, and so also names a file that was only touched.
        let tracked =
            ["diff-index", "-z", "--name-only", "--no-renames", "--ignore-submodules=all", commit, "--"];
        let mut listed = output(self.program(&tracked)?)?;
        listed.extend(output(self.program(&["ls-files", "-z", "--others", "--exclude-standard"])?)?);
        Ok(listed.split(|byte| *byte == 0).filter(|path| !path.is_empty()).map(path_from).collect())
    }

    /// Writes files of the commit below `folder`, as a checkout would. `index` is a new file, for Git to use.
    pub fn check_out<'p>(
        &self,
        commit: &str,
        paths: impl Iterator<Item = &'p Path>,
        index: &Path,
        folder: &Path,
    ) -> Result<(), Failure> {
        let with_index = |arguments: &[&str]| {
            let mut program = self.program(arguments)?;
            // Large files are not downloaded.
            program
                .env("GIT_INDEX_FILE", Some(index.as_ref()))
                .env("GIT_LFS_SKIP_SMUDGE", Some("1".as_ref()));
            Ok::<_, Failure>(program)
        };
        with_index(&["read-tree", "--no-recurse-submodules", commit])?.run()?;
        let (mut program, mut prefix) =
            (with_index(&["checkout-index", "-z", "--stdin"])?, OsStr::new("--prefix=").to_owned());
        prefix.push(folder.join(""));
        let mut list: File = tempfile::tempfile_in(program.temp_folder())?;
        list.write_all(
            &paths.flat_map(|it| [it.as_os_str().as_encoded_bytes(), b"\0"]).collect::<Vec<_>>().concat(),
        )?;
        list.rewind()?;
        program.args([prefix]).read_from(list);
        program.run().map(drop)
    }

    fn line(&self, arguments: &[&str]) -> Result<String, Failure> {
        Ok(String::from_utf8_lossy(&output(self.program(arguments)?)?).trim_end().to_owned())
    }

    /// No hook or monitor runs, and nothing is written beside the real index.
    fn program(&self, arguments: &[&str]) -> Result<Program, Failure> {
        let mut program = Program::new("git")?;
        let no_hooks = format!("core.hooksPath={}", program.temp_folder().display());
        let off = ["core.fsmonitor", "core.splitIndex", "core.sparseCheckout", "index.sparse"];
        let settings = off.into_iter().map(|name| format!("{name}=false")).chain([no_hooks]);
        for setting in settings.chain(self.is_any_owner_safe.then(|| "safe.directory=*".to_owned())) {
            program.args(["-c", &setting]);
        }
        program.start_in(&self.top).args(["--no-optional-locks"]).args(arguments);
        Ok(program)
    }
}

fn output(program: Program) -> Result<Vec<u8>, Failure> {
    let mut bytes = Vec::new();
    program.run()?.read_to_end(&mut bytes)?;
    Ok(bytes)
}

#[cfg(unix)]
fn path_from(bytes: &[u8]) -> PathBuf {
    <OsStr as std::os::unix::ffi::OsStrExt>::from_bytes(bytes).into()
}

#[cfg(not(unix))]
fn path_from(bytes: &[u8]) -> PathBuf {
    String::from_utf8_lossy(bytes).into_owned().into()
}
