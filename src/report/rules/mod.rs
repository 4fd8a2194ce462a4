//! The rules themselves, described: one rule's note, the lists, and the generated pages.

mod explain;
mod field_notes;
mod links;
mod list;
mod parts;
mod reference;

pub use explain::explain;
pub use field_notes::field_notes_page;
pub use links::links;
pub use list::{ListFormat, list_mentions, list_rules};
pub use parts::{prose, sections};
pub use reference::reference;
