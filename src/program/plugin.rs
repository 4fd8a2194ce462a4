//! Runs a kubeconfig's credential plugin. It has no time limit, since it may wait for a login in a browser.

use std::fs::File;
use std::io::{self, Read};
use std::process::{Command, ExitStatus, Stdio};

use super::cleanup::Running;
use super::run::GIT_REPOSITORY_VARIABLES;

/// Returns its stdout. Its stderr is ours, since that is where it shows a login URL.
pub fn run_plugin(mut command: Command, is_interactive: bool) -> io::Result<(ExitStatus, Vec<u8>)> {
    for variable in GIT_REPOSITORY_VARIABLES {
        command.env_remove(variable);
    }
    command.stdin(if is_interactive { Stdio::inherit() } else { Stdio::null() }).stdout(Stdio::piped());
    // Only our own process group can read the terminal.
    let has_own_group = !is_interactive && File::open("/dev/tty").is_err();
    let mut running = Running::start(&mut command, has_own_group)?;
    let mut stdout = Vec::new();
    if let Some(mut pipe) = running.child.stdout.take() {
        pipe.read_to_end(&mut stdout)?;
    }
    Ok((running.child.wait()?, stdout))
}
