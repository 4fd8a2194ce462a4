//! One edit, turned into splices of the text and a statement of what they should do to the data.

mod block;
mod change;
mod effect;
mod flow;
mod layout;
mod scalar;
mod splice;
mod style;

pub use change::{Change, change};
pub use effect::{Effect, effect};
pub use splice::Splice;
