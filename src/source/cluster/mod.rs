//! Reads objects from a cluster. It sends only GET requests, and never lists Secrets.
//!
//! `kubeconfig` says where to connect, `discovery` what is served there, and `plan` what to list. `read` then takes
//! the `pages` through `decode` and `owners`, and `coverage` records what could not be read.

mod api;
mod coverage;
mod decode;
mod discovery;
mod kubeconfig;
mod owners;
mod pages;
mod plan;
mod read;
mod request;
mod selector;
mod transport;
mod trim;

pub use kubeconfig::{Kubeconfig, Overrides, Target};
pub use plan::{Scope, is_namespace_name};
pub use read::Cluster;
pub use request::{IsWanted, ReadRequest, Retention};
pub use selector::Selector;
