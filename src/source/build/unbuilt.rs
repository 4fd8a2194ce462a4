//! Why a root gave no objects.

use crate::model::{Site, SkipReason};

#[derive(Clone, Debug)]
pub struct Unbuilt {
    pub cause: Cause,
    /// A phrase that follows the root's name.
    pub message: String,
    pub advice: Option<String>,
    pub site: Option<Site>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Cause {
    /// It lacks something from outside.
    Lacks(SkipReason),
    /// It fails whatever is supplied.
    Broken,
    /// This machine has no temporary folder, or the like.
    Machine,
    /// A flag is wrong.
    Usage,
    /// A bug in this program.
    Panic,
}

impl Unbuilt {
    pub fn new(cause: Cause, message: impl Into<String>) -> Self {
        Self { cause, message: message.into(), advice: None, site: None }
    }

    pub fn lacks(reason: SkipReason, message: impl Into<String>, advice: impl Into<String>) -> Self {
        Self { advice: Some(advice.into()), ..Self::new(Cause::Lacks(reason), message) }
    }

    pub fn broken(message: impl Into<String>) -> Self {
        Self::new(Cause::Broken, message)
    }

    /// For what only the controller can build.
    pub fn unsupported(message: impl Into<String>) -> Self {
        Self::lacks(
            SkipReason::Unsupported,
            message,
            "pipe what it renders to `kubectl pitfalls scan -`, or scan the cluster",
        )
    }

    pub fn outside(path: &str) -> Self {
        let message = format!("`{path}` leads out of the repository, and is not read");
        Self::lacks(SkipReason::OutsideRepository, message, "move it into the repository")
    }

    pub fn is_for(&self, reason: SkipReason) -> bool {
        self.cause == Cause::Lacks(reason)
    }

    pub fn at(self, site: Site) -> Self {
        Self { site: self.site.or(Some(site)), ..self }
    }
}
