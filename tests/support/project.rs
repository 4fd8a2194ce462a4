//! Runs the binary in a scratch folder, cut off from the developer's kubeconfig.

use std::path::PathBuf;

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

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path(name)).unwrap()
    }

    pub fn command(&self) -> assert_cmd::Command {
        let mut command = assert_cmd::Command::new(env!("CARGO_BIN_EXE_kubectl-pitfalls"));
        command
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .env("KUBECONFIG", self.path("no-kubeconfig"));
        for name in [
            "KUBERNETES_SERVICE_HOST",
            "KUBERNETES_SERVICE_PORT",
            "CLICOLOR_FORCE",
            "NO_COLOR",
            "XDG_CACHE_HOME",
        ] {
            command.env_remove(name);
        }
        command
    }

    /// What `git ARGS` prints. It must succeed, and sees none of the developer's settings.
    #[track_caller]
    pub fn git(&self, args: &[&str]) -> String {
        let mut git = assert_cmd::Command::new("git");
        git.env_clear().env("PATH", std::env::var_os("PATH").unwrap()).env("GIT_CONFIG_NOSYSTEM", "1");
        git.current_dir(self.0.path()).args(["-c", "user.name=test", "-c", "user.email=test@example.com"]);
        let run = Run::of(git.args(args));
        assert_eq!(run.code, 0, "git {args:?}: {}", run.stderr);
        run.stdout
    }

    /// Commits every file, on the branch `main` of a repository that it makes if need be.
    pub fn commit(&self) -> &Self {
        self.git(&["init", "-q", "--initial-branch=main"]);
        self.git(&["add", "--all"]);
        self.git(&["commit", "-q", "--allow-empty", "-m", "test"]);
        self
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert_has(&self.read(name), old);
        self.write(name, self.read(name).replace(old, new));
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

    /// A number in the summary.
    pub fn count(&self, key: &str) -> usize {
        self.json()["summary"][key].as_u64().unwrap() as usize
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

    /// One value of each finding of a rule, by JSON pointer.
    pub fn each(&self, rule: &str, pointer: &str) -> Vec<String> {
        let text = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), str::to_owned);
        self.findings(rule).iter().map(|finding| text(finding.pointer(pointer).unwrap())).collect()
    }

    /// `Kind/name` of each object in a list of `changes`.
    pub fn changes(&self, list: &str) -> Vec<String> {
        let name = |it: &Value| format!("{}/{}", it["kind"].as_str().unwrap(), it["name"].as_str().unwrap());
        self.json()["changes"][list].as_array().unwrap().iter().map(name).collect()
    }

    #[track_caller]
    pub fn assert_refused(&self, parts: &[&str]) {
        assert_eq!((self.code, self.stdout.as_str()), (2, ""), "{}", self.stderr);
        assert!(parts.iter().all(|part| self.stderr.contains(part)), "{parts:?} in {}", self.stderr);
    }

    /// One field of each entry of `problems` or `skipped`, a line each.
    pub fn lines(&self, list: &str, field: &str) -> String {
        self.values(list, field).iter().map(|value| format!("{value}\n")).collect()
    }

    pub fn values(&self, list: &str, field: &str) -> Vec<String> {
        let value = |entry: &Value| entry[field].as_str().unwrap().to_owned();
        self.json()[list].as_array().unwrap().iter().map(value).collect()
    }

    pub fn problems(&self) -> String {
        self.lines("problems", "message")
    }
}

#[track_caller]
pub fn assert_has_all(text: &str, parts: &[&str]) {
    for part in parts {
        assert_has(text, part);
    }
}

#[track_caller]
pub fn assert_has(text: &str, part: &str) {
    assert!(text.contains(part), "no {part:?} in:\n{text}");
}
