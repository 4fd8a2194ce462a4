//! Kustomizations: which files they name as patches, what building one gives, and which file states a field.

mod build;
mod layers;
mod literals;
mod patches;
mod trace;

pub(super) use build::read;
pub(super) use patches::Patches;
