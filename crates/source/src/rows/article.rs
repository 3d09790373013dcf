//! A row as an article.

use std::borrow::Cow;

use url::Url;
use webmine_core::{Article, Time, Zone, site_of};

use super::Row;
use crate::Error;

impl Row {
    /// The row's article. A time that states no zone is in `zone`; given none, it is +08:00 if the row is
    /// Chinese and UTC if not.
    ///
    /// # Errors
    /// If `published` is there but is not a date.
    pub fn article(&self, zone: Option<Zone>) -> Result<Article, Error> {
        let mut article = self.undated_article();
        if let Some(published) = self.published() {
            let time = Time::parse(&published, zone.unwrap_or_else(|| article.zone()));
            article.published = Some(time.map_err(|error| self.place().error(error))?);
        }
        Ok(article)
    }

    /// The row's article without its time. `source` defaults to the URL's site.
    pub fn undated_article(&self) -> Article {
        let field = |name| self.get(name).map(Cow::into_owned);
        let url = field("url");
        let site = || site_of(&Url::parse(url.as_ref()?).ok()?).map(String::from);
        Article {
            id: self.id().into_owned(),
            title: field("title").unwrap_or_default(),
            published: None,
            author: field("author"),
            source: field("source").or_else(site),
            credit: field("credit"),
            language: field("language"),
            text: field("text").unwrap_or_default(),
            url,
        }
    }

    /// The time as it is written. A date in one column and a clock time in another are put together.
    pub(super) fn published(&self) -> Option<Cow<'_, str>> {
        if let [a, b] = &self.all_meaning("published")[..]
            && let Some(joined) = date_and_clock(a, b).or_else(|| date_and_clock(b, a))
        {
            return Some(joined.into());
        }
        self.get("published")
    }
}

/// The two as one time, if the first is only a date and the second only a time of day.
fn date_and_clock(date: &str, clock: &str) -> Option<String> {
    // A spreadsheet gives a date as its midnight.
    let date = date.trim().trim_end_matches(" 00:00:00");
    let is_date = !date.is_empty() && !date.contains([':', '：']);
    let is_clock = Time::parse(&format!("2000-01-01 {clock}"), Zone::UTC)
        .is_ok_and(|time| !time.is_bare_date())
        && !Time::parse(clock, Zone::UTC).is_ok_and(Time::is_bare_date);
    (is_date && is_clock).then(|| format!("{date} {clock}"))
}
