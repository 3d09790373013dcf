//! What the statistics need to know of an article.

use webmine_core::{Article, Time};
use webmine_text::Polarity;

use crate::facts::Fact;

/// The light facts of one article, borrowed from wherever you keep them. Leave out what you lack.
#[derive(Debug, Clone, Copy, Default)]
pub struct Mention<'a> {
    /// Names the article.
    pub id: &'a str,
    /// The headline.
    pub title: &'a str,
    /// Where it was published.
    pub url: Option<&'a str>,
    /// When it was published.
    pub published: Option<Time>,
    /// The outlet that published this copy.
    pub source: Option<&'a str>,
    /// Whom the copy credits.
    pub credit: Option<&'a str>,
    /// Shared by a story and its reprints. If empty, the article is a story of its own.
    pub group: &'a str,
    /// The id of its event. If empty, its story is an event of its own.
    pub event: &'a str,
    /// The id of its topic. If empty, its event is a topic of its own.
    pub topic: &'a str,
    /// Its keywords, best first.
    pub keywords: &'a [String],
    /// A sentence or two.
    pub summary: &'a str,
    /// Its category.
    pub label: Option<&'a str>,
    /// Its tone.
    pub tone: Option<Polarity>,
    /// Its grave [facts](crate::facts::find).
    pub facts: &'a [Fact],
}

/// The facts that an article holds before any analysis.
impl<'a> From<&'a Article> for Mention<'a> {
    fn from(article: &'a Article) -> Self {
        Self {
            id: &article.id,
            title: &article.title,
            url: article.url.as_deref(),
            published: article.published,
            source: article.source.as_deref(),
            credit: article.credit.as_deref(),
            ..Self::default()
        }
    }
}

impl<'a> Mention<'a> {
    /// The id of its story: its `group`, or failing that its own id.
    pub fn story_id(&self) -> &'a str {
        if self.group.is_empty() { self.id } else { self.group }
    }

    /// Its `event`, or failing that the id of its story.
    pub fn event_id(&self) -> &'a str {
        if self.event.is_empty() { self.story_id() } else { self.event }
    }

    /// Its `topic`, or failing that the id of its event.
    pub fn topic_id(&self) -> &'a str {
        if self.topic.is_empty() { self.event_id() } else { self.topic }
    }
}
