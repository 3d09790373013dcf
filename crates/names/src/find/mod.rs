//! The organisations and places that a text names.

mod chinese;
mod english;
mod short;

use std::ops::Range;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use webmine_text::{Segmented, is_han};

use crate::vocabulary::{Known, has_capitals_of, stands_as_firm};
use crate::{Gazetteer, Place};

/// What a name is of. People are not listed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Kind {
    /// A firm, public body, school, outlet, party or team.
    Organisation,
    /// A country, region, town, natural feature or building.
    Place,
}

/// A name in a text.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Name {
    /// As the text first writes it.
    pub text: String,
    /// What it is of.
    pub kind: Kind,
    /// The full name, if this is a short form, or another name of a well-known organisation or place.
    pub full: Option<String>,
    /// How often the text has it in this form.
    pub count: u32,
}

impl Name {
    /// The full name if there is one, and otherwise the text. Count names across articles by this.
    pub fn key(&self) -> &str {
        self.full.as_deref().unwrap_or(&self.text)
    }
}

/// One occurrence of a name.
#[derive(Debug, Clone)]
struct Found<'a> {
    tokens: Range<usize>,
    kind: Kind,
    full: Option<&'a str>,
    /// The bytes of ideographs that its first token has before it: 访华.
    before: usize,
    /// The bytes of ideographs that its last token has after it: 司法部长.
    after: usize,
}

impl Found<'_> {
    fn new(tokens: Range<usize>, kind: Kind) -> Self {
        Self { tokens, kind, full: None, before: 0, after: 0 }
    }

    /// The name in the text of its tokens.
    fn within<'t>(&self, tokens: &'t str) -> &'t str {
        tokens.get(self.before..tokens.len().saturating_sub(self.after)).unwrap_or(tokens).trim()
    }

    fn place(tokens: Range<usize>, place: Place) -> Self {
        Self { full: Some(place.chinese()), ..Self::new(tokens, Kind::Place) }
    }
}

/// The distinct organisations and places of a text, in the order of their first occurrences.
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
    let (mut names, mut numbers) = (Vec::<Name>::new(), HashMap::default());
    for found in &found {
        let (term, written) = (text.phrase(found.tokens.clone()), written(text, found.tokens.clone()));
        let (term, written) = (found.within(term), found.within(written));
        let number = *numbers.entry(term).or_insert_with(|| {
            let text = written.split_whitespace().collect::<Vec<_>>().join(" ");
            let full = found.full.filter(|&full| full != written).map(str::to_owned);
            names.push(Name { text, kind: found.kind, full, count: 0 });
            names.len() - 1
        });
        names[number].count += 1;
    }
    short::tie(&mut names);
    names
}

/// A run of tokens as the text writes it.
fn written(text: &Segmented, tokens: Range<usize>) -> &str {
    let (Some(first), Some(last)) = (text.get(tokens.start), text.get(tokens.end - 1)) else { return "" };
    let field = if first.in_title() { text.title() } else { text.body() };
    field.get(first.start..last.end).unwrap_or_default()
}

/// The occurrences of the gazetteer's places and of well-known organisations, in order and without overlaps.
fn listed(text: &Segmented) -> Vec<Found<'_>> {
    let (mut found, mut doubtful, mut sure) = (Vec::new(), Vec::new(), Vec::new());
    for (at, token) in text.tokens().enumerate() {
        let Some(hit) = token.is_word().then(|| Known::longest(text, at)).flatten() else { continue };
        let (known, tokens) = (hit.value, at..hit.end);
        let among_chinese = || text.get(hit.end).is_some_and(|next| next.term.starts_with(is_han));
        if !has_capitals_of(known.written, written(text, tokens.clone())) && !among_chinese() {
            continue;
        }
        let name = Found { full: Some(known.full), ..Found::new(tokens.clone(), Kind::Organisation) };
        if known.ordinary && !stands_as_firm(text, tokens) {
            doubtful.push(name);
        } else {
            sure.push(known.full);
            found.push(name);
        }
    }
    if !doubtful.is_empty() {
        sure.sort_unstable();
        doubtful.retain(|name| {
            name.full.is_some_and(|full| sure.binary_search(&full).is_ok())
                && !crate::subject::is_modified(text, name.tokens.start)
        });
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
