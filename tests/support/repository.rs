//! The files of this repository.

use std::path::{Path, PathBuf};

pub fn repository(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// With `\n` line ends, however Git checked it out.
pub fn read(path: &str) -> String {
    std::fs::read_to_string(repository(path)).unwrap().replace("\r\n", "\n")
}

/// A generated file must hold `fresh`. With `UPDATE=1` it is rewritten.
#[track_caller]
pub fn assert_fresh(path: &str, fresh: &str) {
    if std::env::var_os("UPDATE").is_some() {
        std::fs::write(repository(path), fresh).unwrap();
    }
    assert!(read(path) == fresh, "{path} is stale: run this test again with UPDATE=1");
}
