//! Asks Git about a repository. Nothing here writes to it.

use std::io::Read;
use std::path::Path;

use super::run::{Failure, Program};

/// What `git ARGUMENTS` prints in the folder.
pub fn ask(folder: &Path, arguments: &[&str]) -> Result<String, Failure> {
    let mut git = Program::new("git")?;
    // In a CI container the checkout often belongs to another user. Git distrusts it because its config can name a
    // program to run, and the file system monitor is the only one that these commands would start.
    git.args(["-c", "safe.directory=*", "-c", "core.fsmonitor=false", "--no-optional-locks"]);
    git.start_in(folder).args(arguments);
    let mut bytes = Vec::new();
    git.run()?.read_to_end(&mut bytes)?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}
