//! No secret reaches any output, and masking leaves the rest readable.

mod marker;
mod programs;
mod readable;
