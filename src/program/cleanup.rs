//! Keeps track of running programs and temporary folders, so that a signal that ends us leaves neither behind.

use std::io;
use std::path::{Path, PathBuf};
use std::process::{Child, Command};
use std::sync::{Mutex, MutexGuard, Once, PoisonError};

#[derive(Default)]
struct Leftovers {
    processes: Vec<Process>,
    folders: Vec<PathBuf>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
struct Process {
    id: u32,
    /// It leads a process group, which also holds the programs that it starts.
    has_own_group: bool,
}

/// The signal handler keeps this lock until the process ends, so nothing is started after its clean-up.
fn leftovers() -> MutexGuard<'static, Leftovers> {
    static LEFTOVERS: Mutex<Leftovers> = Mutex::new(Leftovers { processes: Vec::new(), folders: Vec::new() });
    // Installed on first use: most scans start no program, and need no thread for signals.
    static HANDLER: Once = Once::new();
    HANDLER.call_once(handle_signals);
    LEFTOVERS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A signal ends us only after `work`, which must start no program and make no temporary folder.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    let _signals_wait = leftovers();
    work()
}

/// A folder that only this user can read. It is removed when dropped.
#[derive(Debug)]
pub struct TempFolder(PathBuf);

impl TempFolder {
    pub fn new() -> io::Result<Self> {
        let mut leftovers = leftovers();
        let mut builder = tempfile::Builder::new();
        builder.prefix("kubectl-pitfalls-");
        #[cfg(unix)]
        builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
        let folder = builder.tempdir().map_err(|error| {
            let parent = std::env::temp_dir();
            io::Error::other(format!(
                "cannot make a temporary folder in {}: {}",
                parent.display(),
                error.kind()
            ))
        })?;
        leftovers.folders.push(folder.path().to_owned());
        Ok(Self(folder.keep()))
    }

    pub fn path(&self) -> &Path {
        &self.0
    }
}

impl Drop for TempFolder {
    fn drop(&mut self) {
        let _ = std::fs::remove_dir_all(&self.0);
        leftovers().folders.retain(|folder| *folder != self.0);
    }
}

/// A program that is killed when this is dropped, if it still runs.
pub(super) struct Running {
    pub child: Child,
    process: Process,
}

impl Running {
    pub fn start(command: &mut Command, has_own_group: bool) -> io::Result<Self> {
        #[cfg(unix)]
        if has_own_group {
            std::os::unix::process::CommandExt::process_group(command, 0);
        }
        let mut leftovers = leftovers();
        let child = command.spawn()?;
        let process = Process { id: child.id(), has_own_group };
        leftovers.processes.push(process);
        Ok(Self { child, process })
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        leftovers().processes.retain(|process| *process != self.process);
        // Once it has been waited for, its id may be another program's.
        if matches!(self.child.try_wait(), Ok(None)) {
            #[cfg(unix)]
            kill(self.process);
            let _ = self.child.kill().and_then(|()| self.child.wait());
        }
    }
}

#[cfg(unix)]
fn kill(Process { id, has_own_group }: Process) {
    use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, waitpid};

    let Some(id) = i32::try_from(id).ok().and_then(Pid::from_raw) else { return };
    let send = if has_own_group { kill_process_group } else { kill_process };
    // It must have ended before its folder is removed, or it could write there again.
    let _ = send(id, Signal::KILL).and_then(|()| waitpid(Some(id), WaitOptions::empty()));
}

#[cfg(unix)]
fn handle_signals() {
    use std::io::IsTerminal;

    use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

    // Under `nohup` a hang-up must stay ignored, and stderr is then no terminal.
    let hang_up = io::stderr().is_terminal().then_some(SIGHUP);
    let signals = signal_hook::iterator::Signals::new([SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hang_up));
    let Ok(mut signals) = signals else { return };
    std::thread::spawn(move || {
        let Some(signal) = signals.forever().next() else { return };
        let leftovers = leftovers();
        leftovers.processes.iter().copied().for_each(kill);
        leftovers.folders.iter().for_each(|folder| drop(std::fs::remove_dir_all(folder)));
        let _ = signal_hook::low_level::emulate_default_handler(signal);
    });
}

/// Windows sends Ctrl-C to every program of the console.
#[cfg(not(unix))]
fn handle_signals() {}
