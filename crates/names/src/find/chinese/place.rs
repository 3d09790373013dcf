//! Chinese names of places that the gazetteer lacks.

use webmine_text::{Pos, Token, in_dictionary};

use super::initials::INITIALS;
use super::reader::{Part, RARE_IDF, Reader, UNCOMMON_IDF, endings, starts_with_place};
use crate::characters::{Class, WIDTH, is_single};
use crate::find::found::{Found, Kind};
use crate::gazetteer::{Gazetteer, Level};
use crate::unknown::is_fragment;
use crate::vocabulary::{Cue, Cues};

/// The most tokens of a place's name before its last.
const LONGEST_PLACE: usize = 3;
/// What may follow a place's name inside a word.
pub(super) const AFTER_PLACE: [&str; 5] = ["地区", "政府", "人", "籍", "境内"];

impl<'t> Reader<'t, '_> {
    /// Where the place's name starts that ends with this token.
    pub(super) fn place(&self, last: usize, token: &Token<'_>, cues: Cues) -> Option<usize> {
        // Given names end in 山 and 江 too.
        let is_personal = |name: &str| {
            name.len() == 3 * WIDTH
                && Class::OnlySurname.starts(name)
                && name.ends_with(['山', '峰', '江', '河', '洲', '岭'])
        };
        self.like_a_place(last, token, cues).filter(|&start| !is_personal(self.text.phrase(start..last + 1)))
    }

    fn like_a_place(&self, last: usize, token: &Token<'_>, cues: Cues) -> Option<usize> {
        let term = token.term;
        let is_unit = is_single(term) && Class::EndsPlace.ends(term);
        if cues.has(Cue::Place) || is_unit {
            return self.start_of_place(last, term).or(cues.has(Cue::Landmark).then_some(last));
        }
        if cues.has(Cue::Landmark) {
            return Some(last);
        }
        if cues.has(Cue::Common) || is_single(term) || term.ends_with("政府") {
            return None;
        }
        let has_ending = Class::EndsPlace.ends(term);
        let is_place = if token.pos == Pos::Place {
            // Many of the tagger's places are ordinary words or people, so they need an ending or a cue.
            let is_located = || {
                self.before(last).is_some_and(|before| {
                    matches!(before.term, "在" | "位于" | "抵达" | "前往" | "来自" | "首都" | "首府" | "城市")
                        || self.listed(last - 1).is_some_and(|name| name.kind == Kind::Place)
                })
            };
            let is_initials = term.chars().all(|c| INITIALS.iter().any(|&(initial, _)| initial == c));
            let is_long = term.len() > 2 * WIDTH;
            !is_initials
                && !is_fragment(token, None)
                && (is_long && (has_ending || endings(term).any(|ending| Cues::of(ending).has(Cue::Place)))
                    || has_ending && token.idf() > RARE_IDF
                    || token.idf() > UNCOMMON_IDF && is_located())
        } else if term.len() > 2 * WIDTH {
            let is_named = token.pos.is_name();
            has_ending
                && (is_named || !in_dictionary(term))
                && !is_fragment(token, None)
                && (token.pos != Pos::Person
                    || term.len() > 3 * WIDTH
                    || term.ends_with(['村', '镇', '县', '乡', '区', '路', '市', '州', '岛']))
                || (is_named || starts_with_place(term))
                    && endings(term).any(|ending| Cues::of(ending).has(Cue::Place))
        } else {
            false
        };
        is_place.then_some(last)
    }

    /// The place that a word starts with, where the rest is no part of a name: 西亚地区, 法国政府, 青岛人.
    pub(super) fn place_in_word(&self, at: usize, token: &Token<'_>) -> Option<Found<'t>> {
        let term = Some(token.term).filter(|term| term.len() > 2 * WIDTH)?;
        let name = AFTER_PLACE.iter().find_map(|rest| term.strip_suffix(rest))?;
        let place = Gazetteer::builtin().get_folded(name).filter(|_| self.listed(at).is_none())?;
        let is_local_government = term.ends_with("政府") && place.level() > Level::Country;
        (!is_local_government)
            .then(|| Found { after: term.len() - name.len(), ..Found::place(at..at + 1, place) })
    }

    fn start_of_place(&self, last: usize, head: &str) -> Option<usize> {
        let is_unit = is_single(head);
        let mut start = None;
        let mut at = last;
        while last - at < LONGEST_PLACE
            && let Some(token) = self.before(at)
        {
            at -= 1;
            match self.part(at, &token) {
                Part::Place | Part::Organisation => {
                    // 青屿市/白沙/镇 is two places, and 青屿/白沙/机场 is one.
                    let is_complete = Class::EndsPlace.ends(token.term) && token.term.len() > 2 * WIDTH;
                    if is_unit && at + 1 < last {
                        let follows_unit = is_complete && self.text.phrase(at + 1..last).len() == 2 * WIDTH;
                        return start.or((follows_unit && head.ends_with(['镇', '乡', '村', '路', '街']))
                            .then_some(at + 1));
                    }
                    if start.is_none() || !is_complete {
                        start = Some(self.listed(at).map_or(at, |name| name.tokens.start));
                    }
                    break;
                }
                Part::Own if token.pos != Pos::Latin => start = Some(at),
                Part::Inner if start.is_none() && !Class::EndsPlace.ends(token.term) => {}
                _ => break,
            }
            if is_unit && start.is_some() && self.text.phrase(at..last).len() >= 2 * WIDTH {
                break;
            }
        }
        start.filter(|&start| {
            self.text.phrase(start..last).len() >= 2 * WIDTH
                && (!is_unit || self.text.phrase(start..last).len() <= 5 * WIDTH)
        })
    }
}
