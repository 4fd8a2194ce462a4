//! Where objects come from: files, stdin, Helm, Kustomize and clusters.

pub mod cluster;
pub mod files;
