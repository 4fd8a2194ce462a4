//! Strict JSON, with spans.

use std::borrow::Cow;
use std::sync::Arc;

use super::compose::Composer;
use super::{Document, Flags, Kind, Span, SyntaxError, Text, scalar};

type Result<T> = std::result::Result<T, SyntaxError>;

/// The value that starts at `start`, and where it ends.
pub(super) fn parse_value(text: &Arc<Text>, start: usize) -> Result<(Document, usize)> {
    let mut no_aliases = 0;
    let mut reader =
        Reader { source: &text.content, at: start, out: Composer::new(text, 64, &mut no_aliases) };
    reader.value()?;
    let mut document = reader.out.finish();
    document.tree.is_json = true;
    Ok((document, reader.at))
}

#[inline]
pub(super) fn skip_blanks(source: &str, mut at: usize) -> usize {
    while matches!(source.as_bytes().get(at), Some(b' ' | b'\n' | b'\r' | b'\t')) {
        at += 1;
    }
    at
}

struct Reader<'a> {
    source: &'a str,
    at: usize,
    out: Composer<'a>,
}

impl<'a> Reader<'a> {
    /// The composer's limit on depth bounds this recursion.
    fn value(&mut self) -> Result<()> {
        let next = self.peek();
        let start = self.at;
        let (kind, value) = match next {
            Some(b'{') => return self.collection(Kind::Map, b'}'),
            Some(b'[') => return self.collection(Kind::List, b']'),
            Some(b'"') => (Kind::String, self.string()?),
            Some(b'-' | b'0'..=b'9') => self.number()?,
            _ => {
                let rest = &self.source[start..];
                let word = ["true", "false", "null"].into_iter().find(|word| rest.starts_with(word));
                self.at += word.ok_or_else(|| self.expected("a value"))?.len();
                scalar::resolve(&self.source[start..self.at])
            }
        };
        self.out.scalar(kind, &value, Span::new(start, self.at)).map(drop)
    }

    fn collection(&mut self, kind: Kind, closer: u8) -> Result<()> {
        self.out.open(kind, self.at, Flags::FLOW)?;
        self.at += 1;
        let mut is_closed = self.take(closer);
        while !is_closed {
            if kind == Kind::Map {
                self.key()?;
            }
            self.value()?;
            is_closed = self.take(closer);
            if !is_closed && !self.take(b',') {
                return Err(self.expected(&format!("`,` or `{}`", char::from(closer))));
            }
        }
        self.out.close(Some(self.at))
    }

    fn key(&mut self) -> Result<()> {
        if self.peek() != Some(b'"') {
            return Err(self.expected("a key in double quotes"));
        }
        let start = self.at;
        let key = self.string()?;
        self.out.string_key(&key, Span::new(start, self.at));
        if self.take(b':') { Ok(()) } else { Err(self.expected("`:`")) }
    }

    fn string(&mut self) -> Result<Cow<'a, str>> {
        let mut decoded = String::new();
        self.at += 1;
        loop {
            let rest = &self.source[self.at..];
            let length = rest.bytes().position(|byte| matches!(byte, b'"' | b'\\' | ..b' '));
            let run = &rest[..length.unwrap_or(rest.len())];
            self.at += run.len();
            match rest.as_bytes().get(run.len()) {
                Some(b'"') => {
                    self.at += 1;
                    return Ok(if decoded.is_empty() { run.into() } else { (decoded + run).into() });
                }
                Some(b'\\') => {
                    decoded.push_str(run);
                    decoded.push(self.escape().ok_or_else(|| self.expected("a valid escape"))?);
                }
                _ => return Err(self.expected("a closing quote")),
            }
        }
    }

    fn escape(&mut self) -> Option<char> {
        let simple = match *self.source.as_bytes().get(self.at + 1)? {
            b'u' => return self.unicode_escape(),
            b'n' => '\n',
            b't' => '\t',
            b'r' => '\r',
            b'b' => '\u{8}',
            b'f' => '\u{c}',
            same @ (b'"' | b'\\' | b'/') => same.into(),
            _ => return None,
        };
        self.at += 2;
        Some(simple)
    }

    /// As in Go, half a surrogate pair becomes U+FFFD.
    fn unicode_escape(&mut self) -> Option<char> {
        let unit = |at: usize| {
            let digits = self.source.get(at..at + 6)?.strip_prefix("\\u")?;
            u16::from_str_radix(digits, 16).ok().filter(|_| !digits.starts_with('+'))
        };
        let units = std::iter::once(unit(self.at)?).chain(unit(self.at + 6));
        let decoded = char::decode_utf16(units).next()?.unwrap_or(char::REPLACEMENT_CHARACTER);
        self.at += 6 * decoded.len_utf16();
        Some(decoded)
    }

    fn number(&mut self) -> Result<(Kind, Cow<'a, str>)> {
        let start = self.at;
        self.take_one_of(b"-");
        if !self.take_one_of(b"0") {
            self.digits()?;
        }
        if self.take_one_of(b".") {
            self.digits()?;
        }
        if self.take_one_of(b"eE") {
            self.take_one_of(b"+-");
            self.digits()?;
        }
        scalar::number(&self.source[start..self.at])
            .ok_or_else(|| SyntaxError::new(start, "invalid JSON: the number is too large"))
    }

    fn digits(&mut self) -> Result<()> {
        let count = self.source[self.at..].bytes().take_while(u8::is_ascii_digit).count();
        self.at += count;
        if count > 0 { Ok(()) } else { Err(self.expected("a digit")) }
    }

    fn take_one_of(&mut self, bytes: &[u8]) -> bool {
        let found = self.source.as_bytes().get(self.at).is_some_and(|byte| bytes.contains(byte));
        self.at += usize::from(found);
        found
    }

    fn take(&mut self, byte: u8) -> bool {
        let found = self.peek() == Some(byte);
        self.at += usize::from(found);
        found
    }

    fn peek(&mut self) -> Option<u8> {
        self.at = skip_blanks(self.source, self.at);
        self.source.as_bytes().get(self.at).copied()
    }

    #[cold]
    fn expected(&self, what: &str) -> SyntaxError {
        if self.source.get(self.at..).is_some_and(|rest| rest.starts_with('\u{feff}')) {
            SyntaxError::new(self.at, "invalid JSON: a byte order mark in the middle; remove it")
        } else if self.at < self.source.len() {
            SyntaxError::new(self.at, format!("invalid JSON: expected {what}"))
        } else {
            SyntaxError::new(self.source.trim_end().len(), "invalid JSON: the text is cut short")
        }
    }
}
