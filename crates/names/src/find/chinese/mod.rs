//! Chinese names, read backwards from the word that ends them: 青屿市/港务/管理局.

mod initials;
mod organisation;
mod place;
mod reader;

use std::sync::LazyLock;

use webmine_text::{Pos, Segmented, is_han};

use self::initials::INITIALS;
use self::organisation::POSTS;
use self::place::AFTER_PLACE;
use self::reader::Reader;
use super::found::{Found, Kind};
use crate::characters::{Class, WIDTH};
use crate::vocabulary::Cues;

/// Whether each character can end a token that the rules here make anything of. Most tokens need no other look.
static LAST_CHARACTERS: LazyLock<Vec<bool>> = LazyLock::new(|| {
    let mut table: Vec<bool> =
        ('\0'..='\u{9fff}').map(|c| Class::EndsOrganisation.has(c) || Class::EndsPlace.has(c)).collect();
    let endings = AFTER_PLACE.iter().chain(&POSTS).filter_map(|ending| ending.chars().next_back());
    let cues = Cues::last_characters(&["organisation", "trade", "place", "landmark"]);
    for c in cues.chain(endings).chain(INITIALS.map(|(initial, _)| initial)) {
        table[c as usize] = true;
    }
    table
});

/// Adds the names that are not listed, and those that hold listed ones.
pub(super) fn find<'t>(text: &'t Segmented, listed: &[Found<'t>], found: &mut Vec<Found<'t>>) {
    let reader = Reader { text, listed };
    let last_characters = &*LAST_CHARACTERS;
    for (at, token) in text.tokens().enumerate() {
        let last = token.term.chars().next_back().unwrap_or_default();
        if last == '》' {
            found.extend(reader.publication(at));
        }
        let may_end_name = last_characters.get(last as usize) == Some(&true);
        if !(may_end_name || token.pos == Pos::Place && is_han(last) || token.term.starts_with('队')) {
            continue;
        }
        let cues = Cues::of(token.term);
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
