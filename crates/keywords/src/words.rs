//! A text as a sequence of numbered words, with each word's counts.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::{HashMap, HashMapExt, HashSet};
use webmine_names::{Dateline, is_fragment, split_names};
use webmine_text::{Pos, Segmented, Token, idf, is_han};

use crate::DocumentFrequencies;

/// Words that are common in news and in papers whatever their subject.
static GENERIC: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("../data/generic.txt").split_ascii_whitespace().collect());
static VERBS: LazyLock<HashSet<&str>> =
    LazyLock::new(|| include_str!("../data/verbs.txt").split_ascii_whitespace().collect());

/// Stop words that also build terms, as in 非线性 and 90后.
const AFFIXES: [&str; 12] = ["正", "非", "无", "自", "多", "内", "外", "前", "后", "地", "能", "不"];
/// Endings of the names that news gives to people whom it does not identify.
const ANONYMOUS: [&str; 3] = ["某", "先生", "女士"];
/// The most tokens that hyphens, middle dots or title marks may bind into one word.
const LONGEST_BOUND: usize = 12;

/// Where in a keyword a word may stand.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Role {
    /// Anywhere, also alone.
    Free,
    /// Only with other words: a number, or a single ideograph or letter.
    Bound,
    /// Nowhere: punctuation, stop words, and words that the segmenter made of leftovers.
    Break,
}

/// A distinct term of the text.
#[derive(Debug)]
pub(crate) struct Word<'a> {
    pub term: &'a str,
    pub pos: Pos,
    pub role: Role,
    pub generic: bool,
    pub chars: u32,
    pub idf: f32,
    pub count: u32,
    pub in_title: bool,
    /// The index of its first unit.
    pub first: usize,
    /// How often it is capitalised inside a sentence of the body, less how often it is not.
    capitals: i32,
}

impl Word<'_> {
    pub fn is_capitalized(&self) -> bool {
        self.capitals > 0
    }

    pub fn tf_idf(&self) -> f32 {
        self.count as f32 * self.idf
    }
}

/// One occurrence of a word: a token, or several that are bound together (`F-16`, `卡尔·马克思`, a 《title》, a
/// name that the segmenter cut apart).
#[derive(Debug)]
pub(crate) struct Unit {
    pub word: usize,
    pub tokens: Range<usize>,
    pub sentence: u32,
    /// Whether a compound may run on from the unit before.
    pub attached: bool,
}

#[derive(Debug)]
pub(crate) struct Words<'a> {
    pub text: &'a Segmented,
    pub words: Vec<Word<'a>>,
    pub units: Vec<Unit>,
    pub title_units: usize,
    /// The first unit after the article's own dateline, if it has one. The dateline itself has no units.
    pub after_dateline: Option<usize>,
    /// The folded title.
    pub title: &'a str,
    pub chinese: bool,
}

impl<'a> Words<'a> {
    pub fn new(text: &'a Segmented, corpus: Option<&DocumentFrequencies>) -> Self {
        let mut ids: HashMap<&str, usize> = HashMap::with_capacity(text.len() / 2);
        let (mut words, mut units) = (Vec::with_capacity(text.len() / 2), Vec::with_capacity(text.len()));
        let (mut at, mut han_lead, mut previous) = (0, 0isize, None::<Token<'_>>);
        let mut names = split_names(text).into_iter().peekable();
        let dateline = Dateline::find(text.body()).map_or(0..0, |dateline| dateline.range);
        // 据某社3月1日电 may stand in the middle of a story.
        let is_quoted = text.body()[dateline.clone()].starts_with(['据', '據']);
        let (mut after_dateline, mut credits) = (None, None);
        while let Some(token) = text.get(at) {
            if starts_credits(text, at, &token) {
                credits = Some(token.sentence);
            }
            let in_dateline = !token.in_title() && dateline.contains(&token.start);
            if in_dateline && !is_quoted {
                after_dateline = Some(units.len());
            }
            if in_dateline || credits == Some(token.sentence) {
                (at, previous) = (at + 1, None);
                continue;
            }
            let mut end = bound_end(text, at, &token, previous.as_ref());
            while let Some(name) = names.next_if(|name| name.start < end) {
                if name.start >= at && name.end > end {
                    end =
                        text.get(name.end - 1).map_or(end, |last| bound_end(text, name.end - 1, &last, None));
                }
            }
            let (term, last) = match end - at {
                1 => (token.term, token),
                _ => (text.phrase(at..end), text.get(end - 1).unwrap_or(token)),
            };
            let id = *ids.entry(term).or_insert_with(|| {
                let mut word = Word::new(term, &token, &last, units.len(), corpus);
                if word.role == Role::Free && end - at == 1 && is_fragment(&token, previous.as_ref()) {
                    (word.role, word.idf) = (Role::Break, 0.0);
                }
                words.push(word);
                words.len() - 1
            });
            let word: &mut Word<'_> = &mut words[id];
            word.count += 1;
            let before = previous.filter(|before| before.sentence == token.sentence);
            if token.pos == Pos::Latin {
                han_lead -= 1;
                if !token.in_title() && before.is_some_and(|before| before.is_word() || before.term == ",") {
                    word.capitals += if text.surface(&token).contains(char::is_uppercase) { 1 } else { -1 };
                }
            } else if token.is_word() && token.pos != Pos::Numeral {
                han_lead += 2;
            }
            // Between ideographs a space parts phrases, as in a headline.
            let attached = before.is_some_and(|b| {
                b.end == token.start || !b.term.ends_with(is_han) && !term.starts_with(is_han)
            });
            units.push(Unit { word: id, tokens: at..end, sentence: token.sentence, attached });
            (at, previous) = (end, Some(last));
        }
        let title_units = units.partition_point(|unit: &Unit| unit.sentence == 0);
        let chinese = han_lead > 0;
        if !chinese {
            words
                .iter_mut()
                .filter(|word| word.pos == Pos::Latin)
                .for_each(|word| word.pos = guess_english(word));
        }
        Self {
            text,
            words,
            units,
            title_units,
            after_dateline,
            title: text.phrase(0..text.title_tokens().len()),
            chinese,
        }
    }

    /// The word of the unit at `at`.
    #[inline]
    pub fn at(&self, at: usize) -> &Word<'a> {
        &self.words[self.units[at].word]
    }

    /// The folded text of a run of units, which is not empty.
    pub fn phrase(&self, units: Range<usize>) -> &'a str {
        self.text.phrase(self.units[units.start].tokens.start..self.units[units.end - 1].tokens.end)
    }

    /// Where a run of units lies in the title or the body.
    pub fn range(&self, units: Range<usize>) -> Range<usize> {
        let first = self.text.get(self.units[units.start].tokens.start);
        let last = self.text.get(self.units[units.end - 1].tokens.end - 1);
        first.zip(last).map_or(0..0, |(first, last)| first.start..last.end)
    }
}

impl<'a> Word<'a> {
    fn new(
        term: &'a str,
        head: &Token<'_>,
        last: &Token<'_>,
        first: usize,
        corpus: Option<&DocumentFrequencies>,
    ) -> Self {
        let whole = term.len() == head.term.len();
        let chars = term.chars().count() as u32;
        let pos = match head.pos {
            _ if whole => head.pos,
            Pos::Numeral if !term.contains(char::is_alphabetic) => Pos::Numeral,
            Pos::Latin | Pos::Numeral if !last.term.ends_with(is_han) => Pos::Latin,
            _ => Pos::Name,
        };
        let role = match pos {
            Pos::Punctuation | Pos::Particle | Pos::Pronoun | Pos::Conjunction if chars == 1 => Role::Break,
            _ if whole && head.stop && !AFFIXES.contains(&term) => Role::Break,
            _ if chars == 1 || pos == Pos::Numeral => Role::Bound,
            _ => Role::Free,
        };
        let rarity = || corpus.map_or_else(|| idf(term), |corpus| corpus.idf(term));
        Self {
            term,
            pos,
            role,
            generic: role == Role::Free
                && (GENERIC.contains(term) || ANONYMOUS.iter().any(|end| term.ends_with(end))),
            chars,
            idf: if role == Role::Break || pos == Pos::Numeral { 0.0 } else { rarity() },
            count: 0,
            in_title: head.in_title(),
            first,
            capitals: 0,
        }
    }
}

/// Whether a token opens the credits that close an article: `【编辑:某某】`.
#[inline]
fn starts_credits(text: &Segmented, at: usize, token: &Token<'_>) -> bool {
    /// Credits have no more tokens than this after them.
    const CLOSING: usize = 30;
    let term = |at: usize| text.get(at).map_or("", |token| token.term);
    let label = at + usize::from(!token.is_word());
    at + CLOSING > text.len()
        && !token.in_title()
        && matches!(term(label), "编辑" | "责编" | "责任编辑")
        && term(label + 1) == ":"
}

/// The end of the tokens that are bound to the one at `at`.
#[inline]
fn bound_end(text: &Segmented, at: usize, token: &Token<'_>, previous: Option<&Token<'_>>) -> usize {
    if !token.is_word() {
        return at + 1;
    }
    let same_sentence = |i: usize| text.get(i).filter(|next| next.sentence == token.sentence);
    if previous.is_some_and(|mark| mark.term == "《")
        && let Some(close) =
            (at + 1..=at + LONGEST_BOUND).find(|&i| same_sentence(i).is_some_and(|t| t.term == "》"))
    {
        return close;
    }
    let (mut end, mut last) = (at + 1, *token);
    while end - at < LONGEST_BOUND
        && let Some(mark) =
            same_sentence(end).filter(|mark| matches!(mark.term, "-" | "·") && mark.start == last.end)
        && let Some(next) = same_sentence(end + 1).filter(|next| next.is_word() && next.start == mark.end)
        && (mark.term == "·" || !last.term.ends_with(is_han) && !next.term.starts_with(is_han))
    {
        (end, last) = (end + 2, next);
    }
    end
}

/// Capitals, a list of verbs and a few endings stand in for an English tagger.
fn guess_english(word: &Word<'_>) -> Pos {
    let term = word.term;
    let ends = |endings: &[&str]| endings.iter().any(|end| term.len() > end.len() + 2 && term.ends_with(end));
    if word.is_capitalized() {
        Pos::Name
    } else if term.contains('-') {
        Pos::Attribute
    } else if VERBS.contains(term)
        || term.strip_suffix('s').is_some_and(|stem| VERBS.contains(stem))
        || ends(&["ed"]) && !ends(&["eed"])
    {
        Pos::Verb
    } else if ends(&["ly"]) && !ends(&["ply", "mily", "mbly", "poly"]) {
        Pos::Adverb
    } else if ends(&["ing"]) {
        Pos::VerbalNoun
    } else if ends(&["ical", "onal", "ntal", "ial", "ral", "ous", "ive", "able", "ible", "ful", "less", "ic"])
    {
        Pos::Adjective
    } else {
        Pos::Noun
    }
}
