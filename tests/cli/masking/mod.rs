//! No secret reaches any output, and masking leaves the rest readable.

mod programs;
