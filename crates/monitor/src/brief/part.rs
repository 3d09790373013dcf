//! The articles of one period, and their figures.

use std::collections::BTreeMap;

use foldhash::HashSet;
use webmine_names::Subjects;
use webmine_opinion::{Analysis, Mention, Tones};

use super::Bounds;
use crate::SavedArticle;
use crate::subjects::SubjectStats;

pub(super) struct Part<'a> {
    pub articles: Vec<&'a SavedArticle>,
    /// One for each of the articles.
    pub mentions: Vec<Mention<'a>>,
}

/// The articles on a configured topic.
#[derive(Clone, Copy, Default)]
pub(super) struct TopicCount {
    pub articles: usize,
    pub tones: Tones,
}

impl<'a> Part<'a> {
    pub fn new(all: &'a [SavedArticle], bounds: Bounds) -> Self {
        let is_within =
            |saved: &&SavedArticle| saved.record.article.published.is_some_and(|time| bounds.contains(time));
        let articles: Vec<_> = all.iter().filter(is_within).collect();
        let mentions = articles.iter().map(|saved| saved.record.mention(saved.standing())).collect();
        Self { articles, mentions }
    }

    pub fn stories(&self) -> usize {
        self.mentions.iter().map(Mention::story_id).collect::<HashSet<_>>().len()
    }

    pub fn negative_share(&self) -> f64 {
        let mut tones = Tones::default();
        for mention in &self.mentions {
            tones.add(mention.tone);
        }
        tones.negative_share()
    }

    pub fn topics(&self) -> BTreeMap<&'a str, TopicCount> {
        let mut topics: BTreeMap<_, TopicCount> = BTreeMap::new();
        for notes in self.articles.iter().map(|saved| &saved.record.notes) {
            for topic in &notes.on_topics {
                let count = topics.entry(topic.as_str()).or_default();
                count.articles += 1;
                count.tones.add(notes.tone);
            }
        }
        topics
    }

    pub fn subjects<'s>(&'s self, subjects: &'s Subjects) -> Vec<SubjectStats<'s>> {
        let analysis = Analysis::new(&self.mentions);
        SubjectStats::all(subjects, &analysis, |position| &self.articles[position].record, None)
    }
}
