//! Replaces a file whole or not at all.

use std::fs::{File, Metadata, OpenOptions};
use std::io::{self, Write};
use std::path::Path;

use super::Draft;
use super::draft::CHANGED_MEANWHILE;

/// After an error, or a kill at any point, the file is as it was or as it should be.
pub fn write(draft: &Draft) -> io::Result<()> {
    replace(&draft.path, &draft.before.bytes, &draft.after.bytes)
}

fn replace(path: &Path, before: &[u8], after: &[u8]) -> io::Result<()> {
    let metadata = path.metadata()?;
    // A rename asks only the folder for permission.
    if metadata.permissions().readonly() {
        return Err(io::Error::other("the file is read-only"));
    }
    OpenOptions::new().write(true).open(path)?;

    // No scan picks up this name, should a kill leave the file behind.
    let folder = path.parent().unwrap_or(path);
    let mut new = tempfile::Builder::new().prefix(".pitfalls-").suffix(".tmp").tempfile_in(folder)?;
    new.as_file_mut().write_all(after)?;
    keep_owner(new.as_file(), &metadata);
    new.as_file().set_permissions(metadata.permissions())?;
    new.as_file().sync_all()?;
    if std::fs::read(path)? != before {
        return Err(io::Error::other(CHANGED_MEANWHILE));
    }
    new.persist(path).map(drop).map_err(|error| error.error)
}

/// Only root may give a file away; anyone may keep a group that they are in.
#[cfg(unix)]
fn keep_owner(file: &File, of: &Metadata) {
    use std::os::unix::fs::{MetadataExt, fchown};
    let _ = fchown(file, Some(of.uid()), Some(of.gid())).or_else(|_| fchown(file, None, Some(of.gid())));
}

#[cfg(not(unix))]
fn keep_owner(_: &File, _: &Metadata) {}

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
