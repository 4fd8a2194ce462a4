//! Shortened SHA-256 digests. Baselines and code hosts store them, so they must never change.

use sha2::{Digest, Sha256};

/// The first `bytes` bytes of the digest, in hex.
pub fn short_sha256(text: &str, bytes: usize) -> String {
    let digits = Sha256::digest(text).into_iter().take(bytes).flat_map(|byte| [byte >> 4, byte & 0xF]);
    digits.map(|digit| char::from(b"0123456789abcdef"[usize::from(digit)])).collect()
}
