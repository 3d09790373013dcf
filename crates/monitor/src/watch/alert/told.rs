//! What a rule has already said of an event, or of a topic's warning.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};
use webmine_opinion::facts::{self, Fact, Known};
use webmine_opinion::{Level, Profile};
use webmine_text::Segmenter;

use crate::span::WEEK;
use crate::store::Stored;

/// An event that has had no article for this many seconds has no follow-ups.
const FOLLOW_UP_SECONDS: i64 = WEEK;

/// What one rule knows of one event. It is stored as JSON.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Told {
    /// How many articles there were at the last alert, or when the rule's conditions were first met; 0 before that.
    pub(super) count: usize,
    pub(super) known: Known,
    /// The rule's words that its articles have had.
    pub(super) words: BTreeSet<String>,
    /// The articles that a rule on every story has judged.
    pub(super) articles: BTreeSet<i64>,
    /// The profile of its first article, which tells what it is about.
    pub(super) first: Profile,
    /// When its latest article appeared.
    pub(super) latest: i64,
}

/// What one rule has said of a topic's warning. It is stored as JSON.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Warned {
    /// The highest level that was told.
    pub(super) level: Level,
    /// When the warning was last seen to be on.
    pub(super) latest: i64,
}

impl Told {
    /// As if these articles, oldest first, had been told. Those stored without facts need their texts.
    pub fn of(articles: &[&Stored]) -> Self {
        let mut told = Self { count: articles.len(), ..Self::default() };
        for stored in articles {
            let (article, notes) = (&stored.record.article, &stored.record.notes);
            if notes.facts.is_empty() {
                let text = Segmenter::new().segment(&article.title, Profile::lead(&article.text));
                told.known.learn(&facts::find(&text, article.published), None, Some(stored.time()));
            }
            told.learn(stored, &notes.facts, notes.tone);
        }
        told
    }

    /// Takes in what was told of another event, which has turned out to be the same.
    pub fn absorb(&mut self, other: &Self) {
        self.count = self.count.max(other.count);
        self.known.absorb(&other.known);
        self.words.extend(other.words.iter().cloned());
        self.articles.extend(&other.articles);
        if self.first.is_empty() {
            self.first = other.first.clone();
        }
        self.latest = self.latest.max(other.latest);
    }

    /// Whether it has ever met the rule's conditions.
    pub fn has_met_rule(&self) -> bool {
        self.count > 0
    }

    pub(super) fn learn(
        &mut self,
        stored: &Stored,
        facts: &[Fact],
        tone: Option<webmine_classify::Polarity>,
    ) {
        self.known.learn(facts, tone, Some(stored.time()));
        if self.first.is_empty() {
            self.first = stored.record.profile.clone();
        }
        self.latest = self.latest.max(stored.time().timestamp());
    }

    /// Whether an article of another event may be following this one up: it comes soon, and is about the same thing.
    pub(super) fn is_followed_by(&self, stored: &Stored, facts: &[Fact]) -> bool {
        (stored.time().timestamp() - self.latest).abs() <= FOLLOW_UP_SECONDS
            && (stored.record.profile.shares_subject_with(&self.first) || self.known.has_toll_of(facts))
    }
}
