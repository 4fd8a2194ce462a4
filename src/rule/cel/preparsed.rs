//! The expressions of the built-in rules, which build.rs has parsed. Parsing them took a quarter of a small scan.

use super::syntax::{self, Syntax};

/// Each expression's source and then its tree, as postcard writes them.
static ENCODED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/expressions.bin"));
/// The hash of each source with its offset there, in order.
static OFFSETS: &[(u32, u32)] = &include!(concat!(env!("OUT_DIR"), "/expressions.rs"));

pub(super) fn find(source: &str) -> Option<Syntax<'static>> {
    let hash = syntax::hash(source);
    let candidates = &OFFSETS[OFFSETS.partition_point(|(own, _)| *own < hash)..];
    candidates.iter().take_while(|(own, _)| *own == hash).find_map(|&(_, offset)| {
        let (own, tree) = postcard::take_from_bytes::<&[u8]>(&ENCODED[offset as usize..]).ok()?;
        (own == source.as_bytes()).then(|| postcard::from_bytes(tree).ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_is_found_and_is_what_the_parser_gives() {
        assert!(OFFSETS.len() > 1000 && find("no.rule.says.this").is_none());
        for &(_, offset) in OFFSETS {
            let source: &str = postcard::from_bytes(&ENCODED[offset as usize..]).unwrap();
            assert_eq!(find(source), Some(Syntax::new(&syntax::parse(source).unwrap())), "{source}");
        }
    }
}
