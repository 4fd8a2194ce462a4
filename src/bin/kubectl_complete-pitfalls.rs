//! kubectl runs a program of this name to complete the arguments of `kubectl pitfalls`.

use std::env;
use std::process::{Command, ExitCode};

fn main() -> ExitCode {
    let name = format!("kubectl-pitfalls{}", env::consts::EXE_SUFFIX);
    let beside = env::current_exe().map(|own| own.with_file_name(&name)).ok().filter(|path| path.exists());
    let status =
        Command::new(beside.unwrap_or(name.into())).arg("__complete").args(env::args_os().skip(1)).status();
    if status.is_ok_and(|status| status.success()) { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
