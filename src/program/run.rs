//! Runs Helm, Kustomize or Git, with a time limit.

use std::ffi::OsStr;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::Path;
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::cleanup::{Running, TempFolder};

const TIME_LIMIT: Duration = Duration::from_secs(60);
/// More than any error message, and a bound on memory.
const LONGEST_STDERR: u64 = 1 << 20;

/// Git sets these for a hook, and a git that inherits them works on the user's repository and index. They are those of
/// `git rev-parse --local-env-vars`, less the two that carry the settings of `git -c`.
pub const GIT_REPOSITORY_VARIABLES: [&str; 14] = [
    "GIT_ALTERNATE_OBJECT_DIRECTORIES",
    "GIT_COMMON_DIR",
    "GIT_CONFIG",
    "GIT_DIR",
    "GIT_GRAFT_FILE",
    "GIT_IMPLICIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_INTERNAL_SUPER_PREFIX",
    "GIT_NO_REPLACE_OBJECTS",
    "GIT_OBJECT_DIRECTORY",
    "GIT_PREFIX",
    "GIT_REPLACE_REF_BASE",
    "GIT_SHALLOW_FILE",
    "GIT_WORK_TREE",
];

#[derive(Debug, thiserror::Error)]
pub enum Failure {
    #[error("`{0}` is not on the PATH")]
    NotInstalled(&'static str),
    /// The fault is this machine's, and not the input's.
    #[error(transparent)]
    Machine(#[from] io::Error),
    #[error("no result within {} s", .0.as_secs())]
    TimedOut(Duration),
    /// The program's stderr, which may quote secrets, or else its exit status.
    #[error("the program failed")]
    Failed(String),
}

pub struct Program {
    name: &'static str,
    command: Command,
    folder: TempFolder,
    time_limit: Duration,
    has_own_group: bool,
}

impl Program {
    /// It gets the user's environment, less Git's repository variables, and a temporary folder of its own.
    pub fn new(name: &'static str) -> Result<Self, Failure> {
        let (mut command, folder) = (Command::new(name), TempFolder::new()?);
        command.stdin(Stdio::null()).env("TMPDIR", folder.path());
        for variable in GIT_REPOSITORY_VARIABLES {
            command.env_remove(variable);
        }
        Ok(Self { name, command, folder, time_limit: TIME_LIMIT, has_own_group: true })
    }

    /// An empty folder that lasts as long as the run.
    pub fn temp_folder(&self) -> &Path {
        self.folder.path()
    }

    pub fn args(&mut self, args: impl IntoIterator<Item: AsRef<OsStr>>) -> &mut Self {
        self.command.args(args);
        self
    }

    pub fn start_in(&mut self, folder: &Path) -> &mut Self {
        self.command.current_dir(folder);
        self
    }

    pub fn read_from(&mut self, stdin: File) -> &mut Self {
        self.command.stdin(stdin);
        self
    }

    /// None removes the variable.
    pub fn env(&mut self, name: &str, value: Option<&OsStr>) -> &mut Self {
        match value {
            Some(value) => self.command.env(name, value),
            None => self.command.env_remove(name),
        };
        self
    }

    /// For a program whose git may ask for a password. Only our own process group can read the terminal, and there
    /// Ctrl-C reaches all of it.
    pub fn may_prompt(&mut self) -> &mut Self {
        self.has_own_group = File::open("/dev/tty").is_err();
        self
    }

    /// Returns its stdout. That is a file, which a child that outlives the program cannot hold open against us.
    pub fn run(mut self) -> Result<File, Failure> {
        let new_file = || tempfile::tempfile_in(self.folder.path());
        let (mut stdout, mut stderr) = (new_file()?, new_file()?);
        self.command.stdout(stdout.try_clone()?).stderr(stderr.try_clone()?);
        let mut running =
            Running::start(&mut self.command, self.has_own_group).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => Failure::NotInstalled(self.name),
                _ => io::Error::other(format!("cannot start `{}`: {error}", self.name)).into(),
            })?;
        let status =
            running.child.wait_timeout(self.time_limit)?.ok_or(Failure::TimedOut(self.time_limit))?;
        if status.success() {
            stdout.rewind()?;
            return Ok(stdout);
        }
        let mut bytes = Vec::new();
        stderr.rewind().and_then(|()| stderr.take(LONGEST_STDERR).read_to_end(&mut bytes))?;
        let text = String::from_utf8_lossy(&bytes);
        Err(Failure::Failed(if text.trim().is_empty() { status.to_string() } else { text.into_owned() }))
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_stopped_and_its_folder_removed() {
        let mut sleep = Program { time_limit: Duration::ZERO, ..Program::new("sleep").unwrap() };
        sleep.args(["600"]);
        let folder = sleep.temp_folder().to_owned();
        assert_eq!(sleep.run().unwrap_err().to_string(), "no result within 0 s");
        assert!(!folder.exists());
    }
}
