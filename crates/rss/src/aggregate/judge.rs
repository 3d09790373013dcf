//! From an entry to an article on a topic.

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_core::{Article, Fetch, Url, site_of, without_credentials, without_tracking};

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
    /// What the feed says.
    pub(super) article: Article,
    /// The feed carries the whole text.
    pub(super) is_whole: bool,
}

/// The page behind an entry.
#[derive(Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct PageLink {
    /// Its address as the feed gave it, which may hold the feed's key: request it, and do not show it.
    pub url: Url,
    /// The entry comes from a listing or a sitemap, whose titles are often cut short and whose times are
    /// those of the last change.
    prefers_page: bool,
    /// The user or the feed named the outlet, where the page may name only its platform.
    is_named: bool,
}

impl std::fmt::Debug for PageLink {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("PageLink").field("host", &self.url.host_str()).finish_non_exhaustive()
    }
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
            let url = own.and_then(|url| Url::parse(url).ok()).map(|url| without_credentials(&url));
            let mut article = feed.article(entry);
            let shown = article.url.as_deref().and_then(|url| Url::parse(url).ok());
            article.url =
                shown.map(|url| without_tracking(&without_credentials(&url)).into()).or(article.url);
            article.id = match article.url.clone().filter(|_| url.is_some()) {
                Some(link) => link,
                // A guid need be unique only within its feed.
                None => format!("{}#{}", feed.id, article.id),
            };
            let is_whole = !entry.content_html.is_empty() && is_whole(&article.text);
            Self { feed, entry, url, article, is_whole }
        };
        feed.entries.iter().map(job).collect()
    }

    /// The article, under an id that no earlier entry at its link has.
    pub(super) fn article_of_issue(&self, issue: Option<u32>) -> Article {
        let mut article = self.article.clone();
        if let Some(issue) = issue {
            article.id = format!("{}#{issue:08x}", article.id);
        }
        article
    }

    pub(super) fn page(&self) -> Option<PageLink> {
        let prefers_page = matches!(self.feed.format, Format::Listing | Format::Sitemap);
        let url = self.url.clone()?;
        let is_named = self.article.source.as_deref() != site_of(&url);
        Some(PageLink { url, prefers_page, is_named })
    }
}

impl Aggregator {
    /// The names of the topics that an article is on. Its text is cut into words only for topics with examples.
    pub fn topics_of(&self, article: &Article) -> Vec<String> {
        let verdicts = judge(&self.topics, &*self.segmenter, &article.title, &article.text, Extent::Whole);
        self.names(&verdicts)
    }

    fn names(&self, verdicts: &[Option<bool>]) -> Vec<String> {
        let on = self.topics.iter().zip(verdicts).filter(|(_, verdict)| **verdict == Some(true));
        on.map(|(topic, _)| topic.name().to_owned()).collect()
    }

    /// Whether the method may read an entry's page.
    pub(super) fn needs_page(&self, job: &Job<'_>) -> bool {
        job.url.is_some()
            && match self.method {
                Method::Staged => !job.is_whole,
                Method::Metadata => false,
                Method::Content | Method::Together => true,
            }
    }

    /// Judges an entry. If `may_wait`, one whose page fails for a transient cause is left for later.
    pub(super) fn judge(
        &self,
        job: &Job<'_>,
        issue: Option<u32>,
        fetch: Option<&dyn Fetch>,
        may_wait: bool,
    ) -> Outcome {
        let mut article = job.article_of_issue(issue);
        let metadata = format!("{}\n{}", article.text, job.entry.categories.join("\n"));
        let page = fetch.zip(job.page()).filter(|_| self.needs_page(job));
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
        if let Some((fetch, link)) = page {
            outcome.fetched = true;
            match self.read_pages(fetch, &link.url) {
                Ok(Reading { article: page, leads: found, error }) => {
                    text = if self.method == Method::Content {
                        page.text.clone()
                    } else {
                        text + "\n" + &page.text
                    };
                    link.merge(&mut article, page);
                    title =
                        if self.method == Method::Content { String::new() } else { article.title.clone() };
                    (leads, outcome.failure) = (found, error.map(|error| Failure::of_page(&article, error)));
                }
                Err(error) => {
                    let failure = Failure::of_page(&article, error);
                    outcome.unfinished = may_wait
                        && verdicts.contains(&None)
                        && !verdicts.contains(&Some(true))
                        && failure.is_transient();
                    outcome.failure = Some(failure);
                }
            }
        }
        if verdicts.contains(&None) {
            let finals = judge(&self.topics, &*self.segmenter, &title, &text, Extent::Whole);
            verdicts.iter_mut().zip(finals).for_each(|(verdict, last)| *verdict = verdict.or(last));
        }
        let topics = self.names(&verdicts);
        outcome.relevant = !outcome.unfinished && (!topics.is_empty() || self.topics.is_empty());
        if outcome.relevant || self.keep_all && !outcome.unfinished {
            outcome.item = Some(Item { article, feed: job.feed.id.clone(), topics, edited: false, leads });
        }
        outcome
    }
}

fn is_whole(text: &str) -> bool {
    let trails_off =
        text.chars().rev().take(40).any(|c| c == '…') || text.trim_end_matches([']', ')']).ends_with("...");
    text.chars().count() >= WHOLE_TEXT_CHARS && !trails_off
}

impl PageLink {
    /// Adds what the page says to what the feed said. A real feed's title and time are the publisher's own
    /// statement.
    pub(super) fn merge(&self, article: &mut Article, page: Article) {
        let is_cut = article.title.is_empty() || self.prefers_page && article.title.ends_with(['…', '.']);
        if is_cut && !page.title.is_empty() {
            article.title = page.title;
        }
        let is_vague = |time: webmine_core::Time| {
            time.is_bare_date() && page.published.is_some_and(|exact| exact.date() == time.date())
        };
        if self.prefers_page || article.published.is_none_or(is_vague) {
            article.published = page.published.or(article.published);
        }
        if page.text.len() >= article.text.len() {
            let mut secrets = crate::Secrets::of(self.url.as_str());
            secrets.keep_announced();
            article.text = secrets.hide(page.text);
        }
        article.author = article.author.take().or(page.author);
        if !self.is_named {
            article.source = page.source.or(article.source.take());
        }
        article.credit = page.credit.or(article.credit.take());
        article.language = page.language.or(article.language.take());
    }
}
