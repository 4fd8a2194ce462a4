//! Argo CD's Applications and ApplicationSets, read as its repo server and its controller read them.

mod application;
mod generators;
mod helm;
mod set;
mod sources;
mod template;

pub(super) use application::application;
pub(super) use set::applications_of;
pub(super) use sources::sources;
