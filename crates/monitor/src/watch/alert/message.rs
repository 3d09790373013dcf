//! What an alert holds.

use serde::{Deserialize, Serialize};
use webmine_core::{Article, Time};
use webmine_opinion::Level;
use webmine_opinion::facts::Fact;

/// Something that has met a rule. As JSON, it is what a plain webhook is posted.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Alert {
    /// The same in every attempt to deliver it, so that a receiver can drop a repeat.
    pub id: String,
    /// When it was raised.
    pub time: Time,
    /// The name of the rule, if it has one.
    pub rule: Option<String>,
    /// The configured topic or subject; for a rule on all articles, the topic that was found.
    pub topic: String,
    /// Why it was raised. An alert from a store of version 1 does not say.
    #[serde(default)]
    pub cause: Option<Cause>,
    /// What is new, then its article's title, sentence, outlet, time and link, in a few lines.
    pub message: String,
    /// The articles that raised it, the gravest first.
    #[serde(default)]
    pub news: Vec<News>,
    /// The topic's warning, if that raised it.
    #[serde(default)]
    pub level: Option<Level>,
    /// How many articles there are in all. An outlet's copies of one story count once.
    pub count: usize,
    /// The share of them that is negative in tone.
    pub negative_share: f64,
    /// Up to 50 of them, earliest first: those of `news`, and the earliest others.
    pub articles: Vec<Link>,
}

/// What raised an [`Alert`]. Where several things did, the first of these is given.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Cause {
    /// The event is new.
    New,
    /// It took a turn for the worse.
    Turn,
    /// A story has one of the rule's words.
    Words,
    /// It has a further story.
    Story,
    /// It has grown.
    Growth,
    /// The topic is bursting.
    Burst,
    /// The topic's warning has risen.
    Warning,
}

/// An article that raised an [`Alert`], and what is new in it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct News {
    /// The article.
    pub article: Link,
    /// The grave facts that its event lacked, gravest first.
    pub facts: Vec<Fact>,
    /// The rule's words that its event lacked.
    pub words: Vec<String>,
    /// The sentence that says it.
    pub sentence: String,
}

/// An article in an [`Alert`].
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Link {
    /// Its id in the store.
    pub id: String,
    /// Its headline.
    pub title: String,
    /// Its address.
    pub url: Option<String>,
    /// Its outlet.
    pub source: Option<String>,
    /// When it was published.
    pub published: Option<Time>,
}

impl From<&Article> for Link {
    fn from(article: &Article) -> Self {
        Self {
            id: article.id.clone(),
            title: article.title.clone(),
            url: article.url.clone(),
            source: article.source.clone(),
            published: article.published,
        }
    }
}
