//! Runs rules over objects. Knows nothing of output formats.

mod changes;
mod context;
mod defaulted;
mod describe;
mod finding;
mod fix_report;
mod foreign_secrets;
mod identity;
mod judge;
mod known_release;
mod missing_nodes;
mod needs;
mod notices;
mod pitfall;
mod preflight;
mod report;
mod run;
mod running;
mod siblings;
mod steps;
mod through_roots;
mod triage;
mod unchanged;

pub use changes::{ChangeSummary, drop_duplicates, judge_changes};
pub use context::{Context, Settings};
pub use finding::{Action, Edit, Finding, Fix, Objection, Related, Upgrade};
pub use fix_report::{EditRecord, FixReport};
pub use identity::{Identity, ObjectName, field_path, in_own_file};
pub use known_release::newest_known_release;
pub use needs::{OwnedConditions, needs};
pub use preflight::{NodeGroup, Preflight, Readiness};
pub use report::{ClusterSummary, Report, RootCounts, RulesLacking, Summary};
pub use run::{count_objects, run, run_with_defaults};
pub use steps::add_steps;
pub use through_roots::{fold_repeats, lower_uncertain, trace};
pub use unchanged::drop_unchanged;
