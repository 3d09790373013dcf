//! The articles with which an event took a turn for the worse.

use serde::Serialize;
use webmine_core::Time;

use super::Mention;
use crate::facts::{self, Fact, Known};

/// An article that brought its event something grave and new.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Turn<'a> {
    /// The article's id.
    pub article: &'a str,
    /// When it appeared.
    pub published: Option<Time>,
    /// Its outlet.
    pub source: Option<&'a str>,
    /// The facts that the event lacked, gravest first. With none, the article is the event's first bad news by its tone.
    pub facts: Vec<&'a Fact>,
    /// The sentence that states the first of them, or else the title.
    pub sentence: &'a str,
}

impl Turn<'_> {
    /// What is new, in a few Chinese or English words: `19人死亡、火灾`, `19 dead, fire`.
    pub fn describe(&self, chinese: bool) -> String {
        facts::describe(&self.facts, chinese)
    }
}

/// The turns of an event, from its articles in order of time, each with whether it is a reprint.
pub(super) fn turns<'a>(articles: impl Iterator<Item = (&'a Mention<'a>, bool)>) -> Vec<Turn<'a>> {
    let mut turns = Vec::new();
    let mut known = Known::new();
    for (at, (mention, is_reprint)) in articles.enumerate() {
        let Mention { id, published, source, title, .. } = *mention;
        // An event that opens with bad news has not turned, and a reprint's tone is nothing new.
        let tone = if at == 0 || is_reprint { None } else { mention.tone };
        if let Some(facts) = known.turn(mention.facts, tone, published) {
            let sentence = facts.first().map_or(title, |fact| &fact.sentence);
            turns.push(Turn { article: id, published, source, facts, sentence });
        }
        known.learn(mention.facts, mention.tone, published);
    }
    turns
}
