//! Reads objects from a cluster. It sends only GET requests, and never lists Secrets.
//!
//! `connection` reaches the server, `discovery` says what is served there, and `plan` what to list. `read` then takes
//! the `pages` through `decode` and `owners`, and `coverage` records what could not be read.

mod api;
mod connection;
mod coverage;
mod decode;
mod discovery;
mod owners;
mod pages;
mod plan;
mod read;
mod request;
mod selector;
mod trim;

pub use connection::{Kubeconfig, Overrides, Target};
pub use plan::{Scope, is_namespace_name};
pub use read::Cluster;
pub use request::{IsWanted, ReadRequest, Retention};
pub use selector::Selector;
