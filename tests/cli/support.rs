//! Runs the binary in a scratch folder, cut off from the developer's kubeconfig.

use std::io::Write;
use std::path::{Path, PathBuf};

use serde_json::Value;

pub struct Project(tempfile::TempDir);

pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Project {
    pub fn new(files: &[(&str, &str)]) -> Self {
        let project = Self(tempfile::tempdir().unwrap());
        // The search for .pitfalls.yaml stops at a repository's root.
        std::fs::create_dir(project.path(".git")).unwrap();
        for (name, content) in files {
            project.write(name, content);
        }
        project
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) {
        let path = self.path(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
    }

    pub fn command(&self) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubectl-pitfalls"));
        command
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .env("KUBECONFIG", self.path("no-kubeconfig"));
        for name in ["KUBERNETES_SERVICE_HOST", "KUBERNETES_SERVICE_PORT", "CLICOLOR_FORCE", "NO_COLOR"] {
            command.env_remove(name);
        }
        command
    }

    pub fn run(&self, args: &[&str]) -> Run {
        Run::of(self.command().args(args))
    }

    /// `scan ARGS -o json`
    pub fn scan(&self, args: &[&str]) -> Run {
        Run::of(self.command().arg("scan").args(args).args(["-o", "json"]))
    }
}

impl Run {
    pub fn of(command: &mut assert_cmd::Command) -> Self {
        let output = command.output().unwrap();
        let text = |bytes| String::from_utf8(bytes).unwrap();
        Self { code: output.status.code().unwrap(), stdout: text(output.stdout), stderr: text(output.stderr) }
    }

    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}\n{}\n{}", self.stdout, self.stderr))
    }

    pub fn findings(&self, rule: &str) -> Vec<Value> {
        self.json()["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["rule"] == rule)
            .cloned()
            .collect()
    }

    /// The names of the objects that a rule reports.
    pub fn reported(&self, rule: &str) -> Vec<String> {
        self.findings(rule)
            .iter()
            .map(|finding| finding["object"]["name"].as_str().unwrap_or("").to_owned())
            .collect()
    }
}

/// A path in this repository.
pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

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
