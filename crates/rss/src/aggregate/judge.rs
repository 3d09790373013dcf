//! From an entry to an article on a topic.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_core::{Article, Fetch, FetchError, Url, without_credentials};

use super::pages::{Leads, Reading};
use super::{Aggregator, Failure, Item};
use crate::topic::{Extent, judge};
use crate::{Entry, Error, Feed, Format};

/// Content in the feed that has this many characters, and does not trail off, is taken as the whole article.
const WHOLE_TEXT_CHARS: usize = 500;

/// What an entry is judged on.
#[derive(
    Debug,
    Clone,
    Copy,
    Default,
    PartialEq,
    Eq,
    Hash,
    Serialize,
    Deserialize,
    Display,
    EnumString,
    VariantArray,
)]
#[serde(rename_all = "kebab-case")]
#[strum(serialize_all = "kebab-case", ascii_case_insensitive)]
#[strum(parse_err_ty = Error, parse_err_fn = Method::unknown)]
#[non_exhaustive]
pub enum Method {
    /// The feed's title, summary and categories first, and the page too where they do not settle it.
    #[default]
    Staged,
    /// What the feed says alone. No page is fetched.
    Metadata,
    /// The page's text alone.
    Content,
    /// The published method: every page is fetched, and judged together with what the feed says.
    Together,
}

impl Method {
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }
}

/// An entry to be judged.
pub(super) struct Job<'f> {
    pub(super) feed: &'f Feed,
    pub(super) entry: &'f Entry,
    /// The entry's page, unless it has none of its own.
    pub(super) url: Option<Url>,
}

#[derive(Default)]
pub(super) struct Outcome {
    pub(super) item: Option<Item>,
    pub(super) failure: Option<Failure>,
    pub(super) fetched: bool,
    pub(super) relevant: bool,
    /// The page was needed and may be there at the next poll.
    pub(super) unfinished: bool,
}

impl<'f> Job<'f> {
    pub(super) fn all(feed: &'f Feed) -> Vec<Self> {
        // Entries that share a link, such as the lines of a news ticker, are not what that page says.
        let mut titles: HashMap<&str, Option<&str>> = HashMap::default();
        for entry in &feed.entries {
            let title = titles.entry(entry.url.as_deref().unwrap_or("")).or_insert(Some(&entry.title));
            *title = title.filter(|title| *title == entry.title);
        }
        let job = |entry: &'f Entry| {
            let own = entry.url.as_deref().filter(|url| titles[url].is_some());
            Self {
                feed,
                entry,
                url: own.and_then(|url| Url::parse(url).ok()).map(|url| without_credentials(&url)),
            }
        };
        feed.entries.iter().map(job).collect()
    }
}

impl Aggregator {
    /// Judges an entry. If `may_wait`, one whose page fails in a way that may pass is left for later.
    pub(super) fn judge(&self, job: &Job<'_>, fetch: Option<&dyn Fetch>, may_wait: bool) -> Outcome {
        let mut article = job.feed.article(job.entry);
        // A guid need be unique only within its feed.
        article.id =
            job.url.as_ref().map_or_else(|| format!("{}#{}", job.feed.id, article.id), Url::to_string);
        let metadata = format!("{}\n{}", article.text, job.entry.categories.join("\n"));
        let is_whole = !job.entry.content_html.is_empty() && is_whole(&article.text);
        let page = fetch.zip(job.url.as_ref()).filter(|_| match self.method {
            Method::Staged => !is_whole,
            Method::Metadata => false,
            Method::Content | Method::Together => true,
        });
        let mut verdicts = match self.method {
            Method::Staged if page.is_some() => {
                judge(&self.topics, &*self.segmenter, &article.title, &metadata, Extent::Excerpt)
            }
            _ => vec![None; self.topics.len()],
        };
        let mut outcome = Outcome::default();
        if !self.keep_all && !verdicts.is_empty() && verdicts.iter().all(|verdict| *verdict == Some(false)) {
            return outcome;
        }

        let mut leads = Leads::default();
        let (mut title, mut text) = (article.title.clone(), metadata);
        if let Some((fetch, url)) = page {
            outcome.fetched = true;
            match self.read_pages(fetch, url) {
                Ok(Reading { article: page, leads: found, failure }) => {
                    text = if self.method == Method::Content {
                        page.text.clone()
                    } else {
                        text + "\n" + &page.text
                    };
                    merge(&mut article, page, job.feed.format);
                    title =
                        if self.method == Method::Content { String::new() } else { article.title.clone() };
                    (leads, outcome.failure) = (found, failure);
                }
                Err(error) => {
                    outcome.unfinished = may_wait
                        && verdicts.contains(&None)
                        && !verdicts.contains(&Some(true))
                        && may_pass(&error);
                    outcome.failure = Some(Failure::new(url, error));
                }
            }
        }
        if verdicts.contains(&None) {
            let finals = judge(&self.topics, &*self.segmenter, &title, &text, Extent::Whole);
            verdicts.iter_mut().zip(finals).for_each(|(verdict, last)| *verdict = verdict.or(last));
        }
        let on = self.topics.iter().zip(verdicts).filter(|(_, verdict)| *verdict == Some(true));
        let topics: Vec<_> = on.map(|(topic, _)| topic.name().to_owned()).collect();
        outcome.relevant = !outcome.unfinished && (!topics.is_empty() || self.topics.is_empty());
        if outcome.relevant || self.keep_all && !outcome.unfinished {
            outcome.item = Some(Item { article, feed: job.feed.id.clone(), topics, leads });
        }
        outcome
    }
}

fn is_whole(text: &str) -> bool {
    let trails_off =
        text.chars().rev().take(40).any(|c| c == '…') || text.trim_end_matches([']', ')']).ends_with("...");
    text.chars().count() >= WHOLE_TEXT_CHARS && !trails_off
}

fn may_pass(error: &Error) -> bool {
    matches!(
        error,
        Error::Fetch(FetchError::Failed(_) | FetchError::Refused(_) | FetchError::Status(408 | 429 | 500..))
    )
}

/// Adds what the page says to what the feed said. A real feed's title and time are the publisher's own
/// statement, while a listing's are often cut short and a sitemap's time is that of the last change.
fn merge(article: &mut Article, page: Article, format: Format) {
    let prefers_page = matches!(format, Format::Listing | Format::Sitemap);
    let is_cut = article.title.is_empty() || prefers_page && article.title.ends_with(['…', '.']);
    if is_cut && !page.title.is_empty() {
        article.title = page.title;
    }
    let is_vague = |time: webmine_core::Time| {
        time.is_bare_date() && page.published.is_some_and(|exact| exact.date() == time.date())
    };
    if prefers_page || article.published.is_none_or(is_vague) {
        article.published = page.published.or(article.published);
    }
    if page.text.len() >= article.text.len() {
        article.text = page.text;
    }
    article.author = article.author.take().or(page.author);
    article.source = page.source.or(article.source.take());
    article.credit = page.credit.or(article.credit.take());
    article.language = page.language.or(article.language.take());
}
