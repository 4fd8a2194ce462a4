//! Flux Kustomizations and HelmReleases, read as their controllers read them.

mod generated;
mod kustomization;
mod release;
mod source;

pub(super) use kustomization::kustomization;
pub(super) use release::release;
pub(super) use source::references;
