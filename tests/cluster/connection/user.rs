//! One kubeconfig and environment, for kubectl and for a scan.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::support::objects::PITFALL;
use crate::support::{Project, Run, assert_has, find_program};

/// Every credential in these tests has this in it, and no scan may print it.
pub const SECRET: &str = "hunter2";
pub const KUBECONFIG: &str = "kube/config";
pub const SCAN: [&str; 6] = ["scan", "--allow-skipped", "--rule", PITFALL, "-o", "json"];

pub struct User {
    pub home: Project,
    pub env: Vec<(String, String)>,
    /// For both programs.
    pub flags: Vec<String>,
}

pub fn kubeconfig(cluster: &Value, user: &Value) -> Value {
    json!({
        "apiVersion": "v1", "kind": "Config", "current-context": "only",
        "clusters": [{"name": "only", "cluster": cluster}],
        "users": [{"name": "only", "user": user}],
        "contexts": [{"name": "only", "context": {"cluster": "only", "user": "only"}}],
    })
}

/// `base`, with the fields of `more`.
pub fn with(base: &Value, more: Value) -> Value {
    let mut all = base.as_object().unwrap().clone();
    all.extend(more.as_object().unwrap().clone());
    all.into()
}

impl User {
    pub fn new(cluster: &Value, user: &Value) -> Self {
        Self::with_kubeconfig(&kubeconfig(cluster, user).to_string())
    }

    pub fn with_kubeconfig(text: &str) -> Self {
        Self { home: Project::new(&[(KUBECONFIG, text)]), env: Vec::new(), flags: Vec::new() }
    }

    pub fn write_script(&self, name: &str, script: &str) {
        // Another test's fork would inherit a file that this process has open, and so keep it from being run.
        self.home.write("script", format!("#!/bin/sh\n{script}"));
        assert!(
            Command::new("cp")
                .args([self.home.path("script"), self.home.path(name)])
                .status()
                .unwrap()
                .success()
        );
        std::fs::set_permissions(self.home.path(name), PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn command(&self, program: impl AsRef<Path>) -> Command {
        let mut command = Command::new(program.as_ref());
        command.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("HOME", self.home.path(""));
        command.env("KUBECONFIG", self.home.path(KUBECONFIG)).envs(self.env.clone());
        command.current_dir(self.home.path(""));
        command
    }

    pub fn scan_command(&self) -> Command {
        let mut command = self.command(env!("CARGO_BIN_EXE_kubectl-pitfalls"));
        command.args(SCAN).args(&self.flags);
        command
    }

    pub fn scan(&self) -> Run {
        let run = Run::of(&mut self.scan_command().into());
        let output = format!("{}{}", run.stdout, run.stderr);
        assert!(run.code <= 2 && !output.contains("panicked") && !output.contains(SECRET), "{output}");
        run
    }

    /// One request, which a real server refuses to an anonymous user.
    pub fn kubectl(&self) -> Run {
        let mut command = self.command(find_program("kubectl").unwrap());
        command.args(["get", "--raw", "/api"]).args(&self.flags);
        Run::of(&mut command.into())
    }

    #[track_caller]
    pub fn assert_kubectl_connects(&self) {
        let run = self.kubectl();
        assert_eq!(run.code, 0, "kubectl: {}\n{:?}\n{}", run.stderr, self.env, self.home.read(KUBECONFIG));
    }

    #[track_caller]
    pub fn assert_scan_connects(&self) -> Run {
        let run = self.scan();
        assert_eq!(
            run.code,
            0,
            "{}{}\n{:?}\n{}",
            run.stdout,
            run.stderr,
            self.env,
            self.home.read(KUBECONFIG)
        );
        run
    }

    #[track_caller]
    pub fn assert_both_connect(&self) {
        self.assert_kubectl_connects();
        self.assert_scan_connects();
    }

    #[track_caller]
    pub fn assert_scan_fails(&self, message: &str) {
        let run = self.scan();
        assert_has(&(run.stdout + &run.stderr), message);
        assert_eq!(run.code, 2);
    }

    #[track_caller]
    pub fn assert_both_fail(&self, message: &str) {
        assert_ne!(self.kubectl().code, 0, "kubectl connects, where we say: {message}");
        self.assert_scan_fails(message);
    }
}
