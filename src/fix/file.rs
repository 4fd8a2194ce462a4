//! A file's bytes as found, and as they are to become.

use std::io;
use std::ops::Range;
use std::path::PathBuf;
use std::sync::Arc;

use super::edit::Splice;
use crate::disk::{InputPath, Replacement};
use crate::document::Text;
use crate::mask;
use crate::model::{Input, Object, Origin, Source};

pub(super) const CHANGED_MEANWHILE: &str = "the file changed while it was being fixed";

#[derive(Clone, Debug)]
pub struct EditedFile {
    /// As the user gave it.
    pub name: InputPath,
    /// With symbolic links resolved.
    pub path: PathBuf,
    pub(super) before: Arc<Content>,
    pub(super) after: Arc<Content>,
}

#[derive(Debug)]
pub struct Content {
    pub bytes: Vec<u8>,
    pub text: Arc<Text>,
    pub objects: Vec<Arc<Object>>,
    /// How many problems, skips and other documents than objects the reader met in it.
    pub unread: usize,
}

impl EditedFile {
    /// Reads the bytes again, because the source's text lacks the byte order mark.
    pub(super) fn open(source: &Source, reread: impl Fn(&[u8]) -> Input) -> io::Result<Self> {
        let (Origin::File, Some(path)) = (&source.origin, source.path.absolute()) else {
            return Err(io::Error::other("this is not a file"));
        };
        let path = path.canonicalize()?;
        Replacement::check(&path)?;
        let bytes = std::fs::read(&path)?;
        let input = reread(&bytes);
        let content = Arc::new(Content::new(bytes, &input));
        if source.text.as_ref().is_none_or(|text| text.content != content.text.content) {
            return Err(io::Error::other(CHANGED_MEANWHILE));
        }
        if std::str::from_utf8(&content.bytes).is_err() {
            return Err(io::Error::other("the file is not UTF-8: save it as UTF-8, or edit it by hand"));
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
        let unread = read.problems.len() + read.skipped.len() + read.other_documents;
        Self { bytes, text, objects: read.objects.clone(), unread }
    }

    /// The splices come in the order of the text.
    pub fn spliced(&self, splices: &[&Splice]) -> Vec<u8> {
        let (mut bytes, mut at) = (Vec::with_capacity(self.bytes.len()), 0);
        for splice in splices {
            let range = self.in_bytes(splice.range.clone());
            bytes.extend(self.bytes.get(at..range.start).unwrap_or_default());
            bytes.extend(splice.text.as_bytes());
            at = range.end;
        }
        bytes.extend(self.bytes.get(at..).unwrap_or_default());
        bytes
    }

    /// The bytes that must not be printed, in order.
    pub fn secrets(&self) -> Vec<Range<usize>> {
        let objects = self.objects.iter().filter(|object| object.holder.is_none());
        let objects = objects.map(|object| (object.node(), object.mask()));
        mask::secrets_in_file(&self.text.content, objects)
            .into_iter()
            .map(|range| self.in_bytes(range))
            .collect()
    }

    /// The text is the file without its byte order mark.
    fn in_bytes(&self, range: Range<usize>) -> Range<usize> {
        let mark = self.bytes.len().saturating_sub(self.text.content.len());
        range.start + mark..range.end + mark
    }
}
