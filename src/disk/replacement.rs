//! Replaces a file whole or not at all.

use std::fs::{File, Metadata};
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;

/// A file's new content, safely on disk beside it. Dropping it leaves the file as it was.
pub struct Replacement {
    new: NamedTempFile,
    path: PathBuf,
}

impl Replacement {
    /// The file need not exist. If it does, its mode, owner, group, ACL and extended attributes stay, and a symbolic
    /// link to it stays a link. It is an error if one of them cannot stay.
    pub fn prepare(path: &Path, content: &[u8]) -> io::Result<Self> {
        let path = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let (folder, old) = (path.parent().unwrap_or(&path), path.metadata().ok());
        Self::check(&path)?;
        if let Some(old) = &old {
            if old.permissions().readonly() {
                return Err(io::Error::other("the file is read-only"));
            }
            // A rename needs permission only on the folder, so ask for it on the file too.
            File::options().write(true).open(&path)?;
        }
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
            copy_owner_and_attributes(&path, &old, new.as_file())?;
            new.as_file().set_permissions(old.permissions())?;
        }
        new.as_file().sync_all()?;
        Ok(Self { new, path })
    }

    /// Refuses a file that no tool can replace by a rename without loss. Writes nothing.
    pub fn check(path: &Path) -> io::Result<()> {
        let Ok(metadata) = path.metadata() else { return Ok(()) };
        let reason = if !metadata.is_file() {
            "this is not a regular file"
        } else if has_hard_links(&metadata) {
            "the file has other hard links, which would keep the old content"
        } else {
            return Ok(());
        };
        Err(io::Error::other(reason))
    }

    pub fn commit(self) -> io::Result<()> {
        // Only on Linux does `prepare` copy the ACL. Elsewhere the old file must stay, since it holds the ACL.
        if !cfg!(target_os = "linux") && self.path.exists() {
            return self.overwrite();
        }
        self.new.persist(self.path).map(drop).map_err(|error| error.error)
    }

    /// Not atomic, so the temporary file stays until the content is safe in the old file.
    fn overwrite(mut self) -> io::Result<()> {
        let mut old = File::options().write(true).open(&self.path)?;
        self.new.rewind()?;
        let written = io::copy(&mut self.new, &mut old).and_then(|length| old.set_len(length));
        written.and_then(|()| old.sync_all()).map_err(|error| {
            self.new.disable_cleanup(true);
            io::Error::other(format!("{error}; the whole new content is in {}", self.new.path().display()))
        })
    }
}

#[cfg(unix)]
fn has_hard_links(metadata: &Metadata) -> bool {
    std::os::unix::fs::MetadataExt::nlink(metadata) > 1
}

#[cfg(not(unix))]
fn has_hard_links(_: &Metadata) -> bool {
    false
}

/// Linux keeps a file's ACL in an extended attribute.
#[cfg(unix)]
fn copy_owner_and_attributes(path: &Path, old: &Metadata, new: &File) -> io::Result<()> {
    use std::ffi::OsString;
    use std::os::unix::fs::{MetadataExt, fchown};

    use xattr::FileExt;

    let cannot_keep =
        |what: &str, error: io::Error| io::Error::other(format!("{what} cannot be kept: {error}"));
    let own = new.metadata()?;
    if (own.uid(), own.gid()) != (old.uid(), old.gid()) {
        fchown(new, Some(old.uid()), Some(old.gid()))
            .map_err(|error| cannot_keep("the file's owner and group", error))?;
    }
    // The new file may have inherited an ACL from its folder, which the old one does not have.
    let mut names: Vec<OsString> = match xattr::list(path) {
        Err(error) if error.kind() == io::ErrorKind::Unsupported => return Ok(()),
        names => names?.chain(new.list_xattr()?).collect(),
    };
    // The kernel computes these two from the content and the inode.
    names.retain(|name| name != "security.ima" && name != "security.evm");
    for name in names {
        let copy = || match (xattr::get(path, &name)?, new.get_xattr(&name)?) {
            (wanted, present) if wanted == present => Ok(()),
            (Some(value), _) => new.set_xattr(&name, &value),
            (None, _) => new.remove_xattr(&name),
        };
        copy().map_err(|error| cannot_keep(&format!("the file's attribute {}", name.display()), error))?;
    }
    Ok(())
}

#[cfg(not(unix))]
fn copy_owner_and_attributes(_: &Path, _: &Metadata, _: &File) -> io::Result<()> {
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn overwriting_keeps_the_file_itself_and_leaves_nothing_beside_it() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("pod.yaml");
        std::fs::write(&path, "longer than the new text").unwrap();
        let opened_before = File::open(&path).unwrap();
        Replacement::prepare(&path, b"text").unwrap().overwrite().unwrap();
        assert_eq!(io::read_to_string(opened_before).unwrap(), "text");
        assert_eq!(folder.path().read_dir().unwrap().count(), 1);
    }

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
