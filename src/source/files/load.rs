//! Files and pipes to text, within the limit on size.

use std::fs::File;
use std::io::{self, ErrorKind, Read};
use std::path::Path;

use crate::disk::InputPath;
use crate::document::{Text, Tree, limits, parse_leniently};
use crate::model::{Problem, ProblemReason};
use crate::program::{Failure, Program};

pub fn file(path: &Path) -> io::Result<Text> {
    let file = File::open(path)?;
    let size = file.metadata()?.len();
    all(file, size)
}

/// Never waits on a pipe.
pub fn bytes(path: &Path) -> io::Result<Vec<u8>> {
    match path.metadata()? {
        file if file.is_file() => all_bytes(File::open(path)?, file.len()),
        _ => Err(io::Error::other("it is a folder, a pipe or a device")),
    }
}

/// A pipe, or stdin if there is no path.
pub fn stream(path: Option<&Path>) -> io::Result<Text> {
    path.map_or_else(|| all(io::stdin().lock(), 0), file)
}

/// What a program prints.
pub fn output(program: Program) -> Result<Text, Failure> {
    let stdout = program.run()?;
    let size = stdout.metadata()?.len();
    all(stdout, size).map_err(|error| Failure::Failed(format!("its output is {}", explain(&error))))
}

/// For files that only add to a scan, and whose faults are reported elsewhere. Never waits on a pipe.
pub fn if_readable(path: &Path) -> Option<Text> {
    path.is_file().then(|| file(path).ok()).flatten()
}

pub fn documents(path: &Path) -> Vec<Tree> {
    if_readable(path).map(parse_leniently).unwrap_or_default()
}

fn all(reader: impl Read, expected_size: u64) -> io::Result<Text> {
    all_bytes(reader, expected_size).map(|bytes| Text::decode(&bytes))
}

fn all_bytes(reader: impl Read, expected_size: u64) -> io::Result<Vec<u8>> {
    let limit = limits::FILE_BYTES as u64;
    if expected_size > limit {
        return Err(ErrorKind::FileTooLarge.into());
    }
    // One byte more, to meet the end without growing.
    let mut bytes = Vec::with_capacity(expected_size as usize + 1);
    if reader.take(limit + 1).read_to_end(&mut bytes)? as u64 > limit {
        return Err(ErrorKind::FileTooLarge.into());
    }
    Ok(bytes)
}

pub fn problem(path: &InputPath, error: &io::Error) -> Problem {
    Problem::in_file(ProblemReason::Unreadable, path, explain(error))
}

pub fn explain(error: &io::Error) -> String {
    match error.kind() {
        ErrorKind::NotFound => "no such file or folder".to_owned(),
        ErrorKind::PermissionDenied => "cannot be read: permission denied".to_owned(),
        ErrorKind::FileTooLarge => format!("larger than the limit of {}", limits::in_mib(limits::FILE_BYTES)),
        _ => format!("cannot be read: {error}"),
    }
}
