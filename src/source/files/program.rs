//! Runs Helm or Kustomize, with a time limit.

use std::io::{self, Seek};
use std::process::{Command, Stdio};
use std::time::Duration;

use wait_timeout::ChildExt;

use super::load;
use crate::document::Text;

pub(super) const TIME_LIMIT: Duration = Duration::from_secs(60);
const LONGEST_REASON: usize = 600;

#[derive(Debug, PartialEq, Eq)]
pub(super) enum Failure {
    NotInstalled,
    /// In the program's own words, where it gave any.
    Failed(String),
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::Failed(error.to_string())
    }
}

/// The output goes to files, which a child that outlives the program cannot hold open against us.
pub(super) fn output(command: &mut Command, time_limit: Duration) -> Result<Text, Failure> {
    let (mut stdout, mut stderr) = (tempfile::tempfile()?, tempfile::tempfile()?);
    let mut child =
        match command.stdin(Stdio::null()).stdout(stdout.try_clone()?).stderr(stderr.try_clone()?).spawn() {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Err(Failure::NotInstalled),
            child => child?,
        };
    let Some(status) = child.wait_timeout(time_limit)? else {
        child.kill()?;
        child.wait()?;
        return Err(Failure::Failed(format!("no result within {} s", time_limit.as_secs())));
    };
    let file = if status.success() { &mut stdout } else { &mut stderr };
    file.rewind()?;
    let size = file.metadata()?.len();
    let text = load::all(file, size)
        .map_err(|error| Failure::Failed(format!("its output: {}", load::explain(&error))))?;
    if status.success() {
        Ok(text)
    } else {
        Err(Failure::Failed(reason(&crate::mask::program_error(&text.content)).unwrap_or(status.to_string())))
    }
}

/// The error on one line, without the warnings before it and the advice on `--debug` after it.
fn reason(stderr: &str) -> Option<String> {
    let is_error = |line: &&str| line.starts_with("Error: ") || line.starts_with("error: ");
    let lines = stderr.lines().skip(stderr.lines().position(|line| is_error(&line)).unwrap_or(0));
    let words: Vec<&str> =
        lines.filter(|line| !line.starts_with("Use --debug")).flat_map(str::split_whitespace).collect();
    let reason = words.get(usize::from(stderr.lines().any(|line| is_error(&line)))..)?.join(" ");
    Some(reason[..reason.floor_char_boundary(LONGEST_REASON)].to_owned()).filter(|reason| !reason.is_empty())
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_program_that_hangs_is_stopped() {
        let failure = output(Command::new("sleep").arg("600"), Duration::ZERO).unwrap_err();
        assert_eq!(failure, Failure::Failed("no result within 0 s".to_owned()));
    }

    #[test]
    fn the_reason_is_the_error_alone() {
        let stderr =
            "WARNING: old\nError: no value\n  for x\n\nUse --debug flag to render out invalid YAML\n";
        assert_eq!(reason(stderr).as_deref(), Some("no value for x"));
        assert_eq!(reason("\n"), None);
    }
}
