//! Whether an entry or a page is an article that the store has already.

use webmine_core::{Article, Time};
use webmine_rss::Teaser;

use super::context::Context;
use crate::Record;
use crate::span::DAY;
use crate::store::StoreError;

/// A shorter text may be a teaser or a flash, which an edit replaces wholly.
pub(super) const WHOLE_BYTES: usize = 500;
/// Two feeds' headlines for one article start alike for this many characters.
const SAME_START_CHARS: usize = 6;

/// An entry or its page, as it has come in.
pub(super) struct Arrival {
    pub teaser: Teaser,
    /// What the feed says, or with `is_from_page`, all that is known.
    pub record: Record,
    pub is_from_page: bool,
}

/// What an arrival is to the store.
pub(super) enum Target {
    /// An article of its own. The id is free: its own, or `id#2` and so on.
    New { id: String },
    /// A fuller or later version of this article.
    Update { number: i64 },
    /// This article again, as when a second feed brings it.
    Repeat { number: i64 },
}

impl Arrival {
    pub fn feed(&self) -> &str {
        self.record.feed.as_deref().unwrap_or_default()
    }

    pub fn target(&self, context: Context<'_>) -> Result<Target, StoreError> {
        let (store, article) = (context.store, &self.record.article);
        match store.article_of_entry(self.teaser.key)? {
            Some(number) if !self.teaser.edited && !self.is_from_page => {
                return Ok(Target::Repeat { number });
            }
            Some(number) => {
                let is_link_reused =
                    self.teaser.edited && self.is_from_page && is_another_story(context, number, article)?;
                if !is_link_reused {
                    return Ok(Target::Update { number });
                }
            }
            // Version 1 did not record which article an entry became.
            None if self.teaser.edited => {
                if let Some(number) = store.number_of(&article.id)? {
                    return Ok(Target::Update { number });
                }
                if let Some(number) = store.number_of_tracked(&article.id)? {
                    return Ok(Target::Update { number });
                }
            }
            None => {}
        }
        self.target_by_id(context)
    }

    /// Goes through the stored articles of its id, `id#2` and so on, for one that another feed brought.
    fn target_by_id(&self, context: Context<'_>) -> Result<Target, StoreError> {
        let (store, article) = (context.store, &self.record.article);
        let mut id = article.id.clone();
        let mut serial = 1;
        while let Some(number) = store.number_of(&id)? {
            if !store.is_entry_of(number, self.feed())?
                && let Some(stored) = store.article(number)?
                && is_same_article(&stored.record.article, article)
            {
                return Ok(Target::Repeat { number });
            }
            serial += 1;
            id = format!("{}#{serial}", article.id);
        }
        Ok(Target::New { id })
    }
}

/// Whether a page shares no passage with the whole article that was stored from it before.
fn is_another_story(context: Context<'_>, number: i64, page: &Article) -> Result<bool, StoreError> {
    let Some(stored) = context.store.article(number)? else { return Ok(true) };
    if stored.record.article.text.len() < WHOLE_BYTES {
        return Ok(false);
    }
    let keys_of =
        |article| context.config().reprints.sketch(article).map(|sketch| sketch.keys).unwrap_or_default();
    let (old_keys, new_keys) = (keys_of(&stored.record.article), keys_of(page));
    let shares_a_key = old_keys.iter().any(|key| new_keys.binary_search(key).is_ok());
    Ok(!new_keys.is_empty() && !shares_a_key)
}

/// Whether two feeds that give one link tell of one article. A sitemap has no headline, a listing cuts it and
/// gives only the day, and a link may be used again.
fn is_same_article(stored: &Article, new: &Article) -> bool {
    if new.title.is_empty() || (stored.title == new.title && stored.text == new.text) {
        return true;
    }
    let starts_alike =
        stored.title.chars().zip(new.title.chars()).take(SAME_START_CHARS).all(|(a, b)| a == b);
    let (Some(stored_time), Some(new_time)) = (stored.published, new.published) else { return starts_alike };
    let seconds_apart = (stored_time.timestamp() - new_time.timestamp()).abs();
    let has_bare_date = [stored_time, new_time].into_iter().any(Time::is_bare_date);
    let tolerance = if has_bare_date { DAY } else { DAY / 2 };
    seconds_apart == 0 || (starts_alike && seconds_apart < tolerance)
}
