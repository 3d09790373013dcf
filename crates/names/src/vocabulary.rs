//! The built-in lists: well-known organisations, and the words that bound a name.

use std::ops::Range;
use std::sync::LazyLock;

use foldhash::HashMap;
use webmine_text::{Pos, Segmented, TermKey, Token, fold_str};

use crate::characters::{Class, WIDTH, is_single};
use crate::lexicon::{Hit, Lexicon};

/// A word of business within so many tokens shows that a word is a firm's name.
const NEAR: usize = 5;
const WORDS: &str = include_str!("../data/words.txt");

/// A class of `data/words.txt`, which explains each, as a bit.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Cue {
    Organisation = 1,
    Trade = 1 << 1,
    Inner = 1 << 2,
    Outer = 1 << 3,
    Place = 1 << 4,
    Landmark = 1 << 5,
    Common = 1 << 6,
    Firm = 1 << 7,
    Body = 1 << 8,
    Feature = 1 << 9,
    Compass = 1 << 10,
    Title = 1 << 11,
    Calendar = 1 << 12,
    Business = 1 << 13,
    Degree = 1 << 14,
    Produce = 1 << 15,
}

/// The classes of one word.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cues(u16);

impl Cues {
    #[inline]
    pub fn of(term: &str) -> Self {
        Self::of_key(TermKey::of(term))
    }

    #[inline]
    pub fn of_key(key: TermKey) -> Self {
        static CUES: LazyLock<HashMap<TermKey, Cues>> = LazyLock::new(|| {
            let mut words: HashMap<TermKey, Cues> = HashMap::default();
            for (class, members) in lines(WORDS).filter_map(|line| line.split_once(' ')) {
                let cue = match class {
                    "organisation" => Cue::Organisation,
                    "trade" => Cue::Trade,
                    "inner" => Cue::Inner,
                    "outer" => Cue::Outer,
                    "place" => Cue::Place,
                    "landmark" => Cue::Landmark,
                    "common" => Cue::Common,
                    "firm" => Cue::Firm,
                    "degree" => Cue::Degree,
                    "produce" => Cue::Produce,
                    "business" => Cue::Business,
                    "body" => Cue::Body,
                    "feature" => Cue::Feature,
                    "compass" => Cue::Compass,
                    "title" => Cue::Title,
                    _ => Cue::Calendar,
                };
                for word in members.split(' ') {
                    words.entry(TermKey::of(word)).or_default().0 |= cue as u16;
                }
            }
            words
        });
        CUES.get(&key).copied().unwrap_or_default()
    }

    /// The last characters of the words of some classes.
    pub fn last_characters(classes: &[&str]) -> impl Iterator<Item = char> {
        let lines =
            lines(WORDS).filter_map(|line| line.split_once(' ')).filter(|(class, _)| classes.contains(class));
        lines.flat_map(|(_, words)| words.split(' ')).filter_map(|word| word.chars().next_back())
    }

    #[inline]
    pub fn has(self, cue: Cue) -> bool {
        self.0 & cue as u16 != 0
    }
}

fn lines(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.starts_with('#'))
}

/// One name of a well-known organisation.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Known {
    /// This name, with its capitals.
    pub written: &'static str,
    /// The organisation's full name.
    pub full: &'static str,
    /// Whether the name is an ordinary word too: 苹果, 美的.
    pub ordinary: bool,
}

/// The names on a line of the list of organisations.
fn names(line: &str) -> impl Iterator<Item = &str> {
    line.trim_start_matches("+ ").split('|')
}

static KNOWN: LazyLock<Lexicon<Known>> = LazyLock::new(|| {
    const LIST: &str = include_str!("../data/organisations.txt");
    let folded = fold_str(LIST);
    let mut known = Lexicon::with_capacity(LIST.len() / 4);
    for (line, folded) in lines(LIST).zip(lines(&folded)) {
        let full = names(line).next().filter(|_| !line.starts_with('+'));
        for (marked, folded) in names(line).zip(names(folded)) {
            let written = marked.trim_start_matches('~');
            let name = Known { written, full: full.unwrap_or(written), ordinary: marked.starts_with('~') };
            known.insert(folded.trim_start_matches('~'), name);
        }
    }
    known
});

impl Known {
    pub fn get(folded: &str) -> Option<Self> {
        KNOWN.get(folded)
    }

    /// The longest name that starts at each token where any does.
    pub fn find(text: &Segmented) -> impl Iterator<Item = (usize, Hit<Self>)> {
        KNOWN.find(text, 0..text.len())
    }
}

/// Whether a Latin name is written with the capitals that make it one: `WHO` and `Apple`, not `who` and `apple`.
pub(crate) fn has_capitals_of(name: &str, written: &str) -> bool {
    const LONGEST_ACRONYM: usize = 5;
    let is_acronym = name.len() <= LONGEST_ACRONYM
        && name.contains(char::is_uppercase)
        && !name.contains(char::is_lowercase);
    if is_acronym {
        !written.contains(char::is_lowercase)
    } else {
        !name.starts_with(char::is_uppercase) || written.contains(char::is_uppercase)
    }
}

/// Whether the tokens beside `tokens` show that an ordinary word is a firm's name there: 苹果公司, 格力、美的.
pub(crate) fn stands_as_firm(text: &Segmented, tokens: Range<usize>) -> bool {
    let term = |at: usize| text.get(at).map_or("", |token| token.term);
    if is_in_phrase(text, &tokens) {
        return matches!(term(tokens.end), "集团" | "股份");
    }
    let is_firm = |at: usize| Known::get(term(at)).is_some_and(|known| !known.ordinary);
    let joins = |at: usize| matches!(term(at), "、" | "和" | "与" | "及");
    let next =
        tokens.end + usize::from(matches!(term(tokens.end), "\"" | "的" | "已" | "将" | "正式" | "'s"));
    // A model's name or a share's code: 小米SU7, 美的(000333).
    let has_code = term(tokens.end).starts_with(|c: char| c.is_ascii_alphabetic())
        && term(tokens.start).len() > 2
        && !term(tokens.start).is_ascii()
        || term(tokens.end) == "(" && term(tokens.end + 1).starts_with(|c: char| c.is_ascii_alphanumeric());
    Cues::of(term(next)).has(Cue::Firm)
        || has_code
        || joins(tokens.end) && is_firm(tokens.end + 1)
        || tokens.start >= 2 && joins(tokens.start - 1) && is_firm(tokens.start - 2)
}

/// Whether its neighbours make an adjective or a foodstuff of a word: 最美的, 吃苹果, 小米粥.
pub(crate) fn is_modified(text: &Segmented, tokens: Range<usize>) -> bool {
    let has = |at: usize, cue: Cue| text.get(at).is_some_and(|token| Cues::of(token.term).has(cue));
    has(tokens.start.wrapping_sub(1), Cue::Degree) || has(tokens.end, Cue::Produce)
}

/// Whether a name of two characters may be the end of a person's name and a word of grammar: 张立/华为.
pub(crate) fn may_end_a_person(text: &Segmented, tokens: Range<usize>) -> bool {
    let name = text.phrase(tokens.clone());
    let before = text.phrase(tokens.start.saturating_sub(2)..tokens.start);
    let surname = before.chars().nth_back(1).filter(|&c| Class::Surname.has(c));
    let is_given = |token: Token<'_>| {
        !token.stop && (is_single(token.term) || token.pos == Pos::Person && token.term.len() == 2 * WIDTH)
    };
    name.len() == 2 * WIDTH
        && Class::Function.ends(name)
        && surname.is_some()
        && text.get(tokens.start.wrapping_sub(1)).is_some_and(|token| token.is_word() && is_given(token))
}

/// Whether a word of business stands near: 美的一季度营收, 投诉美的.
pub(crate) fn is_near_business(text: &Segmented, tokens: Range<usize>) -> bool {
    let sentence = text.get(tokens.start).map(|token| token.sentence);
    let mut near = (tokens.start.saturating_sub(NEAR)..tokens.end + NEAR).filter_map(|at| text.get(at));
    !is_in_phrase(text, &tokens)
        && near.any(|token| Some(token.sentence) == sentence && Cues::of(token.term).has(Cue::Business))
}

/// Whether a preposition opens a phrase that the 的 of the name closes: 在美的员工 are staff in America.
fn is_in_phrase(text: &Segmented, tokens: &Range<usize>) -> bool {
    text.phrase(tokens.clone()).ends_with('的')
        && text.get(tokens.start.wrapping_sub(1)).is_some_and(|before| before.pos == Pos::Preposition)
}
