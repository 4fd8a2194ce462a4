//! Kubernetes objects, their workloads and versions, and how they relate. Knows nothing of input or output.

mod input;
mod kinds;
mod object;
mod site;
mod version;
mod workload;

pub use input::{Coverage, Input, Listing, Problem, Remark, RemarkKind, Skipped};
pub use kinds::{KindPattern, is_built_in_group, is_cluster_scoped};
pub use object::{Controller, Object};
pub use site::{Location, Origin, Site, Source, SourceMap, mark};
pub use version::Version;
pub use workload::{Pod, WorkloadKind, WorkloadKinds};
