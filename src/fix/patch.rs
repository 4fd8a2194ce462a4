//! A patch for `git apply`. It is made of bytes, so that it keeps line ends and a byte order mark.

use std::ops::Range;
use std::path::{Path, PathBuf};

use similar::{Algorithm, DiffTag};

use super::file::{Content, EditedFile};
use crate::disk::paths;

const CONTEXT: usize = 3;

/// The folder in which to run `git apply`: the working folder if it holds all the files.
/// Otherwise the nearest that holds them and the paths that were `named`.
pub fn patch_folder(files: &[EditedFile], here: &Path, named: &[PathBuf]) -> PathBuf {
    let Some(outside) = files.iter().find(|file| !file.path.starts_with(here)) else {
        return here.to_owned();
    };
    let named = named.iter().filter_map(|path| here.join(path).canonicalize().ok());
    let all: Vec<_> = files.iter().map(|file| file.path.clone()).chain(named).collect();
    let holds_all = |folder: &&Path| all.iter().all(|path| path.starts_with(folder));
    outside.path.ancestors().skip(1).find(holds_all).unwrap_or(here).to_owned()
}

/// None if the patch would have to show a secret.
pub fn patch(file: &EditedFile, folder: &Path) -> Option<Vec<u8>> {
    let (old, new) = (Lines::of(&file.before), Lines::of(&file.after));
    // Wherever in a repository it runs, git takes these paths from the root.
    let root = paths::repository_root(folder).unwrap_or(folder);
    let path = file.path.strip_prefix(root).unwrap_or(&file.path);
    let (a, b) = (quoted("a", path), quoted("b", path));
    let tab = if a.contains(' ') { "\t" } else { "" };
    let mut out = format!("diff --git {a} {b}\n--- {a}{tab}\n+++ {b}{tab}\n").into_bytes();

    let operations = similar::capture_diff_slices(Algorithm::Myers, &old.lines, &new.lines);
    let changes: Vec<_> = operations.iter().filter(|operation| operation.tag() != DiffTag::Equal).collect();
    let is_near = |from: usize, to: usize| to - from <= 2 * CONTEXT && new.shows(from..to);
    for hunk in changes.chunk_by(|a, b| is_near(a.new_range().end, b.new_range().start)) {
        let (first, last) = (hunk.first()?, hunk.last()?);
        let (start, end) = (first.new_range().start, last.new_range().end);
        let lead = (0..start).rev().take(CONTEXT).take_while(|&line| !new.is_secret[line]).count();
        let trail = (end..new.lines.len()).take(CONTEXT).take_while(|&line| !new.is_secret[line]).count();
        // To git, a hunk with no line after it is the end of the file.
        if trail == 0 && end < new.lines.len() {
            return None;
        }
        let old_range = first.old_range().start - lead..last.old_range().end + trail;
        out.extend(format!("@@ -{} +{} @@\n", header(old_range), header(start - lead..end + trail)).bytes());
        let mut at = start - lead;
        for change in hunk {
            new.write(b' ', at..change.new_range().start, &mut out)?;
            old.write(b'-', change.old_range(), &mut out)?;
            new.write(b'+', change.new_range(), &mut out)?;
            at = change.new_range().end;
        }
        new.write(b' ', at..end + trail, &mut out)?;
    }
    Some(out)
}

struct Lines<'a> {
    lines: Vec<&'a [u8]>,
    is_secret: Vec<bool>,
}

impl<'a> Lines<'a> {
    fn of(content: &'a Content) -> Self {
        let lines: Vec<_> = content.bytes.split_inclusive(|&byte| byte == b'\n').collect();
        let (secrets, mut end) = (content.secrets(), 0);
        let is_secret = lines.iter().map(|line| {
            let next = secrets.partition_point(|secret| secret.end <= end);
            end += line.len();
            secrets.get(next).is_some_and(|secret| secret.start < end)
        });
        Self { is_secret: is_secret.collect(), lines }
    }

    fn shows(&self, range: Range<usize>) -> bool {
        !self.is_secret[range].contains(&true)
    }

    fn write(&self, sign: u8, range: Range<usize>, out: &mut Vec<u8>) -> Option<()> {
        for line in self.shows(range.clone()).then(|| &self.lines[range])? {
            out.push(sign);
            out.extend(*line);
            if !line.ends_with(b"\n") {
                out.extend(b"\n\\ No newline at end of file\n");
            }
        }
        Some(())
    }
}

fn header(lines: Range<usize>) -> String {
    format!("{},{}", lines.start + usize::from(!lines.is_empty()), lines.len())
}

/// As git writes a path: in quotes and with octal escapes, unless it is plain ASCII.
fn quoted(side: &str, path: &Path) -> String {
    let mut name = side.to_owned();
    for part in path.iter() {
        name.push('/');
        for &byte in part.as_encoded_bytes() {
            match byte {
                b'"' | b'\\' => name.extend(['\\', byte.into()]),
                b' '..=b'~' => name.push(byte.into()),
                _ => name += &format!("\\{byte:03o}"),
            }
        }
    }
    if name.contains('\\') { format!("\"{name}\"") } else { name }
}
