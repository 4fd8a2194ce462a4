//! Decides what is never printed: in any format, in patches and in errors. docs/output.md tells users the same.
//!
//! A secret is known by where it is (in a Secret), by its name (`DB_PASSWORD`), by its form (a URL's password, path
//! and query), or by being a copy of one of those. Knows nothing of rules or formats.

mod fields;
mod names;
mod object;
mod patterns;
mod program;
mod ranges;
mod secret;
mod url;
mod values;

pub use object::{Mask, secrets_in_file};
pub use patterns::{error, line, text};
pub use program::{program_error, without_helm_values};
pub use ranges::{MASK, Masked};
pub use secret::{concealed_fields, holds_secret, mentions_secret, secret_values_in};
pub use values::Values;

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

    /// The scanners cut text at byte offsets, so they get the pieces that they look for in every order.
    #[test]
    fn no_text_makes_the_scanners_panic() {
        let pieces = "password¦name¦value¦--token¦-p¦mysql¦Bearer¦://¦@¦/¦?¦:¦: ¦=¦ ¦\n¦\r¦\"¦'¦`¦\\¦|¦- ¦,¦#¦<¦>¦{{¦}}¦$(¦)¦map[¦]¦é¦日¦\u{2003}";
        let piece = proptest::sample::select(pieces.split('¦').collect::<Vec<_>>());
        let config = Config { cases: 3000, failure_persistence: None, ..Config::default() };
        let mut runner = TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
        let result = runner.run(&proptest::collection::vec(piece, 0..12), |pieces| {
            let text = pieces.concat();
            let line = super::line(&text);
            prop_assert_eq!(line.offset(text.len()), line.text.len());
            super::program_error(&text);
            Ok(())
        });
        result.unwrap();
    }
}
