//! Text to trees with byte spans, read as kubectl reads it. Knows nothing of Kubernetes kinds or of rules.

mod amend;
mod builder;
mod compose;
mod error;
mod extend;
mod flags;
mod json;
pub mod limits;
mod overwrite;
mod parsed;
mod path;
mod placeholder;
mod scalar;
mod split;
mod stream;
mod text;
mod tree;
mod yaml;

pub use builder::{Builder, Key};
pub use error::{Cause, SyntaxError};
pub use extend::{Addition, Patch, Provenance};
pub use flags::Flags;
pub use overwrite::Overwrite;
pub use parsed::Document;
pub use path::PathPattern;
pub use placeholder::has_placeholder;
pub use scalar::resolve as resolve_plain;
pub use stream::{NotJson, Stream, parse_block, parse_in_place, parse_leniently, parse_stream};
pub use text::{Position, Span, Text};
pub use tree::{Kind, Node, NodeId, Tree};
pub use yaml::compare_parsers;
