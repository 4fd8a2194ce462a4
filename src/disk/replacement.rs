//! Replaces a file whole or not at all.

use std::fs::{File, Metadata};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file's new content, safely on disk beside it. Dropping it leaves the file as it was.
pub struct Replacement {
    new: NamedTempFile,
    path: PathBuf,
}

impl Replacement {
    /// The file need not exist. If it does, its mode and owner stay, and a link to it stays a link.
    pub fn prepare(path: &Path, content: &[u8]) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let (folder, old) = (path.parent().unwrap_or(&path), path.metadata().ok());
        // No scan picks up this name, should a kill leave the file behind.
        let mut builder = tempfile::Builder::new();
        builder.prefix(".pitfalls-").suffix(".tmp");
        // A temporary file is private. That guards the content of a private file, but would shut others out of a new one.
        let mut new = match old {
            Some(_) => builder.tempfile_in(folder)?,
            None => builder.make_in(folder, |path| File::create_new(path))?,
        };
        new.write_all(content)?;
        if let Some(old) = old {
            keep_owner(new.as_file(), &old);
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        Ok(Self { new, path })
    }

    pub fn commit(self) -> io::Result<()> {
        self.new.persist(self.path).map(drop).map_err(|error| error.error)
    }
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
    fn a_new_file_gets_the_mode_of_any_other() {
        let folder = tempfile::tempdir().unwrap();
        let [plain, new] = ["plain", "new"].map(|name| folder.path().join(name));
        std::fs::write(&plain, "").unwrap();
        Replacement::prepare(&new, b"text").unwrap().commit().unwrap();
        assert_eq!(std::fs::read(&new).unwrap(), b"text");
        assert_eq!(new.metadata().unwrap().permissions(), plain.metadata().unwrap().permissions());
    }
}
