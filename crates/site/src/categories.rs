//! Classifying a site with no training, by the categories of its pages.

use foldhash::HashSet;
use webmine_classify::Classifier;
use webmine_core::{Fetch, Url};
use webmine_learn::linear::best_class;

use crate::crawl::Crawl;
use crate::{Budget, Error, PageVerdict, SitePage, UNKNOWN, Verdict};

/// The mean probability under which a site is [`UNKNOWN`].
const MIN_CONFIDENCE: f32 = 0.4;
/// Reading stops once this many full pages' worth of text gives a mean probability of `SURE`.
const ENOUGH_PAGES: f32 = 6.0;
const SURE: f32 = 0.7;
/// A page with less text of its own counts for less, and text beyond `MAX_BYTES` is not read.
const FULL_PAGE_BYTES: usize = 600;
const MAX_BYTES: usize = 6000;
/// A site starts with this much of a page that speaks for no category, so that a few words decide nothing.
const PRIOR_PAGES: f32 = 0.3;
const EVIDENCE_WORDS: usize = 10;

/// Classifies a site as the mean of its pages under a classifier of articles: by default the built-in one,
/// with its 16 news categories. A site that has no text, or no category that stands out, is [`UNKNOWN`].
#[derive(Debug, Clone)]
pub struct Categories<'a> {
    classifier: &'a Classifier,
    budget: Budget,
    min_confidence: f32,
}

impl Default for Categories<'_> {
    fn default() -> Self {
        Self::new(Classifier::builtin())
    }
}

impl<'a> Categories<'a> {
    /// Uses a classifier of your own.
    pub fn new(classifier: &'a Classifier) -> Self {
        Self { classifier, budget: Budget::default(), min_confidence: MIN_CONFIDENCE }
    }

    /// Sets how much of a site may be read.
    #[must_use]
    pub fn budget(self, budget: Budget) -> Self {
        Self { budget, ..self }
    }

    /// Sets the confidence under which the label is [`UNKNOWN`] (0.4).
    #[must_use]
    pub fn min_confidence(self, min_confidence: f32) -> Self {
        Self { min_confidence, ..self }
    }

    /// Reads the site at `home` until its category is clear or the budget is spent.
    ///
    /// # Errors
    /// If the home page cannot be read.
    pub fn classify(&self, fetch: &dyn Fetch, home: &Url) -> Result<Verdict, Error> {
        let labels = self.classifier.labels();
        let mut crawl = Crawl::start(fetch, home, self.budget)?;
        let (mut sums, mut weight) = (vec![0.0; labels.len()], PRIOR_PAGES);
        let (mut seen, mut texts, mut pages) = (HashSet::default(), Vec::new(), Vec::new());
        loop {
            let page = crawl.newest();
            let text = own_text(page, &mut seen);
            let ranked = self.classifier.rank(("", text.as_str()));
            let fullness = (text.len() as f32 / FULL_PAGE_BYTES as f32).min(1.0);
            for (sum, label) in sums.iter_mut().zip(labels) {
                let category = ranked.iter().find(|category| category.label == *label);
                *sum += fullness * category.map_or(0.0, |category| category.confidence);
            }
            weight += fullness;
            let (label, confidence) =
                ranked.into_iter().next().map(|best| (best.label, best.confidence)).unzip();
            pages.push(PageVerdict { url: page.url.clone(), depth: page.depth, label, confidence });
            texts.push(text);
            let is_sure = weight >= ENOUGH_PAGES && sums[best_class(&sums)] / weight >= SURE;
            if is_sure || !crawl.advance(true) {
                break;
            }
        }
        let (label, confidence) = (&labels[best_class(&sums)], sums[best_class(&sums)] / weight);
        let agreeing = texts.iter().zip(&pages).filter(|(_, page)| page.label.as_ref() == Some(label));
        let agreeing: String = agreeing.map(|(text, _)| text.as_str()).collect();
        let evidence = self.classifier.explain(("", agreeing.as_str()), EVIDENCE_WORDS);
        let verdict = Verdict {
            label: if confidence > 0.0 { label.clone() } else { UNKNOWN.into() },
            confidence,
            pages_read: crawl.site.pages_read,
            bytes_read: crawl.site.bytes_read,
            evidence: evidence.into_iter().map(|word| word.text).collect(),
            pages,
            failures: crawl.site.failures,
        };
        Ok(verdict.or_unknown(self.min_confidence))
    }
}

/// The blocks that no earlier page had, which leaves out the menus.
fn own_text(page: &SitePage, seen: &mut HashSet<String>) -> String {
    let mut text = String::new();
    for block in &page.blocks {
        let line = webmine_text::with_single_spaces(&block.text);
        if !line.is_empty() && seen.insert(line.clone()) && text.len() < MAX_BYTES {
            text.extend([&line[..line.floor_char_boundary(MAX_BYTES)], "\n"]);
        }
    }
    text
}
