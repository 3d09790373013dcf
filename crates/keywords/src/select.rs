//! From scored candidates to a list without near-repeats.

use std::cmp::{Ordering, Reverse};

use foldhash::{HashSet, HashSetExt};
use serde::Serialize;
use webmine_text::{TermKey, is_han, with_single_spaces};

use crate::candidates::{Candidate, Candidates};

/// A word or phrase that says what a text is about.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Keyword {
    /// As the text writes it.
    pub text: String,
    /// The folded form, which is the same in every text.
    pub term: String,
    /// Higher is better. The ranker gives a probability, and weighted TF-IDF its weight.
    pub score: f32,
    /// Its occurrences, in order.
    pub positions: Vec<Position>,
}

/// Where a keyword occurs.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Position {
    /// Whether the offsets are into the title or into the body.
    pub in_title: bool,
    /// The byte offset at which it starts.
    pub start: usize,
    /// The byte offset at which it ends.
    pub end: usize,
}

/// The best `top` candidates, skipping scraps and any that holds a better one, is held by one, or mostly overlaps them.
pub(crate) fn best(
    candidates: &Candidates<'_, '_>,
    mut scored: Vec<(f32, &Candidate)>,
    top: usize,
) -> Vec<Keyword> {
    let words = candidates.words;
    let place = |candidate: &Candidate| (candidate.units().start, Reverse(candidate.units().end));
    let order = |a: &(f32, &Candidate), b: &(f32, &Candidate)| match b.0.total_cmp(&a.0) {
        Ordering::Equal => place(a.1).cmp(&place(b.1)),
        unequal => unequal,
    };
    let (mut keywords, mut chosen) = (Vec::new(), Chosen::new());
    let mut covered = vec![false; words.units.len()];
    let mut rest = &mut scored[..];
    // Only the head of the list is needed, so it is sorted a batch at a time.
    while !rest.is_empty() && keywords.len() < top {
        let size = rest.len().min(top.saturating_mul(4).max(words.units.len() / 16));
        rest.select_nth_unstable_by(size - 1, order);
        let (batch, tail) = rest.split_at_mut(size);
        batch.sort_unstable_by(order);
        for &(score, candidate) in &*batch {
            if keywords.len() == top {
                break;
            }
            let runs = || candidates.starts(candidate).map(|start| start..start + candidate.units().len());
            let overlaps = runs().filter(|run| covered[run.clone()].contains(&true)).count();
            if 2 * overlaps <= candidate.count as usize
                && !candidates.is_scrap(candidate)
                && chosen.admit(words.phrase(candidate.units()))
            {
                runs().for_each(|run| covered[run].fill(true));
                keywords.push(keyword(candidates, candidate, score));
            }
        }
        rest = tail;
    }
    keywords
}

/// The terms chosen so far, and their parts.
struct Chosen {
    whole: HashSet<TermKey>,
    parts: HashSet<TermKey>,
    /// The places where the term in hand may be cut, and its parts.
    cuts: Vec<usize>,
    own_parts: Vec<TermKey>,
}

impl Chosen {
    /// A term is cut in no more places than this.
    const CUTS: usize = 24;

    /// With room for what a usual list needs.
    fn new() -> Self {
        Self {
            whole: HashSet::with_capacity(16),
            parts: HashSet::with_capacity(112),
            cuts: Vec::with_capacity(Self::CUTS + 2),
            own_parts: Vec::with_capacity(64),
        }
    }

    /// Adds a term, unless it holds a chosen one or is held by one.
    fn admit(&mut self, term: &str) -> bool {
        let key = TermKey::of(stem(term));
        if self.parts.contains(&key) {
            return false;
        }
        // Chinese parts at any character, other scripts at spaces. Names and compounds have few such places.
        self.cuts.clear();
        let mut after_break = true;
        for (at, c) in term.char_indices() {
            let is_break = c == ' ' || is_han(c);
            if (after_break || is_break) && self.cuts.len() <= Self::CUTS {
                self.cuts.push(at);
            }
            after_break = is_break;
        }
        self.cuts.push(term.len());
        self.own_parts.clear();
        for (cut, &from) in self.cuts.iter().enumerate() {
            self.own_parts.extend(self.cuts[cut + 1..].iter().map(|&to| TermKey::of(stem(&term[from..to]))));
        }
        if self.own_parts.iter().any(|part| self.whole.contains(part)) {
            return false;
        }
        self.parts.extend(&self.own_parts);
        self.whole.insert(key)
    }
}

/// What a phrase shares with its English plural.
fn stem(term: &str) -> &str {
    if !term.as_bytes().last().is_some_and(u8::is_ascii) || term.len() <= 3 {
        return term;
    }
    let singular = term.strip_suffix('s').filter(|rest| !rest.ends_with('s')).unwrap_or(term);
    ["ie", "e", "y"]
        .iter()
        .find_map(|end| singular.strip_suffix(end).filter(|rest| rest.len() > 3))
        .unwrap_or(singular)
}

fn keyword(candidates: &Candidates<'_, '_>, candidate: &Candidate, score: f32) -> Keyword {
    let words = candidates.words;
    let mut positions = Vec::with_capacity(candidate.count as usize);
    positions.extend(candidates.starts(candidate).map(|start| {
        let range = words.range(start..start + candidate.units().len());
        Position { in_title: start < words.title_units, start: range.start, end: range.end }
    }));
    positions.reverse();
    let written = positions
        .iter()
        .map(|at| &(if at.in_title { words.text.title() } else { words.text.body() })[at.start..at.end]);
    // Headlines and first words are capitalised whatever the word.
    let plainest =
        written.min_by_key(|text| text.bytes().filter(u8::is_ascii_uppercase).count()).unwrap_or_default();
    let text = with_single_spaces(plainest);
    Keyword { text, term: words.phrase(candidate.units()).to_owned(), score, positions }
}
