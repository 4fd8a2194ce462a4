//! What the reader refuses. All lie far above any real manifest; docs/limits.md states them.

const MIB: usize = 1 << 20;

/// Decoding can triple the size, and offsets must still fit 31 bits.
pub const FILE_BYTES: usize = 512 * MIB;
pub const DEPTH: usize = 256;
/// What aliases may add to one document: the nodes that they copy, and the text of those.
pub const DOCUMENT_EXPANSION: usize = 64 * MIB;
pub const FILE_EXPANSION: usize = 128 * MIB;

pub fn in_mib(bytes: usize) -> String {
    format!("{} MiB", bytes / MIB)
}
