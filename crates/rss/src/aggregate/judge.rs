//! From an entry to an article on a topic.

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_core::{Article, Fetch};

use super::job::Job;
use super::leads::Leads;
use super::{Aggregator, Failure, Item};
use crate::Error;
use crate::topic::{Extent, Verdict, judge};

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

/// What came of judging an entry.
#[derive(Default)]
pub(super) struct Outcome {
    pub(super) item: Option<Item>,
    pub(super) failure: Option<Failure>,
    pub(super) was_fetched: bool,
    pub(super) is_relevant: bool,
    /// The page was needed and may be there at the next poll.
    pub(super) needs_retry: bool,
}

impl Aggregator {
    /// The names of the topics that an article is on. Its text is cut into words only for topics with examples.
    pub fn topics_of(&self, article: &Article) -> Vec<String> {
        self.names(&self.verdicts(&article.title, &article.text, Extent::Whole))
    }

    fn verdicts(&self, title: &str, text: &str, extent: Extent) -> Vec<Verdict> {
        judge(&self.topics, &*self.segmenter, title, text, extent)
    }

    fn names(&self, verdicts: &[Verdict]) -> Vec<String> {
        let on = self.topics.iter().zip(verdicts).filter(|&(_, &verdict)| verdict == Verdict::On);
        on.map(|(topic, _)| topic.name().to_owned()).collect()
    }

    /// Whether the method may read an entry's page.
    pub(super) fn needs_page(&self, job: &Job<'_>) -> bool {
        match self.method {
            Method::Staged => job.url.is_some() && !job.is_whole,
            Method::Metadata => false,
            Method::Content | Method::Together => job.url.is_some(),
        }
    }

    /// Judges an entry. If `may_retry`, one whose page has a transient failure is left for a later poll.
    pub(super) fn judge(
        &self,
        job: &Job<'_>,
        issue: Option<u32>,
        fetch: Option<&dyn Fetch>,
        may_retry: bool,
    ) -> Outcome {
        let mut outcome = Outcome::default();
        let mut article = job.article_of_issue(issue);
        let page = if self.needs_page(job) { fetch.zip(job.page()) } else { None };
        // What is judged: at first only what the feed says.
        let mut title = article.title.clone();
        let mut text = format!("{}\n{}", article.text, job.entry.categories.join("\n"));

        let mut verdicts = vec![Verdict::Undecided; self.topics.len()];
        if self.method == Method::Staged && page.is_some() {
            verdicts = self.verdicts(&title, &text, Extent::Excerpt);
            let is_off_all = !verdicts.is_empty() && verdicts.iter().all(|&verdict| verdict == Verdict::Off);
            if is_off_all && !self.keep_all {
                return outcome;
            }
        }

        let mut leads = Leads::default();
        if let Some((fetch, link)) = page {
            outcome.was_fetched = true;
            match self.read_pages(fetch, &link.url) {
                Ok(reading) => {
                    let page_text = reading.article.text.clone();
                    link.merge(&mut article, reading.article);
                    (title, text) = match self.method {
                        Method::Content => (String::new(), page_text),
                        _ => (article.title.clone(), text + "\n" + &page_text),
                    };
                    leads = reading.leads;
                    outcome.failure = reading.error.map(|error| Failure::of_page(&article, error));
                }
                Err(error) => {
                    let failure = outcome.failure.insert(Failure::of_page(&article, error));
                    let page_would_decide =
                        verdicts.contains(&Verdict::Undecided) && !verdicts.contains(&Verdict::On);
                    if may_retry && page_would_decide && failure.is_transient() {
                        return Outcome { needs_retry: true, ..outcome };
                    }
                }
            }
        }

        self.decide_the_rest(&mut verdicts, &title, &text);
        let topics = self.names(&verdicts);
        outcome.is_relevant = !topics.is_empty() || self.topics.is_empty();
        if outcome.is_relevant || self.keep_all {
            outcome.item = Some(Item { article, feed: job.feed.id.clone(), topics, edited: false, leads });
        }
        outcome
    }

    /// Settles the undecided verdicts, taking this text to be the whole.
    fn decide_the_rest(&self, verdicts: &mut [Verdict], title: &str, text: &str) {
        if !verdicts.contains(&Verdict::Undecided) {
            return;
        }
        for (verdict, on_whole) in verdicts.iter_mut().zip(self.verdicts(title, text, Extent::Whole)) {
            if *verdict == Verdict::Undecided {
                *verdict = on_whole;
            }
        }
    }
}
