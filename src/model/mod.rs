//! Kubernetes objects, their workloads and versions, and how they relate. Knows nothing of input or output.

mod coverage;
mod image;
mod index;
mod input;
mod kinds;
mod object;
mod owners;
mod placeholder;
mod quantity;
mod secret;
mod selector;
mod site;
mod types;
mod variants;
mod version;
mod workload;

pub use coverage::{Coverage, Listing};
pub use image::Image;
pub use index::{ALL, Filing, Index, Shelf, UNCERTAIN, Viewpoint, selector_of};
pub use input::{Input, Problem, Remark, RemarkKind, Skipped};
pub use kinds::{KindPattern, group_of_kind, is_built_in_group, is_cluster_scoped};
pub use object::{Controller, Object};
pub use owners::Owners;
pub use placeholder::could_become;
pub use quantity::Quantity;
pub use secret::secret_data_in;
pub use selector::{Selector, is_controller_label};
pub use site::{Location, Origin, Site, Source, SourceMap, Standing, mark};
pub use types::Type;
pub use variants::keep_nearest;
pub use version::Version;
pub use workload::{Pod, WorkloadKind, WorkloadKinds};
