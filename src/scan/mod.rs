//! Runs rules over objects. Knows nothing of output formats.

mod finding;
mod report;

pub use finding::{Action, Edit, Finding, Fix, Related};
pub use report::{ClusterSummary, Report, Summary};
