//! The organisations and places that a text names.

mod chinese;
mod english;
mod found;
mod short;

use foldhash::{HashMap, HashMapExt};
use webmine_text::{Segmented, is_han, with_single_spaces};

use self::found::{Found, written};
pub use self::found::{Kind, Name};
use crate::dateline::Dateline;
use crate::gazetteer::Gazetteer;
use crate::vocabulary::{Known, has_capitals_of, is_modified, may_end_a_person, stands_as_firm};

/// The distinct organisations and places of a text, in the order of their first occurrences. Those of a dateline
/// are left out.
///
/// ```
/// let text = webmine_text::Segmenter::new().segment("", "青屿港务集团有限公司（以下简称青港）在武汉设厂。Huawei agreed.");
/// let names = webmine_names::find(&text);
/// let pairs: Vec<_> = names.iter().map(|name| (name.text.as_str(), name.key())).collect();
/// assert_eq!(pairs[1..], [("青港", "青屿港务集团有限公司"), ("武汉", "武汉市"), ("Huawei", "华为")]);
/// ```
pub fn find(text: &Segmented) -> Vec<Name> {
    let listed = listed(text);
    let mut found = listed.clone();
    chinese::find(text, &listed, &mut found);
    english::find(text, &listed, &mut found);
    keep_longest(&mut found);
    if short::find(text, &mut found) {
        keep_longest(&mut found);
    }
    if let Some(dateline) = Dateline::find(text.body()) {
        found.retain(|name| {
            text.get(name.tokens.start)
                .is_none_or(|first| first.in_title() || !dateline.range.contains(&first.start))
        });
    }
    let (mut names, mut numbers) =
        (Vec::<Name>::with_capacity(found.len()), HashMap::with_capacity(found.len()));
    for found in &found {
        let (term, written) = (text.phrase(found.tokens.clone()), written(text, found.tokens.clone()));
        let (term, written) = (found.within(term), found.within(written));
        let number = *numbers.entry(term).or_insert_with(|| {
            let text = with_single_spaces(written);
            let full = found.full.filter(|&full| full != written).map(str::to_owned);
            names.push(Name { text, kind: found.kind, full, count: 0 });
            names.len() - 1
        });
        names[number].count += 1;
    }
    short::tie(&mut names);
    names.shrink_to_fit();
    names
}

/// The occurrences of the gazetteer's places and of well-known organisations, in order and without overlaps.
fn listed(text: &Segmented) -> Vec<Found<'_>> {
    let (mut found, mut doubtful, mut sure) = (Vec::new(), Vec::new(), Vec::new());
    for (at, hit) in Known::find(text) {
        let (known, tokens) = (hit.value, at..hit.end);
        let among_chinese = || text.get(hit.end).is_some_and(|next| next.term.starts_with(is_han));
        if !has_capitals_of(known.written, written(text, tokens.clone())) && !among_chinese() {
            continue;
        }
        let name = Found { full: Some(known.full), ..Found::new(tokens.clone(), Kind::Organisation) };
        if known.ordinary && is_modified(text, tokens.clone()) {
            continue;
        }
        if (known.ordinary || may_end_a_person(text, tokens.clone())) && !stands_as_firm(text, tokens) {
            doubtful.push(name);
        } else {
            sure.push(known.full);
            found.push(name);
        }
    }
    if !doubtful.is_empty() {
        sure.sort_unstable();
        doubtful.retain(|name| name.full.is_some_and(|full| sure.binary_search(&full).is_ok()));
        found.append(&mut doubtful);
    }
    found.extend(
        Gazetteer::builtin()
            .find(text)
            .into_iter()
            .map(|mention| Found::place(mention.tokens, mention.place)),
    );
    keep_longest(&mut found);
    found
}

/// Puts names in order, and drops each that overlaps an earlier or a longer one. Of equals, the first found stays.
fn keep_longest(found: &mut Vec<Found<'_>>) {
    found.sort_by_key(|name| (name.tokens.start, usize::MAX - name.tokens.end));
    found.dedup_by(|next, kept| next.tokens.start < kept.tokens.end && !(next.before > 0 && kept.after > 0));
}
