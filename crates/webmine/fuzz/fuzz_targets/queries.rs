//! A query's shortcuts never disagree with the query. The input's lines are the query, a title and a text.

#![no_main]

use std::collections::HashSet;

use webmine::text::{Query, Required, fold, index_terms, sentences};

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let input = String::from_utf8_lossy(bytes);
    let mut lines = input.splitn(3, '\n');
    let [query, title, text] = std::array::from_fn(|_| lines.next().unwrap_or_default());
    fold(text);
    assert!(sentences(text).all(|sentence| !sentence.is_empty()));

    let Ok(query) = Query::parse(query) else { return };
    let matches = query.matches(title, text);
    for excerpt in ["", text] {
        assert!(query.matches_partial(title, excerpt).is_none_or(|answer| answer == matches));
    }
    let mut terms = HashSet::new();
    for field in [title, text] {
        index_terms(field, |term| _ = terms.insert(term.to_owned()));
    }
    let required = query.required();
    assert!(meets(&terms, &required) || !matches, "{input:?}: {required:?} against {terms:?}");
});

fn meets(terms: &HashSet<String>, required: &Required) -> bool {
    match required {
        Required::Nothing => true,
        Required::Term(term) => terms.contains(term),
        Required::All(parts) => parts.iter().all(|part| meets(terms, part)),
        Required::Any(parts) => parts.iter().any(|part| meets(terms, part)),
    }
}
