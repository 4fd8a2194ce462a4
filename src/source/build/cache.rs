//! Keeps the output of builds on disk, by a digest of all their input.
//!
//! An output may hold Secrets, and CI systems upload caches. So each entry is encrypted with a key that only its input
//! gives. That also tells a damaged entry, which is then built again.

use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::sync::Once;
use std::time::Duration;

use ring::aead::{Aad, CHACHA20_POLY1305, LessSafeKey, NONCE_LEN, Nonce, UnboundKey};
use ring::digest::{Digest, SHA256, digest};
use ring::rand::SystemRandom;

/// An older entry is deleted when a new one is written.
const KEPT_FOR: Duration = Duration::from_secs(30 * 24 * 60 * 60);
const NAME_LENGTH: usize = 40;

#[derive(Debug)]
pub struct Cache {
    folder: PathBuf,
    pruned: Once,
}

impl Cache {
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, pruned: Once::new() }
    }

    pub fn get(&self, input: &Digest) -> Option<String> {
        let mut bytes = fs::read(self.folder.join(BUILDS).join(name_for(input.as_ref()))).ok()?;
        let nonce =
            Nonce::try_assume_unique_for_key(&bytes.split_off(bytes.len().checked_sub(NONCE_LEN)?)).ok()?;
        let length = key(input)?.open_in_place(nonce, Aad::empty(), &mut bytes).ok()?.len();
        bytes.truncate(length);
        String::from_utf8(bytes).ok()
    }

    /// A cache that cannot be written costs only time.
    pub fn put(&self, input: &Digest, output: &str) -> Option<()> {
        let mut output = output.as_bytes().to_vec();
        let nonce: [u8; NONCE_LEN] = ring::rand::generate(&SystemRandom::new()).ok()?.expose();
        key(input)?
            .seal_in_place_append_tag(Nonce::assume_unique_for_key(nonce), Aad::empty(), &mut output)
            .ok()?;
        output.extend(nonce);
        self.pruned.call_once(|| self.prune());
        self.write(&self.folder.join(BUILDS).join(name_for(input.as_ref())), &output).ok()
    }

    /// Where the archives from one chart repository are kept.
    pub fn charts_from(&self, url: &str) -> PathBuf {
        self.folder.join(CHARTS).join(name_for(url.trim_end_matches('/').as_bytes()))
    }

    /// Whole or not at all, since another scan may be reading.
    pub fn write(&self, path: &Path, bytes: &[u8]) -> io::Result<()> {
        let folder = path.parent().unwrap_or(&self.folder);
        fs::create_dir_all(folder)?;
        // For a cache inside a repository. The cache's own folder may be the user's, so the file goes below it.
        let ours = folder.ancestors().find(|it| it.parent() == Some(&self.folder)).unwrap_or(folder);
        if !ours.join(".gitignore").exists() {
            fs::write(ours.join(".gitignore"), "*\n")?;
        }
        let mut file = tempfile::NamedTempFile::new_in(folder)?;
        file.write_all(bytes)?;
        Ok(file.persist(path).map(drop)?)
    }

    fn prune(&self) {
        let is_old =
            |entry: &fs::DirEntry| Some(entry.metadata().ok()?.modified().ok()?.elapsed().ok()? > KEPT_FOR);
        for entry in fs::read_dir(self.folder.join(BUILDS)).into_iter().flatten().flatten() {
            if entry.file_name().len() == NAME_LENGTH && is_old(&entry) == Some(true) {
                let _ = fs::remove_file(entry.path());
            }
        }
    }
}

const BUILDS: &str = "pitfalls-builds";
const CHARTS: &str = "pitfalls-charts";

fn key(input: &Digest) -> Option<LessSafeKey> {
    UnboundKey::new(&CHACHA20_POLY1305, input.as_ref()).ok().map(LessSafeKey::new)
}

/// Hashed once more, so that an entry's name does not give its key away.
fn name_for(bytes: &[u8]) -> String {
    digest(&SHA256, bytes).as_ref()[..NAME_LENGTH / 2].iter().map(|byte| format!("{byte:02x}")).collect()
}
