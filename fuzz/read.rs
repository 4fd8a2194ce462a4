//! Feeds any bytes to the reader. `fuzz/run` builds and runs it.

#![no_main]
#![allow(clippy::unwrap_used)]

#[path = "../tests/reading/invariants.rs"]
mod invariants;

use std::sync::LazyLock;

use kubectl_pitfalls::model::WorkloadKinds;

static WORKLOADS: LazyLock<WorkloadKinds> = LazyLock::new(Default::default);

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| invariants::check(bytes, &WORKLOADS));
