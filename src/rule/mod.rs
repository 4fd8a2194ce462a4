//! Rule files, loaded and checked, and the CEL in them. Knows nothing of manifests' files, clusters or formats.

pub mod cel;
mod example;
mod files;
mod format;
pub mod lint;
mod load;
mod loaded;
mod note;
pub mod program;
mod search;
mod set;
mod severity;

pub use example::Expectation;
pub use format::{Example, NeededVersion, PreflightGroup, RuleFile, ServerVerdict, Target};
pub use loaded::Rule;
pub use note::{Credit, FieldNote, Note};
pub use program::Program;
pub use set::RuleSet;
pub use severity::Severity;
