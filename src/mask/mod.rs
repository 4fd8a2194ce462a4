//! Decides what is never printed: in any format, in patches and in errors. docs/output.md tells users the same.
//!
//! A secret is known by where it is (in a Secret), by its name (`DB_PASSWORD`), by its form (a URL's password, path
//! and query), or by being a copy of one of those. Knows nothing of rules or formats.

mod names;
mod object;
mod patterns;
mod program;
mod ranges;
mod secret;
mod url;
mod values;

pub use object::{Mask, secrets_in_file};
pub use patterns::{error, line, text};
pub use program::{program_error, without_helm_values};
pub use ranges::{MASK, Masked};
pub use secret::{concealed_fields, holds_secret, mentions_secret, secret_values_in};
pub use values::Values;
