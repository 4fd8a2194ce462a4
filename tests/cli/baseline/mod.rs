//! --baseline and --write-baseline

mod covering;
mod fixtures;
mod names;
mod property;
mod stored;
mod version_1;
mod writing;
