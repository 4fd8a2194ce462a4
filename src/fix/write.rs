//! Writes a fixed file, unless it has changed since it was read.

use std::io;
use std::path::Path;

use super::file::{CHANGED_MEANWHILE, EditedFile};
use crate::disk::Replacement;

/// After an error, or a kill at any point, the file is as it was or as it should be.
pub fn write(file: &EditedFile) -> io::Result<()> {
    replace(&file.path, &file.before.bytes, &file.after.bytes)
}

fn replace(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    let replacement = Replacement::prepare(path, after)?;
    if std::fs::read(path)? != before {
        return Err(io::Error::other(CHANGED_MEANWHILE));
    }
    replacement.commit()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_changed_meanwhile_is_kept() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("a.yaml");
        std::fs::write(&path, "saved by an editor").unwrap();
        assert_eq!(replace(&path, b"as read", b"fixed").unwrap_err().to_string(), CHANGED_MEANWHILE);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "saved by an editor");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }
}
