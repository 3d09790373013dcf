use serde::Serialize;
use webmine_core::Url;

use crate::Failure;

/// The label of a site that no class fits well enough.
pub const UNKNOWN: &str = "unknown";

/// A site's class, and what it rests on.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The likeliest of the model's labels, or [`UNKNOWN`].
    pub label: String,
    /// The likeliest label's probability. A trained model's is calibrated on sites that were held out.
    pub confidence: f32,
    /// Every page that was opened, whether or not it was used.
    pub pages_read: usize,
    /// Their size.
    pub bytes_read: usize,
    /// The terms that speak most for the label and against the next likeliest, best first.
    pub evidence: Vec<String>,
    /// The distinct pages in the order that they were read.
    pub pages: Vec<PageVerdict>,
    /// The links within the site that gave no page.
    pub failures: Vec<Failure>,
}

impl Verdict {
    /// The same verdict with the label [`UNKNOWN`], if its confidence is under `least`.
    #[must_use]
    pub fn or_unknown(self, least: f32) -> Self {
        if self.confidence < least {
            Self { label: UNKNOWN.into(), evidence: Vec::new(), ..self }
        } else {
            self
        }
    }
}

/// One page's class.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct PageVerdict {
    /// Its address.
    pub url: Url,
    /// The number of links between the home page and it.
    pub depth: usize,
    /// Its likeliest label; `None` if it has no known word, is noise or was pruned.
    pub label: Option<String>,
    /// That label's probability. Pages have no labels to calibrate on, so it ranks them and no more.
    pub confidence: Option<f32>,
}
