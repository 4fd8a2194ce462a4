//! --baseline and --write-baseline

mod built_in;
mod covering;
mod fixtures;
mod gaps;
mod names;
mod property;
mod stored;
mod version_1;
mod writing;
