//! Charts: where they come from, what `helm template` makes of them, and which value or template gave a field.

mod capabilities;
mod chart;
mod errors;
mod fetch;
mod library;
mod load;
mod outline;
mod range;
mod release;
mod render;
mod source_map;
mod template_line;
mod tpl;
mod value_trace;

pub use capabilities::Capabilities;
pub use chart::Chart;
pub use library::{ChartName, Library};
pub use release::{Release, Values};
pub use render::render;
pub use tpl::evaluate_templates;
