//! Keywords and a headline for a set of stories.

use std::borrow::Cow;

use foldhash::HashMap;
use webmine_text::is_han;

use super::Mention;

const KEYWORDS: usize = 8;
const CANDIDATES: usize = 24;
/// Titles are searched for keywords in an even sample of this many stories.
const SAMPLE: usize = 200;

/// In how many stories of the collection each keyword stands.
#[derive(Debug)]
pub(super) struct Vocabulary<'a> {
    stories: usize,
    frequencies: HashMap<&'a str, u32>,
}

/// Keywords with their scores, best first.
pub(super) type Scored<'a> = Vec<(&'a str, f64)>;

impl<'a> Vocabulary<'a> {
    pub fn new(stories: impl Iterator<Item = &'a Mention<'a>>) -> Self {
        let mut vocabulary = Self { stories: 0, frequencies: HashMap::default() };
        for story in stories {
            vocabulary.stories += 1;
            story
                .keywords
                .iter()
                .for_each(|keyword| *vocabulary.frequencies.entry(keyword).or_default() += 1);
        }
        vocabulary
    }

    /// The keywords that these stories have often, others have seldom, and headlines use.
    pub fn keywords(&self, stories: &[&Mention<'a>]) -> Scored<'a> {
        let mut votes: HashMap<&str, f64> = HashMap::default();
        for story in stories {
            for (rank, keyword) in story.keywords.iter().enumerate() {
                *votes.entry(keyword).or_default() += 4.0 / (4.0 + rank as f64);
            }
        }
        let rarity =
            |keyword| (self.stories as f64 / f64::from(*self.frequencies.get(keyword).unwrap_or(&1))).ln_1p();
        // A word of a single story says little about several, however rare it is.
        let shared = |votes: f64| (votes - 0.8).max(0.1 * votes);
        let mut scored: Scored =
            votes.into_iter().map(|(keyword, votes)| (keyword, shared(votes) * rarity(keyword))).collect();
        let rank =
            |scored: &mut Scored| scored.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(b.0)));
        rank(&mut scored);
        scored.truncate(CANDIDATES);

        let titles: Vec<_> = sample(stories).map(|story| lowercase(story.title)).collect();
        for (keyword, score) in &mut scored {
            let keyword = lowercase(keyword);
            let in_titles = titles.iter().filter(|title| title.contains(&*keyword)).count();
            *score *= (0.1 + in_titles as f64 / titles.len() as f64).sqrt();
        }
        rank(&mut scored);

        let (mut kept, mut seen) = (Scored::new(), Vec::<Cow<'_, str>>::new());
        for (keyword, score) in scored {
            let lower = lowercase(keyword);
            if kept.len() < KEYWORDS
                && !seen.iter().any(|seen| seen.contains(&*lower) || lower.contains(&**seen))
            {
                kept.push((keyword, score));
                seen.push(lower);
            }
        }
        kept
    }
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
pub(super) fn headline<'a>(stories: &[&Mention<'a>], keywords: &Scored<'_>) -> &'a str {
    if let [only] = stories {
        return if only.title.is_empty() { only.summary } else { only.title };
    }
    let keywords: Vec<_> = keywords.iter().map(|(keyword, score)| (lowercase(keyword), score)).collect();
    let merit = |title: &str| {
        let title = lowercase(title);
        let said: f64 =
            keywords.iter().filter(|keyword| title.contains(&*keyword.0)).map(|keyword| keyword.1).sum();
        said / (title.len().max(60) as f64).sqrt()
    };
    let titles = sample(stories).map(|story| story.title).filter(|title| !title.is_empty());
    let best = titles.map(|title| (merit(title), title)).min_by(|a, b| b.0.total_cmp(&a.0));
    best.map(|best| best.1).or(stories.first().map(|story| story.summary)).unwrap_or_default()
}
