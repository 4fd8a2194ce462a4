//! The functions of docs/expressions.md that need nothing but their arguments.

mod addresses;
mod changes;
mod command_line;
mod core;
mod cron;
mod dns;
mod fields;
mod function;
mod lists;
mod networks;
mod objects;
mod paths;
mod roots;
mod semantic_versions;
mod sets;
mod settings;
mod sources;
mod strings;
mod time;
mod units;
mod urls;

use std::sync::LazyLock;

use rustc_hash::FxHashMap;

pub use self::core::NEGATE;
pub use changes::{change_of, sync_policy_of};
pub use function::Function;
pub use objects::object_of;

pub fn find(name: &str, is_method: bool) -> Option<&'static Function> {
    static BY_NAME: LazyLock<FxHashMap<(&str, bool), &Function>> =
        LazyLock::new(|| all().map(|function| ((function.name, function.is_method), function)).collect());
    BY_NAME.get(&(name, is_method)).copied()
}

pub fn all() -> impl Iterator<Item = &'static Function> {
    [
        core::FUNCTIONS,
        strings::FUNCTIONS,
        lists::FUNCTIONS,
        units::FUNCTIONS,
        objects::FUNCTIONS,
        fields::FUNCTIONS,
        paths::FUNCTIONS,
        settings::FUNCTIONS,
        command_line::FUNCTIONS,
        cron::FUNCTIONS,
        urls::FUNCTIONS,
        networks::FUNCTIONS,
        semantic_versions::FUNCTIONS,
        sets::FUNCTIONS,
        dns::FUNCTIONS,
        sources::FUNCTIONS,
        roots::FUNCTIONS,
        time::FUNCTIONS,
        changes::FUNCTIONS,
    ]
    .into_iter()
    .flatten()
}
