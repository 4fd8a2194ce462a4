//! Kustomizations: which files one reads, what building it gives, and which file states each field.

mod charts;
mod follow;
mod layer;
mod resources;
mod run;
mod stated;
mod target;
mod trace;

pub use charts::chart_releases;
pub use follow::Follower;
pub use layer::Layer;
pub use run::{build, post_render, without_origin};
pub use trace::Kustomized;
