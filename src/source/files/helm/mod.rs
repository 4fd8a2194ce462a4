//! Charts: which files belong to one, what `helm template` makes of it, and which template printed a field.

mod chart;
mod outline;
mod render;
mod source_map;
mod trace;
mod values;

pub(super) use chart::{name_in_archive, name_in_folder, owner, packaged};
pub(super) use render::read;
pub(super) use source_map::Templates;
pub(super) use values::Values;
