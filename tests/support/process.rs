//! Runs servers that cannot outlive the tests.

use std::net::TcpListener;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use super::programs::find_program;

/// A loopback port on which nothing listens.
pub fn free_port() -> u16 {
    TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port()
}

/// A shell that cleans up when its stdin closes: on drop, and also when the tests are killed or end with the
/// guard in a static, which is never dropped.
pub struct Guard(Child);

impl Guard {
    pub fn server(program: &str, args: &str, folder: &Path) -> Self {
        let script = r#""$0" "$@" >"${0##*/}.log" 2>&1 </dev/null & read -r _; kill -9 $!; wait"#;
        let mut shell = Command::new("sh");
        // Go's default collects garbage so often that it takes much of a busy server's time.
        shell.env("GOGC", "400").env("GOMEMLIMIT", "1GiB");
        shell.args(["-c", script]).arg(find_program(program).unwrap()).args(args.split_whitespace());
        Self::spawn(shell.current_dir(folder))
    }

    pub fn folder(folder: &Path) -> Self {
        // A server that is being killed may still write a file.
        let script = r#"read -r _; rm -rf "$0" || { sleep 1; rm -rf "$0"; }"#;
        Self::spawn(Command::new("sh").args(["-c", script]).arg(folder))
    }

    fn spawn(shell: &mut Command) -> Self {
        // In a group of its own, so that Ctrl-C does not end it before it has cleaned up.
        shell.process_group(0).stdin(Stdio::piped()).stdout(Stdio::null()).stderr(Stdio::null());
        Self(shell.spawn().unwrap())
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        // `wait` closes stdin first.
        let _ = self.0.wait();
    }
}
