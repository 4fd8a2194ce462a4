//! Why a request could not be carried out at all.

use crate::data_file::FileErrors;
use crate::model::Problem;

#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// The request contradicts itself or the input.
    #[error("{0}")]
    Usage(String),
    /// The kubeconfig names no cluster to scan. A cluster that cannot be read is a problem in the report instead.
    #[error("{0}")]
    Kubeconfig(String),
    #[error("the config or the baseline is not valid")]
    Config(Vec<Problem>),
    #[error("the rules are not valid")]
    Rules(FileErrors),
}
