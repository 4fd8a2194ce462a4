//! Fixes are byte edits, so each span must be exact.

use kubectl_pitfalls::document::{self, Flags, Node, Text, Tree};

fn tree(text: &str) -> Tree {
    document::parse_leniently(Text::decode(text.as_bytes())).remove(0)
}

fn written(node: Node<'_>) -> &str {
    node.tree().text().unwrap().slice(node.span())
}

#[test]
fn a_value_runs_from_its_first_to_its_last_character() {
    for (text, value) in [
        ("a: é b  # c\n", "é b"),
        ("a: 'it''s' # c\n", "'it''s'"),
        ("a: one\n  two\n\nb: 1\n", "one\n  two"),
        ("a: &x-y !!str 1\n", "1"),
        ("a: |- # c\n  x\n   y \n\n# d\nb: 1\n", "|- # c\n  x\n   y "),
        ("a: &x >+\r\n  x\r\n\r\nb: 1\r\n", ">+\r\n  x"),
        ("a: |\nb: 1\n", "|"),
        ("a: # c\n- x\n- y # d\n# e\nb: 1\n", "- x\n- y"),
        ("a: &my-list\n  - x\n  -\nb: 1\n", "- x\n  -"),
        ("a:\n  b: 1\n  c:\n\n# d\n", "b: 1\n  c:"),
        ("a: [1,\n  {b: 2}, ] # c\n", "[1,\n  {b: 2}, ]"),
        ("a: [!t] # ,\n", "[!t]"),
        ("a:\n  &k b: 1\n", "&k b: 1"),
        ("x: &x {b: 1}\na: *x\n", "*x"),
        ("x: &x {b: 1}\na:\n  c: 1\n  <<: *x\n", "c: 1\n  <<: *x"),
        ("{\"a\" : [ 1 ] }", "[ 1 ]"),
    ] {
        crate::invariants::check(text.as_bytes(), &Default::default());
        assert_eq!(written(tree(text).root().get("a").unwrap()), value, "{text}");
    }
}

#[test]
fn a_document_starts_after_a_marker_in_a_file_whose_lines_end_in_cr() {
    for (text, expected) in
        [("#\r---\ra: b\r", "a: b"), ("#\r...\r- a\r", "- a"), ("#\r---a: b\r", "---a: b")]
    {
        assert_eq!(written(tree(text).root()), expected);
    }
}

#[test]
fn aliases_are_marked_and_spelled_as_their_anchors() {
    let tree = tree("used: &a 0644\nunused: &b 1\nlist: &c [*a]\ncopy: *c\n&k key: 1\nnamed: *k\n");
    let has = |key, flags| tree.root().get(key).unwrap().flags().has(flags);
    assert!(has("used", Flags::ANCHORED) && !has("unused", Flags::ANCHORED) && has("copy", Flags::ALIASED));
    let item = tree.root().get("copy").unwrap().children().next().unwrap();
    assert_eq!((item.as_int(), item.spelling(), written(item)), (Some(420), "0644", "*a"));
    assert_eq!(tree.root().str_at(&["named"]), Some("key"));
}

#[test]
fn only_comments_are_directives() {
    let tree = tree(
        "--- # pitfalls: one\na: '# pitfalls: no' # pitfalls: two\r\nb: |\n  # pitfalls: no\n# pitfalls: three",
    );
    let found: Vec<_> = tree.directives.iter().map(|span| tree.text().unwrap().slice(*span)).collect();
    assert_eq!(found, ["# pitfalls: one", "# pitfalls: two", "# pitfalls: three"]);
}
