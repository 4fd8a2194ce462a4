//! Kubernetes objects, their workloads and versions, and how they relate. Knows nothing of input or output.

mod coverage;
mod image;
mod index;
mod input;
mod kind_pattern;
mod kinds;
mod needs;
mod object;
mod owners;
mod placeholder;
mod pod_defaults;
mod problem;
mod quantity;
mod root;
mod roots_read;
mod selector;
mod site;
mod skipped;
mod source;
mod trace;
mod types;
mod unknown_fields;
mod variants;
mod version;
mod workload;

pub use coverage::{Coverage, Listing};
pub use image::Image;
pub use index::{ALL, Index, IndexBy, KindIndex, LookupScope, UNCERTAIN, selector_of};
pub use input::{Input, Remark, RemarkKind};
pub use kind_pattern::KindPattern;
pub use kinds::{BuiltInKind, built_in_kinds, group_of_kind, is_built_in_group, is_cluster_scoped, plural};
pub use needs::Needs;
pub use object::{Controller, Object};
pub use owners::Owners;
pub use placeholder::{could_become, name_has_placeholder, vault_placeholders};
pub use pod_defaults::PodDefaults;
pub use problem::{Problem, ProblemReason};
pub use quantity::Quantity;
pub use root::{
    ApplyMode, Build, BuiltFor, BuiltWorkloads, Root, RootKind, WorkloadNames, without_hash_suffix,
};
pub use roots_read::{Roots, UnbuiltRoot};
pub use selector::{Selector, is_controller_label};
pub use site::{Site, mark};
pub use skipped::{SkipReason, Skipped, SkippedInput};
pub use source::{FileContext, Location, Origin, Source};
pub use trace::{SourceMap, Trace};
pub use types::Type;
pub use unknown_fields::unknown_fields;
pub use variants::keep_nearest;
pub use version::Version;
pub use workload::{Pod, WorkloadKind, WorkloadKinds, containers_of};
