//! Runs one job in a scratch folder, unless its output is known.

use std::collections::BTreeMap;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use ring::digest::{Context, Digest, SHA256};

use super::cache::Cache;
use super::unbuilt::{Cause, Unbuilt};
use super::version;
use super::workspace::Blob;
use crate::document::Text;
use crate::memo::Memo;
use crate::model::SkipReason;
use crate::program::{Failure, Program};
use crate::source::files::load;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tool {
    Helm,
    Kustomize,
}

/// All that a program's output depends on, apart from its version.
#[derive(Clone, Debug)]
pub struct Job {
    pub tool: Tool,
    /// Those after the verb. Paths are relative to the scratch folder.
    pub arguments: Vec<String>,
    pub files: BTreeMap<PathBuf, Arc<Blob>>,
    /// It downloads something, so its output is not cached.
    pub is_online: bool,
}

#[derive(Clone, Debug)]
pub enum JobError {
    /// The program's stderr, which may quote secrets. Paths in it are relative to the scratch folder.
    Failed(String),
    NoAnswer(Unbuilt),
}

#[derive(Clone, Debug)]
struct Installed {
    name: &'static str,
    verb: &'static str,
    /// None if the program does not tell, and then nothing is cached.
    version: Option<String>,
}

#[derive(Debug)]
pub struct Runner {
    pub cache: Option<Cache>,
    helm: OnceLock<Result<Installed, Unbuilt>>,
    kustomize: OnceLock<Result<Installed, Unbuilt>>,
    outputs: Memo<Vec<u8>, Result<Arc<Text>, JobError>>,
}

impl Runner {
    pub fn new(cache: Option<PathBuf>) -> Self {
        Self {
            cache: cache.map(Cache::new),
            helm: OnceLock::new(),
            kustomize: OnceLock::new(),
            outputs: Memo::default(),
        }
    }

    pub fn run(&self, job: &Job) -> Result<Arc<Text>, JobError> {
        let installed = self.installed(job.tool).map_err(JobError::NoAnswer)?;
        let key = key(job, &installed);
        self.outputs.get_or(key.as_ref().to_vec(), || {
            let cache = self.cache.as_ref().filter(|_| !job.is_online && installed.version.is_some());
            if let Some(output) = cache.and_then(|cache| cache.get(&key)) {
                return Ok(Arc::new(Text::new(output)));
            }
            let output = execute(job, &installed)?;
            cache.and_then(|cache| cache.put(&key, &output.content));
            Ok(Arc::new(output))
        })
    }

    fn installed(&self, tool: Tool) -> Result<Installed, Unbuilt> {
        let (cell, choices): (_, &[(_, _, &[&str])]) = match tool {
            Tool::Helm => (&self.helm, &[("helm", "template", &["version"])]),
            Tool::Kustomize => (
                &self.kustomize,
                &[("kustomize", "build", &["version"]), ("kubectl", "kustomize", &["version", "--client"])],
            ),
        };
        let find = || {
            for &(name, verb, arguments) in choices {
                match version::of(name, self.cache.as_ref(), || ask_version(name, arguments)) {
                    Ok(version) => return Ok(Installed { name, verb, version: Some(version) }),
                    Err(Failure::Failed(_)) => return Ok(Installed { name, verb, version: None }),
                    Err(Failure::NotInstalled(_)) => {}
                    Err(failure) => return Err(no_answer(name, failure)),
                }
            }
            Err(no_answer(choices[0].0, Failure::NotInstalled(choices[0].0)))
        };
        cell.get_or_init(find).clone()
    }
}

/// No plugin runs, and nothing depends on the user's cluster.
pub fn isolated(name: &'static str) -> Result<Program, Failure> {
    let mut program = Program::new(name)?;
    let none = program.temp_folder().join("none");
    program.env("HELM_PLUGINS", Some(none.as_ref())).env("HELM_NO_PLUGINS", Some("1".as_ref()));
    program.env("KUBECONFIG", Some(none.as_ref())).env("KUBERC", Some("off".as_ref()));
    for variable in ["HELM_NAMESPACE", "HELM_KUBECONTEXT", "HELM_DEBUG", "KUSTOMIZE_ENABLE_MANAGEDBY_LABEL"] {
        program.env(variable, None);
    }
    Ok(program)
}

fn ask_version(name: &'static str, arguments: &[&str]) -> Result<String, Failure> {
    let (mut program, mut version) = (isolated(name)?, String::new());
    program.args(arguments);
    program.run()?.take(4096).read_to_string(&mut version)?;
    Ok(version)
}

fn key(job: &Job, installed: &Installed) -> Digest {
    let mut digest = Context::new(&SHA256);
    let mut add = |part: &[u8]| {
        digest.update(&part.len().to_le_bytes());
        digest.update(part);
    };
    [installed.name, installed.version.as_deref().unwrap_or_default()]
        .iter()
        .for_each(|part| add(part.as_bytes()));
    add(&job.arguments.len().to_le_bytes());
    job.arguments.iter().for_each(|argument| add(argument.as_bytes()));
    for (path, blob) in &job.files {
        add(path.as_os_str().as_encoded_bytes());
        add(blob.digest());
    }
    digest.finish()
}

fn execute(job: &Job, installed: &Installed) -> Result<Text, JobError> {
    let mut scratch = PathBuf::new();
    let mut run = || {
        let mut program = isolated(installed.name)?;
        scratch = program.temp_folder().canonicalize()?.join("input");
        write_all(&scratch, &job.files)?;
        program.start_in(&scratch).args([installed.verb]).args(&job.arguments);
        if job.is_online {
            program.may_prompt();
        }
        load::output(program)
    };
    run().map_err(|failure| match failure {
        Failure::Failed(stderr) => {
            let scratch = scratch.to_string_lossy();
            JobError::Failed(stderr.replace(&format!("{scratch}/"), "").replace(&*scratch, "."))
        }
        failure => JobError::NoAnswer(no_answer(installed.name, failure)),
    })
}

fn write_all(scratch: &Path, files: &BTreeMap<PathBuf, Arc<Blob>>) -> std::io::Result<()> {
    for (path, blob) in files {
        if !path.components().all(|part| matches!(part, std::path::Component::Normal(_))) {
            return Err(std::io::Error::other(format!(
                "{} would be written outside the scratch folder",
                path.display()
            )));
        }
        let path = scratch.join(path);
        std::fs::create_dir_all(path.parent().unwrap_or(scratch))?;
        std::fs::write(path, &blob.bytes)?;
    }
    Ok(())
}

pub fn no_answer(name: &str, failure: Failure) -> Unbuilt {
    match failure {
        Failure::NotInstalled("helm") => {
            Unbuilt::lacks(SkipReason::ProgramMissing, "`helm` is not on the PATH", "install Helm")
        }
        Failure::NotInstalled(_) => {
            let message = "neither `kustomize` nor `kubectl` is on the PATH";
            Unbuilt::lacks(SkipReason::ProgramMissing, message, "install Kustomize or kubectl")
        }
        Failure::TimedOut(_) => Unbuilt::lacks(
            SkipReason::ProgramMissing,
            format!("`{name}` gave {failure}"),
            format!("check that `{name}` works"),
        ),
        Failure::Machine(_) | Failure::Failed(_) => Unbuilt::new(Cause::Machine, failure.to_string()),
    }
}
