//! Reads, scans, applies the team's decisions, and gives a verdict. Only this module knows that order.
//!
//! It takes a [`Request`] and returns a report, and knows nothing of flags, stdout or the process's working folder.

mod applied;
mod baseline;
mod check;
mod cured;
mod error;
mod examples;
mod fix;
mod fleet;
mod live;
mod live_files;
mod other_files;
mod preflight;
mod report_files;
mod request;
mod scan;
mod setup;
mod since;
mod state;

pub use check::check;
pub use error::Error;
pub use examples::{RuleResult, TestRequest, test_rules};
pub use fix::{FixRequest, Fixed, fix};
pub use request::{BaselineChoice, ClusterRequest, ConfigChoice, ReportFile, Request, RuleRequest};
pub use scan::{Scanned, Verdict, scan};
pub use setup::{Setup, load_rules};
