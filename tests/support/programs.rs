//! Finds the programs that some tests need.

use std::io::Write;
use std::path::PathBuf;

/// From `KUBEBUILDER_ASSETS` or `PATH`.
pub fn find_program(name: &str) -> Option<PathBuf> {
    let assets = std::env::var_os("KUBEBUILDER_ASSETS").map(PathBuf::from);
    let path = std::env::var_os("PATH").unwrap_or_default();
    let folders = assets.into_iter().chain(std::env::split_paths(&path));
    std::path::absolute(folders.map(|folder| folder.join(name)).find(|file| file.is_file())?).ok()
}

/// If one is missing, says that the calling test did not run, or fails it in CI.
pub fn have_programs(names: &[&str]) -> bool {
    let missing: Vec<&str> = names.iter().copied().filter(|name| find_program(name).is_none()).collect();
    if !missing.is_empty() {
        let reason = format!("{} not found; scripts/test installs them", missing.join(", "));
        assert!(std::env::var("CI").as_deref() != Ok("true"), "{reason}");
        // The test runner would swallow `eprintln!`.
        let line = format!("NOT RUN: {}: {reason}\n", std::thread::current().name().unwrap_or_default());
        std::io::stderr().write_all(line.as_bytes()).unwrap();
    }
    missing.is_empty()
}
