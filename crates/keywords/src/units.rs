//! From tokens to the units that keywords are made of.

use std::ops::Range;

use foldhash::HashMap;
use webmine_names::{Dateline, split_names};
use webmine_text::{Segmented, Token, is_han};

/// The most tokens that hyphens, middle dots or title marks may bind into one word.
const LONGEST_BOUND: usize = 12;
/// Credits have no more tokens than this after them.
const CLOSING: usize = 30;

/// One occurrence of a word: a token, or several that are bound together (`F-16`, `卡尔·马克思`, a 《title》, a
/// name that the segmenter cut apart).
#[derive(Debug)]
pub(crate) struct Unit {
    /// The id of its term in the text; or, after those, a number for a phrase that is no token's term.
    pub word: usize,
    pub tokens: Range<usize>,
    pub sentence: u32,
    /// Whether a compound may run on from the unit before.
    pub attached: bool,
}

/// The units of a text, but for those of its dateline and its credits.
pub(crate) struct Units {
    pub units: Vec<Unit>,
    /// One more than the highest number that a word may have.
    pub words: usize,
    /// The first unit after the article's own dateline, if it has one.
    pub after_dateline: Option<usize>,
}

impl Units {
    pub fn new(text: &Segmented) -> Self {
        let mut units = Vec::with_capacity(text.len());
        let mut phrases: HashMap<&str, usize> = HashMap::default();
        let mut names = split_names(text).into_iter().peekable();
        let marks = BindingMarks::new(text);
        let dateline = Dateline::find(text.body()).map_or(0..0, |dateline| dateline.range);
        // 据某社3月1日电 may stand in the middle of a story.
        let is_quoted = text.body()[dateline.clone()].starts_with(['据', '據']);
        let (mut after_dateline, mut credits) = (None, None);
        let (mut at, mut previous) = (0, Previous::NONE);
        // Most tokens are units by themselves. Only at these may anything else start.
        let mut exceptions = Vec::from_iter(text.len().saturating_sub(CLOSING)..text.len());
        exceptions.extend(names.clone().map(|name| name.start));
        for found in
            text.positions(0..text.len(), |token| marks.has(token.info.id) | dateline.contains(&token.start))
        {
            exceptions.extend(found.saturating_sub(1)..=found + 1);
        }
        exceptions.sort_unstable();
        for exception in exceptions {
            if exception < at {
                continue;
            }
            units.extend(text.tokens_in(at..exception).zip(at..).map(|(token, at)| {
                let attached = std::mem::replace(&mut previous, Previous::of(&token)).runs_into(&token);
                Unit { word: token.info.id, tokens: at..at + 1, sentence: token.sentence, attached }
            }));
            at = exception;
            let Some(token) = text.get(at) else { break };
            if at + CLOSING > text.len() && starts_credits(text, at) {
                credits = Some(token.sentence);
            }
            let in_dateline = dateline.contains(&token.start) && !token.in_title();
            if in_dateline && !is_quoted {
                after_dateline = Some(units.len());
            }
            if in_dateline || credits == Some(token.sentence) {
                (at, previous) = (at + 1, Previous::NONE);
                continue;
            }
            let mut end = bound_end(text, at, previous.term == marks.title);
            while let Some(name) = names.next_if(|name| name.start < end) {
                if name.start >= at && name.end > end {
                    end = bound_end(text, name.end - 1, false);
                }
            }
            let (mut word, mut last) = (token.info.id, token);
            if end > at + 1 {
                let (phrase, unused) = (text.phrase(at..end), text.terms().len() + phrases.len());
                word = text
                    .term(phrase)
                    .map_or_else(|| *phrases.entry(phrase).or_insert(unused), |term| term.id);
                last = text.get(end - 1).unwrap_or(token);
            }
            units.push(Unit {
                word,
                tokens: at..end,
                sentence: token.sentence,
                attached: previous.runs_into(&token),
            });
            (at, previous) = (end, Previous::of(&last));
        }
        Self { units, words: text.terms().len() + phrases.len(), after_dateline }
    }
}

/// The ids of the marks that bind tokens, or an id of no term where the text lacks one.
struct BindingMarks {
    hyphen: usize,
    dot: usize,
    title: usize,
}

impl BindingMarks {
    fn new(text: &Segmented) -> Self {
        let id = |mark: &str| text.term(mark).map_or(usize::MAX, |term| term.id);
        Self { hyphen: id("-"), dot: id("·"), title: id("《") }
    }

    #[inline]
    fn has(&self, id: usize) -> bool {
        (id == self.hyphen) | (id == self.dot) | (id == self.title)
    }
}

/// The last token of the unit before.
#[derive(Clone, Copy)]
struct Previous {
    term: usize,
    end: usize,
    sentence: u32,
    last: char,
}

impl Previous {
    const NONE: Self = Self { term: usize::MAX - 1, end: 0, sentence: u32::MAX, last: ' ' };

    #[inline]
    fn of(token: &Token<'_>) -> Self {
        Self { term: token.info.id, end: token.end, sentence: token.sentence, last: token.info.last }
    }

    /// Whether a compound may run on into a token. Between ideographs a space parts phrases, as in a headline.
    #[inline]
    fn runs_into(self, token: &Token<'_>) -> bool {
        (self.end == token.start || !is_han(self.last) && !token.info.is_han)
            & (self.sentence == token.sentence)
    }
}

/// Whether a token of the body opens the credits that close an article: `【编辑:某某】`.
fn starts_credits(text: &Segmented, at: usize) -> bool {
    let Some(token) = text.get(at) else { return false };
    let term = |at: usize| text.get(at).map_or("", |token| token.term);
    let label = at + usize::from(!token.is_word());
    text.get(label + 1).is_some_and(|colon| colon.info.first == ':' && colon.term == ":")
        && !token.in_title()
        && matches!(term(label), "编辑" | "责编" | "责任编辑")
}

/// The end of the tokens that are bound to the one at `at`.
fn bound_end(text: &Segmented, at: usize, opens_title: bool) -> usize {
    let Some(token) = text.get(at).filter(Token::is_word) else { return at + 1 };
    let same_sentence = |i: usize| text.get(i).filter(|next| next.sentence == token.sentence);
    if opens_title
        && let Some(close) =
            (at + 1..=at + LONGEST_BOUND).find(|&i| same_sentence(i).is_some_and(|t| t.term == "》"))
    {
        return close;
    }
    let (mut end, mut last) = (at + 1, token);
    while end - at < LONGEST_BOUND
        && let Some(mark) =
            same_sentence(end).filter(|mark| matches!(mark.term, "-" | "·") && mark.start == last.end)
        && let Some(next) = same_sentence(end + 1).filter(|next| next.is_word() && next.start == mark.end)
        && (mark.term == "·" || !is_han(last.info.last) && !next.info.is_han)
    {
        (end, last) = (end + 2, next);
    }
    end
}
