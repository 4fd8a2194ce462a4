//! A mistake in a rule, with the key path at which it stands.

use crate::data_file::KeyPath;

/// The path starts empty, and each caller on the way out puts its own key in front.
#[derive(Clone, Debug)]
pub struct CompileError {
    pub path: KeyPath,
    /// The last key of the path is at fault, and not its value.
    pub is_about_key: bool,
    pub message: String,
    pub help: Option<String>,
}

impl CompileError {
    pub fn new(message: impl Into<String>) -> Self {
        Self { path: KeyPath::default(), is_about_key: false, message: message.into(), help: None }
    }

    pub fn about_key(key: &str, message: impl Into<String>) -> Self {
        Self { is_about_key: true, ..Self::new(message).under(key) }
    }

    pub fn with_help(self, help: impl Into<String>) -> Self {
        Self { help: Some(help.into()), ..self }
    }

    pub fn under(mut self, key: &str) -> Self {
        self.path.prepend(key);
        self
    }

    pub fn at_index(mut self, index: usize) -> Self {
        self.path.prepend(index);
        self
    }
}
