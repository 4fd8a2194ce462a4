//! What holds for any bytes at all. The fuzz target checks it too.

use std::sync::Arc;

use kubectl_pitfalls::document::{self, Flags, Kind, Node, Text};
use kubectl_pitfalls::model::{Site, WorkloadKinds};
use kubectl_pitfalls::source::files;

pub fn check(bytes: &[u8], workloads: &WorkloadKinds) {
    let text = Arc::new(Text::decode(bytes));
    if let Err(piece) = document::compare_parsers(&text) {
        panic!("the two YAML parsers differ on {:?}", &text.content[piece]);
    }
    let with_crlf = Arc::new(Text::decode(text.content.replace('\n', "\r\n").as_bytes()));
    if let Err(piece) = document::compare_parsers(&with_crlf) {
        panic!("the two YAML parsers differ on {:?}", &with_crlf.content[piece]);
    }
    for tree in document::parse_stream(&text, |document| document.tree).documents.iter().flatten() {
        tree.root().written_descendants().for_each(|node| check_span(node, &text));
    }
    let input = files::read_text("input", bytes, workloads);
    assert!(input.problems.is_empty() || input.coverage.has_any_gap());
    let objects = input.objects.iter().map(|object| Site::of(object, object.root));
    let sites = input.remarks.iter().flat_map(|remark| remark.other.iter().chain([&remark.site]).cloned());
    let locations = objects.chain(sites).map(|site| site.location());
    for location in locations.chain(input.problems.iter().map(|problem| problem.location.clone())) {
        let location = location.expect("everything in a stream has a location");
        assert!(location.region().is_none_or(|(start, end)| start <= end));
    }
}

fn check_span(node: Node<'_>, text: &Text) {
    let span = node.span();
    let written = text.content.get(span.range()).unwrap_or_else(|| panic!("{node:?} has the span {span:?}"));
    if node.flags().has(Flags::ALIASED) {
        return;
    }
    let is_in_block_style = !node.flags().has(Flags::FLOW);
    assert!(
        node.kind() != Kind::List || written.starts_with(if is_in_block_style { '-' } else { '[' }),
        "{written:?}"
    );
    for child in node.written_children().filter(|child| !child.flags().has(Flags::MERGED)) {
        assert!(span.start <= child.span().start && child.span().end <= span.end, "{child:?} in {written:?}");
        assert!(child.key_span().is_none_or(|key| key.end <= child.span().start), "{child:?} in {written:?}");
    }
}
