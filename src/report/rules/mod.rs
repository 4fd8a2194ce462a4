//! The rules themselves, described: one rule's note, the list, and the reference page.

mod explain;
mod list;
mod parts;
mod reference;

pub use explain::explain;
pub use list::{ListFormat, list_rules};
pub use parts::{prose, sections};
pub use reference::reference;
