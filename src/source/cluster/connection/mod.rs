//! Connects wherever kubectl does.
//!
//! `file` and `kubeconfig` say where to connect and as whom. `credentials` takes a token or a certificate from there,
//! from a `plugin` or from an `oidc` provider. `transport` sends requests through `proxy` and `tls`, and `client` joins
//! the two halves.
//!
//! kube gives the kubeconfig's types, the impersonation headers and the system's certificate authorities. Its own
//! client has no way to save a refreshed token, to end a plugin or to send a password to a SOCKS proxy.

mod client;
mod credential;
mod credentials;
mod file;
mod kubeconfig;
mod oidc;
mod plugin;
mod proxy;
mod save;
mod tls;
mod transport;

pub use client::{Client, Target};
pub use kubeconfig::{Kubeconfig, Overrides};
pub use transport::Error;
