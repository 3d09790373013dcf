//! What every step of a poll works with.

use webmine_core::Time;
use webmine_opinion::{Analysis, TopicStats};

use crate::span::DAY;
use crate::store::{Store, Stored};
use crate::{Config, Pipeline, collate};

#[derive(Clone, Copy)]
pub(super) struct Context<'w> {
    pub pipeline: &'w Pipeline,
    pub store: &'w Store,
    /// The id in the store of each of the configuration's rules.
    pub rule_ids: &'w [String],
    pub now: Time,
}

/// Some stored articles and the statistics of their topics. A topic's `members` are positions in `articles`.
pub(super) struct Statistics<'a> {
    pub articles: &'a [Stored],
    pub analysis: &'a Analysis<'a>,
    pub topics: &'a [TopicStats<'a>],
}

impl<'w> Context<'w> {
    pub fn config(self) -> &'w Config {
        self.pipeline.config()
    }

    /// The timestamp from which articles are in the window.
    pub fn window_start(self) -> i64 {
        self.now.timestamp() - DAY * i64::from(self.config().window_days.max(1))
    }

    /// Computes the statistics of these articles, and lends them to `read`.
    pub fn with_statistics<T>(self, articles: &[Stored], read: impl FnOnce(&Statistics<'_>) -> T) -> T {
        let mentions: Vec<_> =
            articles.iter().map(|stored| stored.record.mention(stored.standing())).collect();
        let analysis = Analysis::as_of(&mentions, self.now);
        let topics = collate::topics(&analysis, self.config(), |position| &articles[position].record);
        read(&Statistics { articles, analysis: &analysis, topics: &topics })
    }
}
