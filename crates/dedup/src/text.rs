//! One side of a comparison: where its story lies, and how much of it some passages cover.

use std::ops::Range;

use webmine_core::Article;
use webmine_suffixtree::SuffixTree;

use crate::headline::Headline;
use crate::holders::{BOILERPLATE, CONTENT, Key};
use crate::sketch::samples;
use crate::tokens::{Token, length, tokens};

/// The tokens at the start of a story that stand for its subject.
const LEAD: usize = 60;
/// A story of fewer units may be a chance remnant of a form, so sharing it does not make up for the rest.
const MIN_STORY: f32 = 70.0;
/// What a break between passages costs, in units. Two reports of one event share many short phrases; a copy
/// shares long runs.
const BREAK: u32 = 6;

/// An article to be compared, with what is known of its boilerplate. A bare `&Article` has none.
#[derive(Debug, Clone, Copy)]
pub struct Subject<'a> {
    /// The article.
    pub article: &'a Article,
    /// Those of its keys that are boilerplate, in any order.
    pub boilerplate: &'a [Key],
}

impl<'a> From<&'a Article> for Subject<'a> {
    fn from(article: &'a Article) -> Self {
        Self { article, boilerplate: &[] }
    }
}

/// An article made ready for comparing.
#[derive(Debug)]
pub(crate) struct Text<'a> {
    pub(crate) article: &'a Article,
    pub(crate) boilerplate: &'a [Key],
    pub(crate) headline: Headline,
    pub(crate) tokens: Vec<Token>,
    /// The tokens between the boilerplate at the head and that at the foot.
    story: Range<usize>,
}

/// How much of one text is shared, each from 0 to 1.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Share {
    pub(crate) coverage: f32,
    /// See [`Comparison::score_a`](crate::Comparison::score_a).
    pub(crate) score: f32,
    /// The score if there were no boilerplate.
    pub(crate) plain: f32,
    /// The coverage of the story's beginning.
    pub(crate) lead: f32,
    /// The coverage of the text's beginning, boilerplate or not.
    pub(crate) opening: f32,
}

impl<'a> Text<'a> {
    pub(crate) fn new(Subject { article, boilerplate }: Subject<'a>) -> Self {
        let tokens = tokens(&article.text);
        let story = story(&tokens, boilerplate);
        Self { article, boilerplate, headline: Headline::new(&article.title), tokens, story }
    }

    /// Makes the tree that of this text.
    pub(crate) fn plant(&self, tree: &mut SuffixTree<Token>) {
        tree.clear();
        tree.extend(&self.tokens).expect("tokens are bounded in number and never the reserved code");
    }

    pub(crate) fn share(&self, passages: impl Iterator<Item = Range<usize>>) -> Share {
        let mut passages: Vec<_> = passages.collect();
        passages.sort_unstable_by_key(|passage| passage.start);
        // The units of a part: those covered, those covered less the cost of breaks, and all.
        let measure = |part: Range<usize>| {
            let (mut covered, mut firm, mut reached) = (0, 0, part.start);
            for passage in &passages {
                let start = passage.start.clamp(reached, part.end);
                reached = passage.end.clamp(start, part.end);
                let units = length(&self.tokens[start..reached]);
                firm += if covered == 0 { units } else { units.saturating_sub(BREAK) };
                covered += units;
            }
            [covered, firm, length(&self.tokens[part]).max(1)].map(|units| units as f32)
        };
        let [covered, firm, all] = measure(0..self.tokens.len());
        let [_, story_firm, story_all] = measure(self.story.clone());
        let lead_of = |part: Range<usize>| {
            let [covered, _, all] = measure(part.start..part.end.min(part.start + LEAD));
            covered / all
        };
        let weigh = |all: f32, story: f32| all * BOILERPLATE as f32 + story * (CONTENT - BOILERPLATE) as f32;
        let (score, plain) = (weigh(firm, story_firm) / weigh(all, story_all), firm / all);
        Share {
            coverage: covered / all,
            score: if story_all < MIN_STORY { score.min(plain) } else { score },
            plain,
            lead: lead_of(self.story.clone()),
            opening: lead_of(0..self.tokens.len()),
        }
    }
}

/// Cuts off the head and the foot in which boilerplate keys prevail. Those in between stay: there they mark a
/// statement that many stories quote. A text that is all boilerplate is its own story.
fn story(tokens: &[Token], boilerplate: &[Key]) -> Range<usize> {
    if boilerplate.is_empty() {
        return 0..tokens.len();
    }
    let boilerplate: foldhash::HashSet<_> = boilerplate.iter().collect();
    let samples = samples(tokens);
    // The run of keys with the greatest sum (Kadane).
    let (mut best, mut best_sum) = (0..samples.len(), 0);
    let (mut start, mut sum) = (0, 0);
    for (at, sample) in samples.iter().enumerate() {
        sum += if boilerplate.contains(&sample.key) { -1 } else { 1 };
        if sum < 0 {
            (start, sum) = (at + 1, 0);
        } else if sum > best_sum {
            (best, best_sum) = (start..at + 1, sum);
        }
    }
    // Halfway between the middles of two shingles.
    let border = |at: usize| match at {
        0 => 0,
        _ => samples.get(at).map_or(tokens.len(), |next| (samples[at - 1].last + next.last) / 2 - 2),
    };
    border(best.start)..border(best.end)
}
