//! Feeds any bytes to the reader. docs/input.md has the command.
//!
//! The reader's modules are compiled in by path, which spares instrumenting the cluster client and its TLS.

#![no_main]
#![allow(dead_code, unused_imports)]

extern crate self as kubectl_pitfalls;

#[path = "../../../src/disk/mod.rs"]
mod disk;
#[path = "../../../src/document/mod.rs"]
pub mod document;
#[path = "../../../tests/reading/invariants.rs"]
mod invariants;
#[path = "../../../src/model/mod.rs"]
pub mod model;
#[path = "../../../src/source"]
pub mod source {
    pub mod files;
}

use std::sync::LazyLock;

static WORKLOADS: LazyLock<model::WorkloadKinds> = LazyLock::new(Default::default);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check(bytes, &WORKLOADS));
