//! Whom and where an article is about: the names in its head, and the wording around them.

use std::ops::Range;

use webmine_names::PlaceMention;
use webmine_text::{MAX_IDF, Pos, Segmented, Token, idf, is_han};

use super::term::{bare, has_suffix, hash, is_suffix, latin_stem, short_name, stem};
use crate::scene;

/// Only this many bytes of a body are read.
const OPENING_BYTES: usize = 450;
/// A dateline, such as "ALDER (Wire) -" or "某社青屿电", ends within this many bytes.
const DATELINE_BYTES: usize = 60;
const MOST_MARKS: usize = 48;
/// Countries, provinces and large cities are more common than this.
const COMMON_IDF: f32 = 8.0;
/// A word this rare may be a name though neither a tag nor a capital says so.
const RARE_IDF: f32 = 9.5;
/// Words in the names of bodies that announce many events.
const AUTHORITIES: [&str; 12] = [
    "台网",
    "地震局",
    "气象台",
    "survey",
    "agency",
    "center",
    "centre",
    "service",
    "department",
    "ministry",
    "administration",
    "police",
];
const CALENDAR: [&str; 19] = [
    "monday",
    "tuesday",
    "wednesday",
    "thursday",
    "friday",
    "saturday",
    "sunday",
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];

/// What a word is to its article. Stored profiles hold these numbers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// A name in the head.
    Name = 0,
    /// A name in the head that is common enough to have many events at a time, such as a province's.
    Region = 1,
    /// A word that may be the name, in a head with no sure one: "Apple", "小米".
    Guess = 2,
    /// Any other word of the title, or of the first sentence if there is no title.
    Form = 3,
    /// A name that stands only in the first sentence or its dateline.
    Mention = 4,
    /// A name that comes later still, and may be of another happening: "a quake struck Alder last year".
    Aside = 5,
    /// The place that a Chinese title opens with. The word has one of the other roles too.
    Scene = 6,
    /// The gazetteer's place that the head is set in, by its Chinese name. That has one of the other roles too.
    Setting = 7,
}

impl Role {
    /// Whether a mark has this role.
    pub fn is_of(self, mark: u32) -> bool {
        mark & ROLE_BITS == self as u32
    }
}

/// The low bits of a mark are its role, and the others the word's hash.
pub(crate) const ROLE_BITS: u32 = 0b111;

/// An article's marks, given the tokens of its title and lead, and the places that those name.
///
/// The head is the title, with the first sentence unless the body repeats a rare name of the title.
pub(super) fn marks(text: &Segmented, lead: &[Token<'_>], places: &[PlaceMention]) -> Vec<u32> {
    let tokens = &lead[..lead.partition_point(|token| token.in_title() || token.start < OPENING_BYTES)];
    let opening = Opening::new(text, tokens);
    let mut marks = Vec::with_capacity(2 * MOST_MARKS);
    opening.mark_head(0..opening.body, &mut marks);
    let sentence = opening.first_sentence();
    if !opening.title_is_enough() {
        opening.mark_head(sentence.clone(), &mut marks);
    }
    opening.mark_guesses(&mut marks);
    for (at, token) in tokens.iter().enumerate().skip(opening.body) {
        if opening.is_capitalised(at) && !token.stop || opening.is_name(at) {
            let role = if at < sentence.end { Role::Mention } else { Role::Aside };
            opening.keys(at, |key| marks.push(mark(key, role)));
        }
    }
    // A report of a county is also one of its province, in either language.
    let places = &places[..places.partition_point(|mention| mention.tokens.start < tokens.len())];
    for mention in places {
        let role = if mention.tokens.start < sentence.end { Role::Mention } else { Role::Aside };
        for place in mention.place.ancestors() {
            marks.push(mark(short_name(place).as_bytes(), role));
            if tokens[mention.tokens.start].pos == Pos::Latin {
                marks.push(mark(latin_stem(&place.english().to_lowercase()), role));
            }
        }
    }
    marks.sort_unstable();
    marks.dedup_by_key(|mark| *mark & !ROLE_BITS);
    if marks.len() > MOST_MARKS {
        marks.sort_by_key(|mark| mark & ROLE_BITS);
        marks.truncate(MOST_MARKS);
    }
    if tokens.first().is_some_and(|first| first.in_title() && first.pos == Pos::Place) && opening.is_name(0) {
        opening.keys(0, |key| marks.push(mark(key, Role::Scene)));
    }
    let setting_within = |head: Range<usize>| {
        let named = places.iter().filter(|mention| {
            head.contains(&mention.tokens.start) && !opening.is_source(mention.tokens.start)
        });
        scene::narrowest(named)
    };
    let setting = setting_within(0..opening.body).or_else(|| setting_within(sentence));
    marks.extend(setting.map(|place| mark(short_name(place).as_bytes(), Role::Setting)));
    marks
}

fn mark(key: &[u8], role: Role) -> u32 {
    hash(key) & !ROLE_BITS | role as u32
}

fn is_single(token: &Token<'_>) -> bool {
    token.info.bytes == 3 && token.info.is_han
}

/// The tokens of a title and of the opening of its body.
struct Opening<'a> {
    text: &'a Segmented,
    tokens: &'a [Token<'a>],
    /// The index of the body's first token.
    body: usize,
    /// Whether The Title Is Written Like This, so that its capitals say nothing.
    title_case: bool,
}

impl<'a> Opening<'a> {
    fn new(text: &'a Segmented, tokens: &'a [Token<'a>]) -> Self {
        let body = tokens.partition_point(Token::in_title);
        let lower = |token: &Token<'_>| !token.stop && text.surface(token).starts_with(char::is_lowercase);
        let title_case = !tokens[..body].iter().any(|token| lower(token) || token.term.starts_with(is_han));
        Self { text, tokens, body, title_case }
    }

    /// The tokens of the body's first sentence, without its dateline.
    fn first_sentence(&self) -> Range<usize> {
        let ends = |&at: &usize| {
            let spaced = self.text.body()[self.tokens[at].end..].starts_with(' ');
            matches!(self.tokens[at].term, "电" | "讯" | "日电" | "日讯" | "—" | "–")
                || self.tokens[at].term == "-" && spaced && self.tokens[at - usize::from(at > 0)].term == ")"
        };
        let mut early =
            (self.body..self.tokens.len()).take_while(|&at| self.tokens[at].start < DATELINE_BYTES);
        let start = early.find(ends).map_or(self.body, |at| at + 1);
        let rest = &self.tokens[start..];
        start..start + rest.partition_point(|token| token.sentence == rest[0].sentence)
    }

    fn mark_head(&self, head: Range<usize>, marks: &mut Vec<u32>) {
        // Titles are compared with titles, so a first sentence gives the form only where there is none.
        let gives_form = head.start == 0 || self.body == 0;
        let mut in_byline = false;
        for at in head {
            let token = &self.tokens[at];
            in_byline = matches!(token.term, "记者" | "通讯员") || in_byline && token.is_word();
            if in_byline || self.is_source(at) {
                continue;
            }
            if self.is_name(at) {
                self.keys(at, |key| {
                    let region = if token.pos == Pos::Latin {
                        token.idf() <= COMMON_IDF && self.follows(at, &["in", "near", "off", ","])
                    } else {
                        str::from_utf8(key).is_ok_and(|key| idf(key) <= COMMON_IDF)
                    };
                    marks.push(mark(key, if region { Role::Region } else { Role::Name }));
                });
            } else if gives_form && token.is_content() && !is_single(token) {
                marks.push(mark(stem(token), Role::Form));
            }
        }
    }

    /// Whether the title has a name that is no region and that the body repeats, unlike "快讯" or "Breaking".
    fn title_is_enough(&self) -> bool {
        (0..self.body).any(|at| {
            let token = &self.tokens[at];
            let name = bare(token.term);
            let repeated = || self.tokens[self.body..].iter().any(|other| other.term.starts_with(name));
            token.idf() > COMMON_IDF && self.is_name(at) && repeated()
        })
    }

    /// Marks what a title may be naming: any word with a capital, or the first Chinese one after any regions.
    /// Where there are sure names too, the body must soon repeat it.
    fn mark_guesses(&self, marks: &mut Vec<u32>) {
        let named = marks.iter().any(|&mark| Role::Name.is_of(mark));
        let (title, body) = self.tokens.split_at(self.body);
        let first = title.iter().position(|token| token.pos != Pos::Place || token.idf() > COMMON_IDF);
        for (at, token) in title.iter().enumerate() {
            let likely = match token.pos {
                Pos::Latin => !named && self.is_capitalised(at),
                _ if first != Some(at) || is_single(token) => false,
                Pos::Verb if token.idf() < MAX_IDF => false,
                _ => !named || body.iter().take(8).any(|other| other.term == token.term),
            };
            if likely && token.is_content() && !self.is_name(at) {
                marks.push(mark(stem(token), Role::Guess));
            }
        }
    }

    /// Whether a word of the body is part of who told the news: "据某某台网", "the Alder Survey said".
    fn is_source(&self, at: usize) -> bool {
        if at < self.body {
            return false;
        }
        if self.tokens[at].pos == Pos::Latin {
            let end =
                (at..self.tokens.len()).find(|&next| !self.is_capitalised(next)).unwrap_or(self.tokens.len());
            let (name, rest) = (&self.tokens[at..end], &self.tokens[end..]);
            return matches!(rest, [said, stop, ..] if said.term == "said" && stop.term == ".")
                || name.iter().any(|token| AUTHORITIES.contains(&token.term));
        }
        let mut clause = self.tokens[self.body..at].iter().rev().take_while(|token| token.is_word()).take(4);
        AUTHORITIES.contains(&self.tokens[at].term) || clause.any(|token| token.term == "据")
    }

    fn follows(&self, at: usize, words: &[&str]) -> bool {
        at > 0 && words.contains(&self.tokens[at - 1].term)
    }

    fn is_capitalised(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        token.pos == Pos::Latin && self.text.surface(token).contains(char::is_uppercase)
    }

    fn is_name(&self, at: usize) -> bool {
        match self.tokens[at].pos {
            Pos::Punctuation => false,
            Pos::Latin => self.is_latin_name(at),
            _ => self.is_chinese_name(at),
        }
    }

    fn is_latin_name(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let figure = token.term.len() < 2 || token.term.starts_with(|c: char| c.is_ascii_digit());
        if token.stop || figure || !self.is_capitalised(at) || CALENDAR.contains(&token.term) {
            return false;
        }
        if self.capital_tells(at) {
            return true;
        }
        let mut others = (self.body..self.tokens.len())
            .filter(|&other| other != at && stem(&self.tokens[other]) == stem(token))
            .peekable();
        if others.peek().is_some() {
            return others.all(|other| self.is_capitalised(other));
        }
        self.follows(at, &["in", "near", "off"])
    }

    /// Whether an ordinary word would have no capital here.
    fn capital_tells(&self, at: usize) -> bool {
        let (token, before) = (&self.tokens[at], &self.tokens[at.saturating_sub(1)]);
        let inside = at > 0 && before.sentence == token.sentence && (before.is_word() || before.term == ",");
        inside && !(token.in_title() && self.title_case)
    }

    /// jieba knows few small places: it leaves them untagged, takes them for common words, or cuts them to bits.
    fn is_chinese_name(&self, at: usize) -> bool {
        let token = &self.tokens[at];
        let next = self.tokens.get(at + 1).filter(|next| next.sentence == token.sentence);
        if !token.info.is_han || token.stop {
            return false;
        }
        if is_single(token) {
            let Some(next) = next.filter(|next| is_single(next) && !next.stop) else { return false };
            let counted = at > 0 && self.tokens[at - 1].pos == Pos::Numeral;
            let ends = |token: &Token<'_>| is_suffix(token.term);
            let unit = ends(next) || self.tokens.get(at + 2).is_some_and(ends);
            return unit && !counted && !ends(token) && next.pos != Pos::Numeral;
        }
        let suffixed = || next.is_some_and(|next| is_suffix(next.term)) || has_suffix(token.term);
        let short = token.info.chars <= 3;
        let placed =
            at > 0 && self.tokens[at - 1].pos == Pos::Place && self.tokens[at - 1].end == token.start;
        token.pos.is_name()
            || token.pos != Pos::Numeral && token.idf() > COMMON_IDF && suffixed()
            || placed && short && token.idf() > RARE_IDF
            || (token.pos.is_noun() || token.pos == Pos::Unknown) && short && token.idf() >= MAX_IDF
    }

    /// What a name is known by. A Chinese one goes by its first two and its last two characters, without its
    /// suffix, so that 泸定 meets 泸定县, and 北京国安 meets 国安.
    fn keys(&self, at: usize, mut take: impl FnMut(&[u8])) {
        let token = &self.tokens[at];
        if token.pos == Pos::Latin {
            return take(stem(token));
        }
        let name = bare(if is_single(token) { self.text.phrase(at..at + 2) } else { token.term });
        let first = name.char_indices().nth(2).map_or(name.len(), |third| third.0);
        take(&name.as_bytes()[..first]);
        if first < name.len() {
            take(&name.as_bytes()[name.char_indices().nth_back(1).map_or(0, |last| last.0)..]);
        }
    }
}
