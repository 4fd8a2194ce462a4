//! The block YAML that nearly all manifests keep to, read several times faster than granit-parser does.
//!
//! It gives up, with `None`, at anything else: tags, tabs, a CR with no LF, flow style over several lines, an anchor that is
//! not on a map's value, a directive, any error. The general parser then starts over. Tests and the fuzz target check that
//! both give the same tree.

mod anchors;
mod collections;
mod reader;
mod scalars;

use rustc_hash::FxHashMap;

use crate::document::compose::Composer;
use reader::Reader;

pub(super) fn parse(source: &str, start: usize, out: &mut Composer<'_>) -> Option<()> {
    let mut reader = Reader {
        source,
        at: start,
        column: None,
        out,
        buffer: String::new(),
        anchors: FxHashMap::default(),
        latest_anchor: None,
    };
    reader.next_content()?;
    if let Some(column) = reader.column {
        reader.map(column)?;
    }
    reader.column.is_none().then_some(())
}
