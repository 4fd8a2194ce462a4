//! Writes long lists: rendered on all threads, written in order, and never held whole.

use std::io::{self, Write};

use rayon::prelude::*;
use serde::Serialize;

use super::escape;

const CHUNK: usize = 256;
const BATCH: usize = 16 * CHUNK;

/// Writes what `render` makes of each chunk of `items`. One batch is rendered while the one before is written.
fn chunks<T: Sync>(
    out: &mut dyn Write,
    items: &[T],
    render: impl Fn(&[T]) -> io::Result<String> + Sync,
) -> io::Result<()> {
    if items.len() <= CHUNK {
        return out.write_all(render(items)?.as_bytes());
    }
    let mut ready: Vec<io::Result<String>> = Vec::new();
    for batch in items.chunks(BATCH).chain([&[][..]]) {
        let mut next = Vec::new();
        rayon::in_place_scope(|scope| {
            scope.spawn(|_| next = batch.par_chunks(CHUNK).map(&render).collect());
            ready.drain(..).try_for_each(|text| out.write_all(text?.as_bytes()))
        })?;
        ready = next;
    }
    Ok(())
}

/// Writes the text that `render` appends for each item.
pub fn each<T: Sync>(
    out: &mut dyn Write,
    items: &[T],
    render: impl Fn(&mut String, &T) + Sync,
) -> io::Result<()> {
    chunks(out, items, |chunk| {
        let mut text = String::new();
        chunk.iter().for_each(|item| render(&mut text, item));
        Ok(text)
    })
}

/// Writes a JSON array with one item a line.
pub fn json_array<'a, T: Sync, S: Serialize>(
    out: &mut dyn Write,
    items: &'a [T],
    shape: impl Fn(&'a T) -> S + Sync,
) -> io::Result<()> {
    let indices: Vec<usize> = (0..items.len()).collect();
    out.write_all(b"[")?;
    chunks(out, &indices, |chunk| {
        let mut bytes = Vec::with_capacity(chunk.len() * 1024);
        for &index in chunk {
            bytes.extend_from_slice(if index == 0 { b"\n  " } else { b",\n  " });
            serde_json::to_writer(&mut bytes, &shape(&items[index]))?;
        }
        String::from_utf8(bytes).map(escape::json).map_err(io::Error::other)
    })?;
    out.write_all(if items.is_empty() { b"]" } else { b"\n]" })
}

/// One value as a line of JSON.
pub fn to_json(value: &impl Serialize) -> io::Result<String> {
    Ok(escape::json(serde_json::to_string(value)?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_array_is_whole_and_in_order_at_every_boundary() {
        for length in [0, 1, CHUNK, CHUNK + 1, BATCH, 2 * BATCH + 1] {
            let numbers: Vec<usize> = (0..length).collect();
            let mut out = Vec::new();
            json_array(&mut out, &numbers, |number| number).unwrap();
            assert_eq!(serde_json::from_slice::<Vec<usize>>(&out).unwrap(), numbers);
        }
    }

    #[test]
    fn a_failed_write_is_an_error() {
        let mut full = [0; 100];
        assert!(json_array(&mut &mut full[..], &[0; BATCH], |number| number).is_err());
    }
}
