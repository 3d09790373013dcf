//! Chinese names, read backwards from the word that ends them: 青屿市/港务/管理局.

mod initials;
mod organisation;
mod place;
mod reader;

use std::sync::LazyLock;

use webmine_text::{Pos, Segmented, Term, Token, is_han};

use self::initials::INITIALS;
use self::organisation::POSTS;
use self::place::AFTER_PLACE;
use self::reader::Reader;
use super::found::{Found, Kind};
use crate::characters::{Class, WIDTH};
use crate::vocabulary::Cues;

/// A bit for each character that can end a token that the rules here make anything of. Most tokens need no other look.
static LAST_CHARACTERS: LazyLock<[u64; 1 << 10]> = LazyLock::new(|| {
    let units = [Class::EndsOrganisation, Class::EndsPlace].into_iter().flat_map(Class::members);
    let endings = AFTER_PLACE.iter().chain(&POSTS).filter_map(|ending| ending.chars().next_back());
    let cues = Cues::last_characters(&["organisation", "trade", "place", "landmark"]);
    let mut bits = [0; 1 << 10];
    for c in units.chain(cues).chain(endings).chain(INITIALS.map(|(initial, _)| initial)) {
        bits[c as usize / 64] |= 1 << (c as usize % 64);
    }
    bits
});

/// Adds the names that are not listed, and those that hold listed ones.
pub(super) fn find<'t>(text: &'t Segmented, listed: &[Found<'t>], found: &mut Vec<Found<'t>>) {
    let reader = Reader { text, listed };
    let last_characters = &*LAST_CHARACTERS;
    let may_end_name = |token: &Token<'_>| {
        let Term { first, last, .. } = *token.info;
        let is_listed =
            last_characters.get(last as usize / 64).is_some_and(|bits| bits >> (last as usize % 64) & 1 == 1);
        let is_tagged = (token.pos == Pos::Place) & is_han(last);
        is_listed | is_tagged | (first == '队')
    };
    for at in text.positions(0..text.len(), |token| may_end_name(&token) | (token.info.last == '》')) {
        let Some(token) = text.get(at) else { break };
        if token.info.last == '》' {
            found.extend(reader.publication(at));
        }
        if !may_end_name(&token) {
            continue;
        }
        let cues = Cues::of_key(token.info.key);
        if let Some(name) = reader.place_in_word(at, &token) {
            found.push(name);
        } else if let Some(start) = reader.organisation(at, &token, cues) {
            found.push(Found::new(start..at + 1, Kind::Organisation));
        } else if let Some(start) = reader.place(at, &token, cues) {
            found.push(Found::new(start..at + 1, Kind::Place));
        } else if let Some(name) = reader.organisation_in_word(at, &token) {
            found.push(name);
        } else if token.term.len() <= 2 * WIDTH {
            reader.initials(at, &token, found);
        }
    }
}
