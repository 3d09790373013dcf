//! How much of each text goes onto the page.

use webmine_names::Name;
use webmine_opinion::Mention;

use crate::Notes;

/// No text on the page has more characters than this.
const MAX_CHARACTERS: usize = 600;
/// A longer address is not linked.
pub(super) const MAX_URL_BYTES: usize = 2048;
const MAX_KEYWORDS: usize = 10;
const MAX_NAMES: usize = 20;

/// The start of a text that is too long for the page.
pub(super) fn clip(text: &str) -> &str {
    text.char_indices().nth(MAX_CHARACTERS).map_or(text, |(end, _)| &text[..end])
}

pub(super) fn keywords<'a>(mention: &Mention<'a>) -> impl Iterator<Item = &'a str> + use<'a> {
    mention.keywords.iter().take(MAX_KEYWORDS).map(|keyword| clip(keyword))
}

pub(super) fn names(names: &[Name]) -> impl Iterator<Item = &str> {
    names.iter().take(MAX_NAMES).map(|name| clip(&name.text))
}

/// How much text an article brings to the page.
pub(super) fn bytes(mention: &Mention<'_>, notes: Option<&Notes>) -> usize {
    let mut texts = vec![mention.id, mention.title, mention.summary];
    texts.extend([mention.source, mention.credit, mention.label].into_iter().flatten());
    texts.extend(keywords(mention));
    if let Some(notes) = notes {
        texts.extend(names(&notes.names));
        for note in notes.subject_tones.values() {
            texts.extend(note.sentences.iter().map(String::as_str));
        }
    }
    let url_bytes = mention.url.map_or(0, |url| url.len().min(MAX_URL_BYTES));
    url_bytes + texts.into_iter().map(|text| clip(text).len()).sum::<usize>()
}
