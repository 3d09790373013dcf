//! Keywords and a headline for a set of stories.

use std::borrow::Cow;

use foldhash::HashMap;
use webmine_text::is_han;

use super::Mention;

const KEYWORDS: usize = 8;
/// How many of the best keywords are sought in titles.
const CANDIDATES: usize = 24;
/// A story's keyword of this rank, counted from 0, has half the vote of its first.
const HALF_VOTE_RANK: f64 = 4.0;
/// A word of a single story says little about several, however rare it is, so this much of its votes is taken off.
const SINGLE_STORY_VOTES: f64 = 0.8;
/// It keeps this share of them at least.
const MIN_SHARE_OF_VOTES: f64 = 0.1;
/// Added to the share of titles that have a keyword, so that one in no title keeps some of its score.
const TITLE_SMOOTHING: f64 = 0.1;
/// A headline gains nothing by being shorter than this.
const SHORT_TITLE_BYTES: usize = 60;
/// Titles are searched for keywords in an even sample of this many stories.
const SAMPLE: usize = 200;

/// Each keyword's document frequency: how many of the collection's stories have it.
#[derive(Debug)]
pub(super) struct Vocabulary<'a> {
    stories: usize,
    frequencies: HashMap<&'a str, u32>,
}

/// A keyword of a set of stories.
#[derive(Clone, Copy)]
pub(super) struct Keyword<'a> {
    pub text: &'a str,
    pub score: f64,
}

/// Keywords in lower case, for finding them in titles.
pub(super) struct LowerKeywords<'a>(Vec<(Cow<'a, str>, f64)>);

impl<'a> LowerKeywords<'a> {
    pub fn new(keywords: &[Keyword<'a>]) -> Self {
        Self(keywords.iter().map(|keyword| (lowercase(keyword.text), keyword.score)).collect())
    }

    /// Those that are wanted.
    pub fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        Self(self.0.iter().filter(|(text, _)| is_wanted(text)).cloned().collect())
    }

    /// The sum of the scores of those that a text in lower case has.
    fn score_in(&self, lower: &str) -> f64 {
        self.0.iter().filter(|(text, _)| lower.contains(&**text)).map(|(_, score)| score).sum()
    }

    /// The share of their scores that a text has.
    pub fn share_in(&self, text: &str) -> f64 {
        let total: f64 = self.0.iter().map(|(_, score)| score).sum();
        if total > 0.0 { self.score_in(&lowercase(text)) / total } else { 0.0 }
    }
}

impl<'a> Vocabulary<'a> {
    pub fn new(stories: impl Iterator<Item = &'a Mention<'a>>) -> Self {
        let mut vocabulary = Self { stories: 0, frequencies: HashMap::default() };
        for story in stories {
            vocabulary.stories += 1;
            for keyword in story.keywords {
                *vocabulary.frequencies.entry(keyword).or_default() += 1;
            }
        }
        vocabulary
    }

    /// The keywords that these stories have often, others have seldom, and headlines use; the best first.
    pub fn keywords(&self, stories: &[&Mention<'a>]) -> Vec<Keyword<'a>> {
        let mut keywords = self.candidates(stories);
        let titles: Vec<_> = sample(stories).map(|story| lowercase(story.title)).collect();
        for keyword in &mut keywords {
            let lower = lowercase(keyword.text);
            let in_titles = titles.iter().filter(|title| title.contains(&*lower)).count();
            keyword.score *= (TITLE_SMOOTHING + in_titles as f64 / titles.len() as f64).sqrt();
        }
        sort_best_first(&mut keywords);

        // Of two keywords of which one holds the other, only the better stays.
        let mut kept: Vec<Cow<'_, str>> = Vec::new();
        keywords.retain(|keyword| {
            let lower = lowercase(keyword.text);
            let is_kept = kept.len() < KEYWORDS
                && !kept.iter().any(|other| other.contains(&*lower) || lower.contains(&**other));
            if is_kept {
                kept.push(lower);
            }
            is_kept
        });
        keywords
    }

    /// The best keywords by the stories' votes and by inverse document frequency.
    fn candidates(&self, stories: &[&Mention<'a>]) -> Vec<Keyword<'a>> {
        let mut votes: HashMap<&str, f64> = HashMap::default();
        for story in stories {
            for (rank, keyword) in story.keywords.iter().enumerate() {
                *votes.entry(keyword).or_default() += HALF_VOTE_RANK / (HALF_VOTE_RANK + rank as f64);
            }
        }
        let mut keywords = Vec::with_capacity(votes.len());
        for (text, votes) in votes {
            let idf = (self.stories as f64 / f64::from(*self.frequencies.get(text).unwrap_or(&1))).ln_1p();
            let shared_votes = (votes - SINGLE_STORY_VOTES).max(MIN_SHARE_OF_VOTES * votes);
            keywords.push(Keyword { text, score: shared_votes * idf });
        }
        sort_best_first(&mut keywords);
        keywords.truncate(CANDIDATES);
        keywords
    }
}

fn sort_best_first(keywords: &mut [Keyword<'_>]) {
    keywords.sort_unstable_by(|a, b| b.score.total_cmp(&a.score).then(a.text.cmp(b.text)));
}

/// A text in lower case. Most Chinese ones are already, and need no copy.
pub(super) fn lowercase(text: &str) -> Cow<'_, str> {
    if text.chars().any(|c| !is_han(c) && c.is_uppercase()) {
        text.to_lowercase().into()
    } else {
        text.into()
    }
}

pub(super) fn sample<T>(items: &[T]) -> impl Iterator<Item = &T> {
    items.iter().step_by(items.len().div_ceil(SAMPLE).max(1))
}

/// The title that says most of the keywords in the fewest words; the earliest of equals. Untitled stories
/// offer their summaries.
pub(super) fn headline<'a>(stories: &[&Mention<'a>], keywords: &[Keyword<'_>]) -> &'a str {
    if let [only] = stories {
        return if only.title.is_empty() { only.summary } else { only.title };
    }
    let keywords = LowerKeywords::new(keywords);
    let mut best = stories.first().map_or("", |story| story.summary);
    let mut best_merit = f64::NEG_INFINITY;
    for story in sample(stories).filter(|story| !story.title.is_empty()) {
        let lower = lowercase(story.title);
        let merit = keywords.score_in(&lower) / (lower.len().max(SHORT_TITLE_BYTES) as f64).sqrt();
        if merit > best_merit {
            best = story.title;
            best_merit = merit;
        }
    }
    best
}
