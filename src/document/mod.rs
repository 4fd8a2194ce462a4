//! Text to trees with byte spans, read as kubectl reads it. Knows nothing of Kubernetes kinds or of rules.

mod builder;
mod path;
mod text;
mod tree;

pub use builder::{Builder, Key};
pub use path::PathPattern;
pub use text::{Encoding, Position, Span, Text};
pub use tree::{Flags, Kind, Node, NodeId, Tree, has_placeholder};
