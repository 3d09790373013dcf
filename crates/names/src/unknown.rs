//! Names that the segmenter does not know: the pieces that it cuts them into, and the words that it makes up.

use std::ops::Range;

use foldhash::HashMap;
use webmine_text::{Pos, Segmented, Token, in_dictionary, is_han};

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
    struct Pair<'a> {
        at: usize,
        longer: &'a str,
        bond: Bond,
    }
    let mut pairs = Vec::new();
    each_pair(text, |at, left, right| {
        if let Some(bond) = bond(left, right) {
            pairs.push(Pair { at, longer: if is_single(left.term) { right.term } else { left.term }, bond });
        }
    });
    let joined = |pair: &Pair<'_>| text.phrase(pair.at..pair.at + 2);
    let mut together: HashMap<&str, u32> = HashMap::default();
    for pair in pairs.iter().filter(|pair| pair.bond == Bond::IfRepeated) {
        *together.entry(joined(pair)).or_default() += 1;
    }
    pairs.retain(|pair| pair.bond == Bond::Certain || together[joined(pair)] > 1);
    let mut counts: HashMap<&str, u32> =
        pairs.iter().filter(|pair| pair.bond == Bond::IfRepeated).map(|pair| (pair.longer, 0)).collect();
    if !counts.is_empty() {
        for token in text.tokens() {
            if let Some(count) = counts.get_mut(token.term) {
                *count += 1;
            }
        }
    }
    let mut runs: Vec<Range<usize>> = Vec::new();
    for pair in &pairs {
        if pair.bond == Bond::Certain
            || together[joined(pair)] as f32 >= TOGETHER * counts[pair.longer] as f32
        {
            match runs.last_mut() {
                Some(run) if run.end > pair.at => run.end = pair.at + 2,
                _ => runs.push(pair.at..pair.at + 2),
            }
        }
    }
    runs
}

/// Calls `each` with the index and the tokens of each pair of short touching Chinese words, one of them a single
/// ideograph that counts nothing.
#[inline]
pub(crate) fn each_pair<'a>(text: &'a Segmented, mut each: impl FnMut(usize, &Token<'a>, &Token<'a>)) {
    let is_piece =
        |token: &Token<'_>| token.term.len() <= LONGEST_PIECE * WIDTH && token.term.starts_with(is_han);
    let (mut previous, mut counted) = (None::<Token<'_>>, false);
    for (at, right) in text.tokens().enumerate() {
        if let Some(left) = &previous {
            if (left.term.len() == WIDTH || right.term.len() == WIDTH)
                && left.is_word()
                && right.is_word()
                && left.end == right.start
                && left.sentence == right.sentence
                && is_piece(left)
                && is_piece(&right)
                && !(counted && Class::Measure.starts(left.term))
            {
                each(at - 1, left, &right);
            }
            counted = left.pos == Pos::Numeral;
        }
        previous = Some(right);
    }
}

fn bond(left: &Token<'_>, right: &Token<'_>) -> Option<Bond> {
    let single_first = is_single(left.term);
    let (single, longer) = if single_first { (left, right) } else { (right, left) };
    let is_sound = Class::Sound.starts(single.term);
    if Class::Function.starts(single.term) || is_single(longer.term) || longer.stop {
        return None;
    }
    let is_name = longer.pos.is_name();
    let is_guess = || !in_dictionary(longer.term);
    let is_free_word =
        matches!(single.pos, Pos::Verb | Pos::Preposition | Pos::Adverb | Pos::Numeral | Pos::Measure);
    let is_personal = longer.term.len() == 2 * WIDTH && Class::Surname.starts(left.term);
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
    (is_guess() && single.pos != Pos::Numeral && !is_fragment(longer, None)).then_some(Bond::IfRepeated)
}

/// Whether a token is a word that the segmenter made up of leftovers, as it does of 人因 in 三人因病去世.
/// `previous` is the token before it.
pub fn is_fragment(token: &Token<'_>, previous: Option<&Token<'_>>) -> bool {
    let term = token.term;
    if term.len() > 3 * WIDTH || is_single(term) || !term.starts_with(is_han) || token.pos == Pos::Name {
        return false;
    }
    let counts = previous.is_some_and(|before| before.pos == Pos::Numeral && before.end == token.start)
        && Class::Measure.starts(term);
    let has_grammar = (Class::Function.starts(term) || Class::Function.ends(term))
        && !(Class::Surname.starts(term) && token.pos == Pos::Person);
    // 谈魏/则/西
    let takes_surname =
        term.len() == 2 * WIDTH && Class::OnlySurname.ends(term) && !Class::Surname.starts(term);
    (counts || has_grammar || takes_surname) && !in_dictionary(term)
}
