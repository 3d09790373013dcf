//! Verifying a pair: the passages that two articles share, and what follows from them.

use std::ops::Range;

use serde::Serialize;
use webmine_core::Article;
use webmine_suffixtree::{Match, SuffixTree};

use crate::figures::{Figures, figures};
use crate::sketch::is_short;
use crate::text::{Share, Subject, Text};
use crate::tokens::{Token, length, spans};
use crate::{Dedup, Method};

/// The fewest units in a shared passage: six Han characters or three words.
const MIN_PASSAGE: u32 = 6;
/// From this similarity on, two titles are alike.
const LIKE_TITLES: f32 = 0.5;
/// A title whose echo in the other text is below this speaks of something else.
const FAINT: f32 = 0.35;
/// From this coverage on, a beginning is shared.
const HALF: f32 = 0.5;
/// Articles this many seconds apart can be two days' issues of one bulletin.
const NEXT_DAY: u64 = 18 * 3600;

/// Whether two articles are publications of the same one, and if not, the first reason why.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Verdict {
    /// They are.
    Reprint,
    /// One has too little text to tell.
    TooShort,
    /// They were published further apart than [`Dedup::max_days`].
    TooFarApart,
    /// Their titles are unlike, which only [`Method::TitleTime`] minds.
    OtherTitle,
    /// Much of each is not in the other.
    TooLittleShared,
    /// One is a small part of the other.
    Quotation,
    /// They fill one form with different numbers.
    OtherFigures,
    /// What they share is not what they begin with, or not what their titles speak of.
    OtherSubject,
}

impl Verdict {
    /// Whether this is [`Verdict::Reprint`].
    pub fn is_reprint(self) -> bool {
        self == Self::Reprint
    }
}

/// A passage that both texts have, apart from width, case, script, spacing and punctuation.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Passage {
    /// Its bytes in the first article's text.
    pub a: Range<usize>,
    /// Its bytes in the second article's text.
    pub b: Range<usize>,
}

/// The verdict on a pair, with its grounds.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Comparison {
    /// The outcome.
    pub verdict: Verdict,
    /// The share of the first text that the passages cover.
    pub coverage_a: f32,
    /// The same for the second.
    pub coverage_b: f32,
    /// The first text's coverage as the verdict weighs it: boilerplate at its head and foot counts a
    /// sixteenth, and every break between passages costs a few characters more.
    pub score_a: f32,
    /// The same for the second.
    pub score_b: f32,
    /// How alike the titles are, from 0 to 1.
    pub title_similarity: f32,
    /// The numbers that can be compared.
    pub figures: Figures,
    /// The shared passages, in the order of the first text. Each stretch of the shorter text is paired with
    /// its first occurrence in the longer.
    pub passages: Vec<Passage>,
}

impl Dedup {
    /// Explains a pair. The order of the two changes nothing but which is called `a`.
    ///
    /// Boilerplate shows only among many articles: [`Groups::subject`](crate::Groups::subject) gives an
    /// article together with what a batch found.
    pub fn compare<'a>(&self, a: impl Into<Subject<'a>>, b: impl Into<Subject<'a>>) -> Comparison {
        let (a, b) = (a.into(), b.into());
        let swapped = rank(a.article) > rank(b.article);
        let (shorter, longer) = if swapped { (b, a) } else { (a, b) };
        let (shorter, longer) = (Text::new(shorter), Text::new(longer));
        let mut tree = SuffixTree::new();
        longer.plant(&mut tree);
        let overlap = Overlap::new(&shorter, &longer, &tree);

        let spans = [&shorter, &longer].map(|text| spans(&text.article.text));
        let bytes = |side: usize, tokens: Range<usize>| {
            spans[side][tokens.start].start..spans[side][tokens.end - 1].end
        };
        let mut passages: Vec<_> = (overlap.matches.iter())
            .map(|found| (bytes(0, found.in_query()), bytes(1, found.in_text())))
            .map(|(a, b)| if swapped { Passage { a: b, b: a } } else { Passage { a, b } })
            .collect();
        passages.sort_by_key(|passage| passage.a.start);
        Comparison {
            verdict: self.judge(&shorter, &longer, &overlap),
            coverage_a: overlap.sides[usize::from(swapped)].coverage,
            coverage_b: overlap.sides[usize::from(!swapped)].coverage,
            score_a: overlap.sides[usize::from(swapped)].score,
            score_b: overlap.sides[usize::from(!swapped)].score,
            title_similarity: shorter.headline.similarity(&longer.headline),
            figures: Figures::new(&figures(&shorter.tokens), &figures(&longer.tokens)),
            passages,
        }
    }

    fn judge(&self, a: &Text<'_>, b: &Text<'_>, overlap: &Overlap) -> Verdict {
        if is_short(&a.tokens) || is_short(&b.tokens) {
            let [a, b] = [a, b].map(|text| self.digest(text.article, &text.tokens));
            return if a.is_some() && a == b { Verdict::Reprint } else { Verdict::TooShort };
        }
        let times = a.article.published.zip(b.article.published);
        let apart = times.map(|(a, b)| a.timestamp().abs_diff(b.timestamp()));
        let like_titles = a.headline.similarity(&b.headline) >= LIKE_TITLES;
        let [of_a, of_b] = overlap.sides;
        let echo = |of: &Text<'_>, other: &Text<'_>| of.headline.echo(&of.tokens, &other.tokens);

        let titles_fit = || a.headline.fits(&a.tokens, &b.tokens) && b.headline.fits(&b.tokens, &a.tokens);

        // The less of the longer text is shared, the closer the copy must be: a short item that is mostly
        // common phrases would otherwise link every report of its event.
        let of_longer = of_a.score.max(of_a.plain).min(of_b.score.max(of_b.plain));
        let needed = self.min_shorter + (1.0 - self.min_shorter) * 2.0 * (0.45 - of_longer).clamp(0.0, 0.2);
        // A much reprinted story looks like boilerplate if each copy has an introduction of its own, and so
        // does a much quoted statement. Titles that speak of the shared text tell them from a sidebar.
        let is_covered = |share: Share| {
            share.score >= needed
                || share.plain >= needed && (like_titles || share.opening >= HALF) && titles_fit()
        };
        let is_more_than_quoting = |share: Share, of, other| {
            share.score >= self.min_longer
                || share.plain >= self.min_longer
                    && echo(of, other).map_or(share.lead >= HALF, |echo| echo >= FAINT)
        };
        let other_figures = || {
            Figures::new(&figures(&a.tokens), &figures(&b.tokens))
                .conflict(apart.is_some_and(|s| s < NEXT_DAY))
        };
        let is_foreign = |of, other| echo(of, other).is_some_and(|echo| echo < FAINT);
        let other_subject =
            || of_a.lead.max(of_b.lead) < HALF && !titles_fit() || is_foreign(a, b) && is_foreign(b, a);

        let published = self.method == Method::TitleTime;
        if apart.zip(self.max_seconds()).is_some_and(|(apart, limit)| apart > limit) {
            Verdict::TooFarApart
        } else if published && !like_titles && a.article.title != b.article.title {
            Verdict::OtherTitle
        } else if !is_covered(of_a) && !is_covered(of_b) {
            Verdict::TooLittleShared
        } else if !is_more_than_quoting(of_a, a, b) || !is_more_than_quoting(of_b, b, a) {
            Verdict::Quotation
        } else if !published && other_figures() {
            Verdict::OtherFigures
        } else if !published && !like_titles && other_subject() {
            Verdict::OtherSubject
        } else {
            Verdict::Reprint
        }
    }
}

/// Of a pair, the article of higher rank is the longer one, and gets the tree.
fn rank(article: &Article) -> (usize, &str) {
    (article.text.len(), &article.text)
}

/// Gives the verdicts of [`Dedup::compare`] for many pairs. It keeps the suffix tree of the last longer
/// article, so pairs that have that one in common are best verified in a row.
#[derive(Debug)]
pub struct Verifier<'a> {
    dedup: Dedup,
    tree: SuffixTree<Token>,
    planted: Option<Text<'a>>,
}

impl<'a> Verifier<'a> {
    /// A verifier with these settings.
    pub fn new(dedup: Dedup) -> Self {
        Self::with_tree(dedup, SuffixTree::new())
    }

    /// One that uses the memory of an earlier one's tree.
    pub(crate) fn with_tree(dedup: Dedup, tree: SuffixTree<Token>) -> Self {
        Self { dedup, tree, planted: None }
    }

    pub(crate) fn into_tree(self) -> SuffixTree<Token> {
        self.tree
    }

    /// Judges a pair, given in either order.
    pub fn verify(&mut self, a: Subject<'a>, b: Subject<'a>) -> Verdict {
        let (shorter, longer) = if rank(a.article) > rank(b.article) { (b, a) } else { (a, b) };
        self.planted.take_if(|text| {
            !std::ptr::eq(text.article, longer.article) || text.boilerplate != longer.boilerplate
        });
        let longer = self.planted.get_or_insert_with(|| {
            let text = Text::new(longer);
            text.plant(&mut self.tree);
            text
        });
        let shorter = Text::new(shorter);
        self.dedup.judge(&shorter, longer, &Overlap::new(&shorter, longer, &self.tree))
    }
}

struct Overlap {
    /// With the shorter text as the query.
    matches: Vec<Match>,
    /// Of the shorter and of the longer text.
    sides: [Share; 2],
}

impl Overlap {
    fn new(shorter: &Text<'_>, longer: &Text<'_>, tree: &SuffixTree<Token>) -> Self {
        let matches = long_matches(&shorter.tokens, tree);
        let sides = [
            shorter.share(matches.iter().map(Match::in_query)),
            longer.share(matches.iter().map(Match::in_text)),
        ];
        Self { matches, sides }
    }
}

/// Matches that together cover every stretch of [`MIN_PASSAGE`] units that the tree has.
///
/// These are the query's matching statistics, asked only where they can add something: inside a long match,
/// that is within a passage's length of its end, and outside, at about every fourth token.
fn long_matches(query: &[Token], tree: &SuffixTree<Token>) -> Vec<Match> {
    let mut matches = Vec::new();
    let (mut start, mut covered) = (0, 0);
    while start < query.len() {
        // A passage that starts here or just after runs through `ahead`, so one short match there rules out all.
        let ahead = query.len().min(start + MIN_PASSAGE as usize / 2);
        let reach = ahead + tree.longest_prefix(query[ahead..].iter().take(MIN_PASSAGE as usize / 2)).len;
        if length(&query[start..reach]) < MIN_PASSAGE {
            start = ahead + 1;
            continue;
        }
        let found = Match { start, ..tree.longest_prefix(&query[start..]) };
        let end = found.in_query().end;
        start += 1;
        if end > covered && length(&query[found.in_query()]) >= MIN_PASSAGE {
            matches.push(found);
            covered = end;
            start = start.max((end + 1).saturating_sub(MIN_PASSAGE as usize));
        }
    }
    matches
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;
    use crate::tokens::tokens;

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn skipping_covers_what_the_maximal_matches_cover(text in vec(0..3usize, 0..200), query in vec(0..3usize, 0..80)) {
            let [text, query] = [text, query].map(|picks| tokens(&picks.iter().map(|&at| ["大", "桥", "one "][at]).collect::<String>()));
            let tree = SuffixTree::from_text(&text)?;
            let covered = |matches: Vec<Match>| matches.iter().flat_map(Match::in_query).collect::<std::collections::BTreeSet<_>>();
            let maximal = tree.maximal_matches(&query, 1).filter(|found| length(&query[found.in_query()]) >= MIN_PASSAGE);
            prop_assert_eq!(covered(long_matches(&query, &tree)), covered(maximal.collect()));
        }
    }
}
