//! What builds share, and what their traces need later.

use std::sync::Arc;

use super::runner::Runner;
use super::workspace::Workspace;

#[derive(Debug)]
pub struct Tools {
    pub workspace: Workspace,
    pub runner: Arc<Runner>,
}
