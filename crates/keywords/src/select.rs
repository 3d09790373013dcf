//! From scored candidates to a list without near-repeats.

use std::cmp::Reverse;

use foldhash::HashSet;
use serde::Serialize;
use webmine_text::is_han;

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
    let order = |a: &(f32, &Candidate), b: &(f32, &Candidate)| {
        let place = |candidate: &Candidate| (candidate.units.start, Reverse(candidate.units.end));
        b.0.total_cmp(&a.0).then_with(|| place(a.1).cmp(&place(b.1)))
    };
    let (mut keywords, mut chosen) = (Vec::new(), Chosen::default());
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
            let runs = || candidates.starts(candidate).map(|start| start..start + candidate.units.len());
            let overlaps = runs().filter(|run| covered[run.clone()].contains(&true)).count();
            if 2 * overlaps <= candidate.count as usize
                && !candidates.is_scrap(candidate)
                && chosen.admit(words.phrase(candidate.units.clone()))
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
#[derive(Default)]
struct Chosen<'a> {
    whole: HashSet<&'a str>,
    parts: HashSet<&'a str>,
}

impl<'a> Chosen<'a> {
    /// Adds a term, unless it holds a chosen one or is held by one.
    fn admit(&mut self, term: &'a str) -> bool {
        if self.parts.contains(stem(term)) {
            return false;
        }
        // Chinese parts at any character, other scripts at spaces. Names and compounds have few such places.
        let breaks = |c: char| c == ' ' || is_han(c);
        let inner = term.char_indices().skip(1).filter(|&(at, c)| breaks(c) || term[..at].ends_with(breaks));
        let cuts: Vec<usize> =
            [0].into_iter().chain(inner.map(|(at, _)| at).take(24)).chain([term.len()]).collect();
        let parts = || {
            cuts.iter()
                .enumerate()
                .flat_map(|(i, &from)| cuts[i + 1..].iter().map(move |&to| stem(&term[from..to])))
        };
        if parts().any(|part| self.whole.contains(part)) {
            return false;
        }
        self.parts.extend(parts());
        self.whole.insert(stem(term))
    }
}

/// What a phrase shares with its English plural.
fn stem(term: &str) -> &str {
    if term.len() <= 3 {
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
    let mut positions: Vec<Position> = candidates
        .starts(candidate)
        .map(|start| {
            let range = words.range(start..start + candidate.units.len());
            Position { in_title: start < words.title_units, start: range.start, end: range.end }
        })
        .collect();
    positions.reverse();
    let written = positions
        .iter()
        .map(|at| &(if at.in_title { words.text.title() } else { words.text.body() })[at.start..at.end]);
    // Headlines and first words are capitalised whatever the word.
    let plainest =
        written.min_by_key(|text| text.bytes().filter(u8::is_ascii_uppercase).count()).unwrap_or_default();
    let text = plainest.split_whitespace().collect::<Vec<_>>().join(" ");
    Keyword { text, term: words.phrase(candidate.units.clone()).to_owned(), score, positions }
}
