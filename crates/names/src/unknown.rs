//! Names that the segmenter does not know: the pieces that it cuts them into, and the words that it makes up.

use std::ops::Range;

use foldhash::{HashMap, HashMapExt};
use webmine_text::{Pos, Segmented, Term, TermKey, Token, in_dictionary};

use crate::characters::{Class, WIDTH, is_single};

/// Two pieces are one word if the longer stands beside the other in at least this share of its occurrences.
pub(crate) const TOGETHER: f32 = 0.6;
/// The longest piece, in ideographs.
const LONGEST_PIECE: usize = 4;

/// How sure it is that two neighbouring tokens are one word.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Bond {
    /// Their form says so.
    Certain,
    /// They are if the text keeps them together.
    IfRepeated,
}

/// The runs of tokens that are each one name, cut apart because the dictionary lacks it, in order.
///
/// ```
/// let text = webmine_text::Segmenter::new().segment("", "魏则西去世后，魏则西的父母发表了声明。");
/// let runs = webmine_names::split_names(&text);
/// assert_eq!(text.phrase(runs[0].clone()), "魏则西");
/// ```
pub fn split_names(text: &Segmented) -> Vec<Range<usize>> {
    struct Pair {
        at: usize,
        joined: TermKey,
        /// How often the text has the longer term.
        longer: u32,
        bond: Bond,
    }
    // Most single ideographs are words of grammar, which join nothing.
    let may_join = |token: &Token<'_>| {
        let is_single = token.info.bytes as usize == WIDTH;
        (is_single & !Class::Function.has(token.info.first)) | (!is_single & !token.stop)
    };
    let mut pairs = Vec::new();
    each_pair(text, may_join, |at, left, right| {
        if let Some(bond) = bond(left, right) {
            let longer = if is_single(left.term) { right } else { left };
            pairs.push(Pair {
                at,
                joined: TermKey::of(text.phrase(at..at + 2)),
                longer: longer.info.count,
                bond,
            });
        }
    });
    let mut together: HashMap<TermKey, u32> = HashMap::with_capacity(pairs.len());
    for pair in pairs.iter().filter(|pair| pair.bond == Bond::IfRepeated) {
        *together.entry(pair.joined).or_default() += 1;
    }
    let keeps_together = |pair: &Pair| {
        let count = together[&pair.joined];
        count > 1 && count as f32 >= TOGETHER * pair.longer as f32
    };
    let mut runs: Vec<Range<usize>> = Vec::new();
    for pair in &pairs {
        if pair.bond == Bond::Certain || keeps_together(pair) {
            match runs.last_mut() {
                Some(run) if run.end > pair.at => run.end = pair.at + 2,
                _ => runs.push(pair.at..pair.at + 2),
            }
        }
    }
    runs
}

/// Calls `each` with the index and the tokens of each pair of short touching Chinese words that are both `wanted`, one
/// of them a single ideograph that counts nothing.
#[inline]
pub(crate) fn each_pair<'a>(
    text: &'a Segmented,
    wanted: impl Fn(&Token<'_>) -> bool,
    mut each: impl FnMut(usize, &Token<'a>, &Token<'a>),
) {
    /// What the next token needs to know of this one.
    #[derive(Default)]
    struct Left {
        is_piece: bool,
        is_single: bool,
        is_number: bool,
        end: usize,
        sentence: u32,
    }
    let mut left = Left::default();
    let seconds = text.positions(0..text.len(), |token| {
        let is_piece = token.info.is_han
            & token.is_word()
            & (token.info.bytes as usize <= LONGEST_PIECE * WIDTH)
            & wanted(&token);
        let is_single = token.info.bytes as usize == WIDTH;
        let touches = (left.end == token.start) & (left.sentence == token.sentence);
        let is_second = left.is_piece & is_piece & (left.is_single | is_single) & touches;
        let counts = left.is_number & Class::Measure.has(token.info.first);
        let is_number = token.pos == Pos::Numeral;
        left = Left {
            is_piece: is_piece & !counts,
            is_single,
            is_number,
            end: token.end,
            sentence: token.sentence,
        };
        is_second
    });
    for second in seconds {
        if let (Some(left), Some(right)) = (text.get(second - 1), text.get(second)) {
            each(second - 1, &left, &right);
        }
    }
}

fn bond(left: &Token<'_>, right: &Token<'_>) -> Option<Bond> {
    let single_first = is_single(left.term);
    let (single, longer) = if single_first { (left, right) } else { (right, left) };
    let is_sound = Class::Sound.has(single.info.first);
    if is_single(longer.term) {
        return None;
    }
    let is_name = longer.pos.is_name();
    let is_guess = || !in_dictionary(longer.term);
    let is_free_word =
        matches!(single.pos, Pos::Verb | Pos::Preposition | Pos::Adverb | Pos::Numeral | Pos::Measure);
    let is_personal = longer.term.len() == 2 * WIDTH && Class::Surname.has(left.info.first);
    if is_personal && single_first {
        // 李/文亮 is a name wherever it stands, but 高/风险 is none.
        let is_surname = single.pos == Pos::Person;
        if (longer.pos == Pos::Person || is_surname && is_guess()) && !is_free_word {
            return Some(Bond::Certain);
        }
        if is_surname && !matches!(longer.term, "先生" | "女士") {
            return Some(Bond::IfRepeated);
        }
    }
    if is_personal && !single_first && (longer.pos == Pos::Person || longer.idf() >= webmine_text::MAX_IDF) {
        let is_bound = matches!(single.pos, Pos::Morpheme | Pos::Person | Pos::Unknown | Pos::Locative);
        return Some(if is_bound && is_guess() { Bond::Certain } else { Bond::IfRepeated });
    }
    if is_sound && is_name && longer.term.chars().all(|c| Class::Sound.has(c)) {
        return Some(if longer.pos == Pos::Person && !is_free_word {
            Bond::Certain
        } else {
            Bond::IfRepeated
        });
    }
    (single.pos != Pos::Numeral && is_guess() && !is_fragment(longer, None)).then_some(Bond::IfRepeated)
}

/// Whether a token is a word that the segmenter made up of leftovers, as it does of 人因 in 三人因病去世.
/// `previous` is the token before it.
#[inline]
pub fn is_fragment(token: &Token<'_>, previous: Option<&Token<'_>>) -> bool {
    let (Term { first, last, is_han, .. }, bytes) = (*token.info, token.info.bytes as usize);
    let may_be = is_han & (bytes != WIDTH) & (bytes <= 3 * WIDTH) & (token.pos != Pos::Name);
    let counts = previous.is_some_and(|before| (before.pos == Pos::Numeral) & (before.end == token.start))
        & Class::Measure.has(first);
    let has_surname = Class::Surname.has(first);
    let has_grammar = (Class::Function.has(first) | Class::Function.has(last))
        & !(has_surname & (token.pos == Pos::Person));
    // 谈魏/则/西
    let takes_surname = (bytes == 2 * WIDTH) & Class::OnlySurname.has(last) & !has_surname;
    may_be & (counts | has_grammar | takes_surname) && !in_dictionary(token.term)
}
