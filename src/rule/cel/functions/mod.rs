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

pub use self::core::NEGATE;
pub use changes::{change_of, sync_policy_of};
pub use function::Function;
pub use objects::object_of;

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
