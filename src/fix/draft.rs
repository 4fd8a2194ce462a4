//! A file's bytes as found, and as they are to become.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::edit::Splice;
use super::secrecy::secret_ranges;
use crate::disk::InputPath;
use crate::document::{Encoding, Text};
use crate::model::{Input, Object, Origin, Source};

pub(super) const CHANGED_MEANWHILE: &str = "the file changed while it was being fixed";

#[derive(Clone, Debug)]
pub struct Draft {
    /// As the user gave it.
    pub name: InputPath,
    /// With symbolic links resolved.
    pub path: PathBuf,
    pub(super) before: Arc<Content>,
    pub(super) after: Arc<Content>,
}

#[derive(Debug)]
pub(super) struct Content {
    pub bytes: Vec<u8>,
    pub text: Arc<Text>,
    pub objects: Vec<Arc<Object>>,
    /// How many problems, skips and documents that are no objects the reader met in it.
    pub faults: usize,
}

impl Draft {
    /// The bytes are read again, because a decoded text does not always give them back.
    pub(super) fn open(source: &Source, reread: impl Fn(Vec<u8>) -> Input) -> io::Result<Self> {
        let (Origin::File, Some(path)) = (&source.origin, source.path.absolute()) else {
            return Err(io::Error::other("this is no file"));
        };
        let path = path.canonicalize()?;
        if !path.is_file() {
            return Err(io::Error::other("this is no regular file"));
        }
        let bytes = std::fs::read(&path)?;
        let content = Arc::new(Content::new(bytes.clone(), &reread(bytes)));
        if source.text.as_ref().is_none_or(|text| text.content != content.text.content) {
            return Err(io::Error::other(CHANGED_MEANWHILE));
        }
        Ok(Self { name: source.path.clone(), path, before: content.clone(), after: content })
    }

    pub fn is_changed(&self) -> bool {
        self.before.bytes != self.after.bytes
    }
}

impl Content {
    pub fn new(bytes: Vec<u8>, read: &Input) -> Self {
        let text = read.sources.first().and_then(|source| source.text.clone()).unwrap_or_default();
        let faults = read.problems.len() + read.skipped.len() + read.other_documents;
        Self { bytes, text, objects: read.objects.clone(), faults }
    }

    /// Every byte outside the splices stays, valid or not. They come in the order of the text.
    pub fn spliced(&self, splices: &[&Splice]) -> Vec<u8> {
        let ranges = self.in_bytes(splices.iter().map(|splice| splice.range.clone()));
        let (mut bytes, mut at) = (Vec::with_capacity(self.bytes.len()), 0);
        for (splice, range) in splices.iter().zip(ranges) {
            bytes.extend(self.bytes.get(at..range.start).unwrap_or_default());
            match self.text.encoding {
                Encoding::Utf16Le => bytes.extend(splice.text.encode_utf16().flat_map(u16::to_le_bytes)),
                Encoding::Utf16Be => bytes.extend(splice.text.encode_utf16().flat_map(u16::to_be_bytes)),
                _ => bytes.extend(splice.text.as_bytes()),
            }
            at = range.end;
        }
        bytes.extend(self.bytes.get(at..).unwrap_or_default());
        bytes
    }

    /// The bytes that must not be printed, in order.
    pub fn secrets(&self) -> Vec<Range<usize>> {
        self.in_bytes(secret_ranges(&self.text, &self.objects).into_iter())
    }

    /// Ascending ranges of the text as ranges of the bytes.
    fn in_bytes(&self, ranges: impl Iterator<Item = Range<usize>>) -> Vec<Range<usize>> {
        let mut pieces = self.pieces();
        let (mut in_text, mut in_bytes) = (0, 0);
        let mut convert = |offset: usize| {
            while let Some((text, bytes)) = pieces.next_if(|(text, _)| in_text + text <= offset) {
                (in_text, in_bytes) = (in_text + text, in_bytes + bytes);
            }
            in_bytes + offset.saturating_sub(in_text)
        };
        ranges.map(|range| convert(range.start)..convert(range.end)).collect()
    }

    /// The length of each part of the file, in the text and in bytes. Within a part, offsets run in step.
    fn pieces(&self) -> std::iter::Peekable<Box<dyn Iterator<Item = (usize, usize)> + '_>> {
        let pieces: Box<dyn Iterator<Item = _>> = match self.text.encoding {
            Encoding::Utf16Le | Encoding::Utf16Be => {
                let characters = self.text.content.chars().map(|c| (c.len_utf8(), c.len_utf16() * 2));
                Box::new(std::iter::once((0, 2)).chain(characters))
            }
            _ => {
                let body = self.bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(&self.bytes);
                let chunks = body.utf8_chunks().flat_map(|chunk| {
                    let (good, bad) = (chunk.valid().len(), chunk.invalid().len());
                    [(good, good), (if bad == 0 { 0 } else { char::REPLACEMENT_CHARACTER.len_utf8() }, bad)]
                });
                Box::new(std::iter::once((0, self.bytes.len() - body.len())).chain(chunks))
            }
        };
        pieces.peekable()
    }
}
