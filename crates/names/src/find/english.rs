//! English names: runs of capitalised words, told apart by the words in and around them.

use std::ops::Range;

use webmine_text::{Pos, Segmented, Token};

use super::found::{Found, Kind, written};
use crate::gazetteer::Gazetteer;
use crate::vocabulary::{Cue, Cues};

/// A longer run is a headline or a list.
const LONGEST: usize = 10;
/// A word this common has a capital at the start of a sentence only because it stands there.
const COMMON_IDF: f32 = 5.0;

struct Reader<'t> {
    text: &'t Segmented,
}

/// Adds the English names, and takes out the listed places that are parts of other names: Michael Jordan.
pub(super) fn find<'t>(text: &'t Segmented, listed: &[Found<'t>], found: &mut Vec<Found<'t>>) {
    let reader = Reader { text };
    // Capitals Say Nothing In A Title Like This.
    let is_lower = |token: Token<'_>| !token.stop && text.surface(&token).starts_with(char::is_lowercase);
    let first = if text.title_tokens().any(is_lower) { 0 } else { text.title_tokens().len() };
    let (mut end, mut mistaken) = (first, Vec::new());
    for (at, token) in text.tokens().enumerate() {
        if token.pos != Pos::Latin || at < end || !reader.starts_name(at, &token) {
            continue;
        }
        end = reader.end_of_run(at);
        let run = at..end;
        let inside = &listed[listed.partition_point(|name| name.tokens.start < at)..];
        let inside = &inside[..inside.partition_point(|name| name.tokens.start < end)];
        if run.len() > LONGEST
            || inside.first().is_some_and(|name| name.tokens.start == at && name.tokens.end >= end)
        {
            continue;
        }
        if let Some(name) = reader.name(run.clone(), !inside.is_empty()) {
            found.push(name);
            continue;
        }
        for name in inside.iter().filter(|name| name.kind == Kind::Place && name.tokens.len() == 1) {
            let is_other_name = |at: usize| {
                run.contains(&at)
                    && reader.is_capitalised(at)
                    && Cues::of(reader.term(at)) == Cues::default()
                    && !inside.iter().any(|other| other.tokens.contains(&at))
            };
            let is_acronym = !written(text, name.tokens.clone()).contains(char::is_lowercase);
            let follows_title =
                name.tokens.start > at && name.tokens.end == end && reader.has(end - 2, Cue::Title);
            if !is_acronym
                && (follows_title
                    || is_other_name(name.tokens.start.wrapping_sub(1))
                    || run.len() == 2 && is_other_name(name.tokens.end))
            {
                mistaken.push(name.tokens.start);
            }
        }
    }
    if !mistaken.is_empty() {
        found.retain(|name| name.kind != Kind::Place || mistaken.binary_search(&name.tokens.start).is_err());
    }
}

impl<'t> Reader<'t> {
    fn term(&self, at: usize) -> &'t str {
        self.text.get(at).map_or("", |token| token.term)
    }

    fn has(&self, at: usize, cue: Cue) -> bool {
        Cues::of(self.term(at)).has(cue)
    }

    fn is_capitalised(&self, at: usize) -> bool {
        self.text.get(at).is_some_and(|token| {
            token.pos == Pos::Latin && self.text.surface(&token).starts_with(char::is_uppercase)
        })
    }

    fn starts_name(&self, at: usize, token: &Token<'_>) -> bool {
        if !self.is_capitalised(at) || token.stop || self.has(at, Cue::Calendar) {
            return false;
        }
        let before = at.checked_sub(1).and_then(|before| self.text.get(before));
        let opens = before.is_none_or(|before| before.sentence != token.sentence || before.term == "\"");
        let is_cue = Cues::of(token.term) != Cues::default();
        !opens || is_cue || token.idf() > COMMON_IDF || self.has(self.end_of_run(at) - 1, Cue::Body)
    }

    fn end_of_run(&self, start: usize) -> usize {
        let sentence = |at: usize| self.text.get(at).map(|token| token.sentence);
        let continues = |at: usize| {
            self.is_capitalised(at) && sentence(at) == sentence(start) && !self.has(at, Cue::Calendar)
        };
        let (mut end, mut is_of) = (start + 1, false);
        while end - start <= LONGEST {
            let ends_in = |cue: Cue| self.has(end - 1, cue);
            let joins = match self.term(end) {
                "of" | "for" => {
                    ends_in(Cue::Body)
                        || matches!(self.term(end - 1), "gulf" | "strait" | "sea" | "bay" | "centers")
                }
                "&" => true,
                "-" => self
                    .text
                    .get(end)
                    .zip(self.text.get(end + 1))
                    .is_some_and(|(hyphen, next)| hyphen.end == next.start),
                // Ministry of Industry and Trade; Food and Drug Administration.
                "and" => {
                    !ends_in(Cue::Body)
                        && (is_of || end == start + 1 && self.has(end + 2, Cue::Body))
                        && self.is_common(end - 1)
                        && self.is_common(end + 1)
                }
                _ => false,
            };
            let next = end + usize::from(joins) + usize::from(joins && self.term(end + 1) == "the");
            if !continues(next) {
                break;
            }
            is_of |= joins && matches!(self.term(end), "of" | "for");
            end = next + 1;
        }
        end
    }

    fn is_common(&self, at: usize) -> bool {
        self.text.get(at).is_some_and(|token| {
            token.idf() < 2.0 * COMMON_IDF && Gazetteer::builtin().get_folded(token.term).is_none()
        })
    }

    fn name(&self, run: Range<usize>, holds_listed: bool) -> Option<Found<'t>> {
        let (first, last) = (run.start, run.end - 1);
        if let Some(body) = run.clone().rfind(|&at| self.has(at, Cue::Body)) {
            let goes_on = matches!(self.term(body + 1), "of" | "for");
            let title = (body..run.end).find(|&at| self.has(at, Cue::Title) && self.term(at) != "foreign");
            let end = if goes_on || body == first { title.unwrap_or(run.end) } else { body + 1 };
            return (end - first > 1).then(|| Found::new(first..end, Kind::Organisation));
        }
        if run.clone().any(|at| self.has(at, Cue::Title)) {
            return None;
        }
        if run.len() > 1
            && (self.has(last, Cue::Feature)
                || matches!(self.term(first), "mount" | "lake" | "gulf" | "strait" | "river"))
        {
            return Some(Found::new(run, Kind::Place));
        }
        if holds_listed || self.has(first, Cue::Compass) {
            return None;
        }
        let before = |back: usize| first.checked_sub(back).map_or("", |at| self.term(at));
        let after = self.term(run.end + usize::from(self.term(run.end) == "'s"));
        let has_shares =
            matches!(after, "shares" | "stock") && self.text.get(run.end + 1).is_some_and(|next| !next.stop);
        let is_firm = has_shares
            || matches!(after, "employees" | "customers" | "shareholders")
            || matches!(
                before(1),
                "startup" | "maker" | "retailer" | "firm" | "carmaker" | "automaker" | "lender" | "insurer"
            )
            || before(1) == "of" && matches!(before(2), "shares" | "ceo" | "founder" | "subsidiary");
        if is_firm {
            return Some(Found::new(run, Kind::Organisation));
        }
        let is_rare = self.text.get(last).is_some_and(|token| {
            token.idf() > COMMON_IDF && self.text.surface(&token).contains(char::is_lowercase)
        });
        let is_place = before(1) == "of"
            && matches!(
                before(2),
                "town" | "city" | "village" | "province" | "state" | "island" | "port" | "region"
            )
            || matches!(after, "province" | "county" | "district" | "prefecture")
            || matches!(before(1), "in" | "near")
                && is_rare
                && run.len() == 1
                && matches!(self.term(run.end), "," | "." | "on" | "in");
        is_place.then(|| Found::new(run, Kind::Place))
    }
}
