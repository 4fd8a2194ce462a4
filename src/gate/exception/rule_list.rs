//! The list in a comment or an annotation: `a, b:app -- reason` names the rule `a`, and `b` for the container `app`.

pub struct Named<'t> {
    pub rule: &'t str,
    pub container: Option<&'t str>,
    /// Only a space, and no comma, came before it or before an earlier word. It may be a reason that lacks its dash.
    pub may_be_reason: bool,
}

pub fn parse(text: &str) -> impl Iterator<Item = Named<'_>> {
    let list = text.split(['–', '—', '(']).next().unwrap_or_default();
    let words = list.split(',').flat_map(|item| item.split_whitespace().enumerate());
    words.take_while(|(_, word)| !word.starts_with('-')).scan(false, |may_be_reason, (position, word)| {
        *may_be_reason |= position > 0;
        let (rule, container) = word.split_once(':').map_or((word, None), |(rule, name)| (rule, Some(name)));
        Some(Named { rule, container, may_be_reason: *may_be_reason })
    })
}
