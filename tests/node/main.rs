//! The rules' claims, on a real kubelet, containerd and kube-proxy. `scripts/test-node` starts the node and runs them.
//!
//! A test takes a rule's own examples, gives their container a script, deploys the one that the rule reports and the
//! one that follows its advice, and compares what the two print. [`manifest::Manifest`] checks the scan's verdict on each.
//!
//! The machine may be busy. So wait for an event and never for a time, measure a late event from before the deployment
//! and an early one from the container's start, and leave wide margins.

#![cfg(target_os = "linux")]
#![allow(clippy::unwrap_used)]

#[path = "../support/mod.rs"]
mod support;

mod manifest;
mod node;
mod workload;

mod admission;
mod capabilities;
mod commands;
mod config;
mod controllers;
mod dns;
mod draining;
mod git_repo;
mod helm;
mod kubelet;
mod probes;
mod rbac;
mod resources;
mod scaling;
mod service_links;
mod services;
mod volumes;
