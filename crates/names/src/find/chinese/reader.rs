//! What each token can be in a Chinese name.

use webmine_text::{Pos, Segmented, Token, in_dictionary};

use crate::characters::{Class, WIDTH, is_single};
use crate::find::found::{Found, Kind};
use crate::gazetteer::Gazetteer;
use crate::unknown::is_fragment;
use crate::vocabulary::{Cue, Cues};

/// A word this rare may be a firm's or a village's own name.
pub(super) const RARE_IDF: f32 = 10.5;
/// A word this rare is no everyday noun.
pub(super) const UNCOMMON_IDF: f32 = 8.5;

/// What a token can be in a name.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Part {
    /// A place, with which a name may start.
    Place,
    /// An organisation, with which the name of its branch may start.
    Organisation,
    /// A name's own part: 瑞幸, 华康.
    Own,
    /// An ordinary word that may stand inside.
    Inner,
    /// None of those.
    Outer,
}

pub(super) struct Reader<'t, 'f> {
    pub text: &'t Segmented,
    /// In order, without overlaps.
    pub listed: &'f [Found<'t>],
}

/// The endings of a term that are at least two ideographs long, and shorter than it.
pub(super) fn endings(term: &str) -> impl Iterator<Item = &str> {
    term.char_indices().skip(1).map(|(at, _)| &term[at..]).filter(|ending| ending.len() > WIDTH)
}

/// Whether a term starts with a place and goes on: 上海证券.
pub(super) fn starts_with_place(term: &str) -> bool {
    term.char_indices().skip(2).any(|(at, _)| Gazetteer::builtin().get_folded(&term[..at]).is_some())
}

impl<'t> Reader<'t, '_> {
    /// The listed name that holds a token.
    pub(super) fn listed(&self, at: usize) -> Option<&Found<'t>> {
        self.listed
            .get(self.listed.partition_point(|name| name.tokens.end <= at))
            .filter(|name| name.tokens.start <= at)
    }

    /// The token before `at`, if it touches it.
    pub(super) fn before(&self, at: usize) -> Option<Token<'t>> {
        let (before, token) = (self.text.get(at.checked_sub(1)?)?, self.text.get(at)?);
        (before.end == token.start && before.sentence == token.sentence).then_some(before)
    }

    pub(super) fn part(&self, at: usize, token: &Token<'_>) -> Part {
        let (term, cues) = (token.term, Cues::of_key(token.info.key));
        match self.listed(at) {
            Some(name) if name.kind == Kind::Place => return Part::Place,
            Some(_) => return Part::Organisation,
            None => {}
        }
        let counts = || {
            self.before(at).is_some_and(|before| before.pos == Pos::Numeral) && Class::Measure.starts(term)
        };
        let is_post = term != "有限责任"
            && term != "责任"
            && term != "长"
            && ["长", "任", "书记", "记者"].iter().any(|post| term.ends_with(post));
        if cues.has(Cue::Outer) || !token.is_word() || is_post || counts() {
            return Part::Outer;
        }
        if cues.has(Cue::Inner) || cues.has(Cue::Trade) || cues.has(Cue::Organisation) {
            return Part::Inner;
        }
        if is_single(term) {
            let is_loose =
                matches!(token.pos, Pos::Verb | Pos::Preposition | Pos::Adverb | Pos::Numeral | Pos::Measure);
            return match token.pos {
                _ if token.stop || is_loose || Class::Function.starts(term) => Part::Outer,
                Pos::Abbreviation | Pos::Place | Pos::Person | Pos::Morpheme | Pos::Unknown => Part::Own,
                _ => Part::Inner,
            };
        }
        match token.pos {
            _ if token.stop || is_fragment(token, None) => Part::Outer,
            Pos::Latin => Part::Own,
            Pos::Numeral | Pos::Time => Part::Outer,
            _ if cues.has(Cue::Common) => Part::Inner,
            Pos::Place if term.len() > 2 * WIDTH => Part::Place,
            Pos::Organization if starts_with_place(term) => Part::Organisation,
            Pos::Person | Pos::Name | Pos::Place => Part::Own,
            _ if !in_dictionary(term) => Part::Own,
            _ if starts_with_place(term) && token.pos.is_noun() => Part::Organisation,
            Pos::Noun
            | Pos::Organization
            | Pos::Abbreviation
            | Pos::VerbalNoun
            | Pos::Attribute
            | Pos::Phrase => Part::Inner,
            _ => Part::Outer,
        }
    }
}
