//! Bytes to text. A byte order mark selects the encoding; without one it is UTF-8.

use super::{Encoding, Text};

impl Text {
    pub fn decode(mut bytes: Vec<u8>) -> Self {
        let encoding = match bytes.as_slice() {
            [0xFF, 0xFE, rest @ ..] => return Self::new(utf16(rest, u16::from_le_bytes), Encoding::Utf16Le),
            [0xFE, 0xFF, rest @ ..] => return Self::new(utf16(rest, u16::from_be_bytes), Encoding::Utf16Be),
            [0xEF, 0xBB, 0xBF, ..] => {
                bytes.drain(..3);
                Encoding::Utf8WithBom
            }
            _ => Encoding::Utf8,
        };
        match String::from_utf8(bytes) {
            Ok(content) => Self::new(content, encoding),
            Err(error) => Self::new(String::from_utf8_lossy(error.as_bytes()).into(), Encoding::Utf8Lossy),
        }
    }
}

fn utf16(bytes: &[u8], unit: fn([u8; 2]) -> u16) -> String {
    let (pairs, odd) = bytes.as_chunks();
    char::decode_utf16(pairs.iter().copied().map(unit))
        .map(|decoded| decoded.unwrap_or(char::REPLACEMENT_CHARACTER))
        .chain(odd.iter().map(|_| char::REPLACEMENT_CHARACTER))
        .collect()
}
