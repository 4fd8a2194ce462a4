//! A parsed expression. build.rs has parsed those of the built-in rules, which took a quarter of a small scan.

use std::borrow::Cow;

use cel::parser::ParseErrors;

use super::syntax::{self, Nodes, Syntax, Word, Words};

/// Each built-in expression's source and then its nodes, as postcard writes them.
static ENCODED: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/expressions.bin"));
/// The hash of each source with its offset there, in order.
static OFFSETS: &[(u32, u32)] = &include!(concat!(env!("OUT_DIR"), "/expressions.rs"));
static WORDS: &str = include_str!(concat!(env!("OUT_DIR"), "/words.txt"));

pub struct Parsed {
    nodes: Vec<Syntax>,
    words: Cow<'static, str>,
}

impl Parsed {
    pub fn new(source: &str) -> Result<Self, ParseErrors> {
        if let Some(nodes) = built_in(source) {
            return Ok(Self { nodes, words: WORDS.into() });
        }
        let mut words = Words::default();
        Ok(Self { nodes: syntax::parse(source, &mut words)?, words: words.text.into() })
    }

    pub fn root(&self) -> &Syntax {
        &self.nodes[self.nodes.len() - 1]
    }

    pub fn node(&self, position: u32) -> &Syntax {
        &self.nodes[position as usize]
    }

    pub fn nodes(&self, Nodes(start, length): Nodes) -> &[Syntax] {
        &self.nodes[start as usize..][..length as usize]
    }

    pub fn word(&self, word: Word) -> &str {
        slice(&self.words, word)
    }

    /// For an `Expr` to keep. A built-in rule's word is not copied.
    pub fn lasting_word(&self, word: Word) -> Cow<'static, str> {
        match &self.words {
            Cow::Borrowed(words) => slice(words, word).into(),
            Cow::Owned(words) => slice(words, word).to_owned().into(),
        }
    }
}

fn slice(words: &str, Word(start, length): Word) -> &str {
    &words[start as usize..(start + length) as usize]
}

fn built_in(source: &str) -> Option<Vec<Syntax>> {
    let hash = syntax::hash(source);
    let candidates = &OFFSETS[OFFSETS.partition_point(|(own, _)| *own < hash)..];
    candidates.iter().take_while(|(own, _)| *own == hash).find_map(|&(_, offset)| {
        let (own, nodes) = postcard::take_from_bytes::<&[u8]>(&ENCODED[offset as usize..]).ok()?;
        (own == source.as_bytes()).then(|| postcard::from_bytes(nodes).ok())?
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_built_in_is_found_and_is_what_the_parser_gives() {
        assert!(OFFSETS.len() > 1000 && built_in("no.rule.says.this").is_none());
        let (mut offsets, mut words) = (Vec::from_iter(OFFSETS.iter().map(|it| it.1)), Words::default());
        offsets.sort_unstable();
        for offset in offsets {
            let source: &str = postcard::from_bytes(&ENCODED[offset as usize..]).unwrap();
            assert_eq!(built_in(source), Some(syntax::parse(source, &mut words).unwrap()), "{source}");
        }
        assert_eq!(words.text, WORDS);
    }
}
