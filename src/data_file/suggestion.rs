//! "Did you mean …?"

/// The known name that a mistyped one most likely means.
pub fn nearest<'n>(name: &str, known: impl Iterator<Item = &'n str>) -> Option<&'n str> {
    // No known name is this long, and the cost of comparing grows with the length.
    let name = &name[..name.floor_char_boundary(100)];
    let similarity = |candidate: &str| {
        let bonus = if candidate.contains(name) { 0.5 } else { 0.0 };
        strsim::normalized_damerau_levenshtein(name, candidate) + bonus
    };
    let scored = known.map(|candidate| (similarity(candidate), candidate)).filter(|(score, _)| *score >= 0.4);
    scored.max_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(a.1))).map(|(_, candidate)| candidate)
}
