//! The query that reads whole articles, and the position of each of its columns.

pub(super) const NUMBER: usize = 0;
pub(super) const ARRIVED: usize = 1;
pub(super) const PUBLISHED: usize = 2;
pub(super) const CORRECTED: usize = 3;
pub(super) const STORY: usize = 4;
pub(super) const EVENT: usize = 5;
pub(super) const TOPIC: usize = 6;
pub(super) const FEED: usize = 7;
pub(super) const NOTES: usize = 8;
pub(super) const PROFILE: usize = 9;
pub(super) const FIELDS: usize = 10;
pub(super) const ARTICLE: usize = 11;
pub(super) const TEXT: usize = 12;
pub(super) const GROUP_ID: usize = 13;
pub(super) const EVENT_ID: usize = 14;
pub(super) const TOPIC_ID: usize = 15;

/// The query up to its `WHERE`.
pub(super) fn select(with_text: bool) -> String {
    let text = if with_text { "text" } else { "''" };
    format!(
        "SELECT number, arrived, published, corrected, story, event, topic, feed, notes, profile, fields, article, {text},
            (SELECT id FROM articles WHERE story = a.story ORDER BY published IS NULL, published, id LIMIT 1),
            coalesce((SELECT id FROM articles WHERE number = a.event), id),
            coalesce((SELECT id FROM articles WHERE number = a.topic), id)
        FROM articles AS a"
    )
}
