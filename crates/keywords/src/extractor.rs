//! The entry point.

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use strum::{Display, EnumString, VariantArray};
use webmine_learn::boost::sigmoid;
use webmine_text::Segmented;

use crate::candidates::Candidates;
use crate::words::Words;
use crate::{Error, Keyword, Model, published, ranker, select, summary};

/// How keywords are scored.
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
    /// `ranker`: a logistic model over words and compounds.
    #[default]
    Ranker,
    /// `weighted-tfidf`: the published TF-IDF weighted by length, part of speech and position, with recombination.
    WeightedTfidf,
}

impl Method {
    fn unknown(name: &str) -> Error {
        Error::UnknownMethod(name.into())
    }
}

/// Finds keywords and summaries. It is cheap to make and to clone, and can be shared between threads.
#[derive(Debug, Clone, Default)]
pub struct Extractor {
    method: Method,
    model: Arc<Model>,
}

impl Extractor {
    /// Sets the method.
    pub fn method(self, method: Method) -> Self {
        Self { method, ..self }
    }

    /// Sets the model. Weighted TF-IDF and summaries use only its document frequencies.
    pub fn model(self, model: Model) -> Self {
        Self { model: Arc::new(model), ..self }
    }

    /// At most `top` keywords, best first. None is a stop word or a near-repeat of a better one.
    pub fn keywords(&self, text: &Segmented, top: usize) -> Vec<Keyword> {
        let words = Words::new(text, self.model.frequencies.as_ref());
        let candidates = Candidates::new(&words);
        if self.method == Method::WeightedTfidf {
            return select::best(&candidates, published::score(&candidates), top);
        }
        let mut keywords = select::best(&candidates, ranker::score(&self.model, &candidates), top);
        keywords.iter_mut().for_each(|keyword| keyword.score = sigmoid(keyword.score));
        keywords
    }

    /// At most `count` sentences of the body that best stand for it, as written and in their order.
    pub fn key_sentences<'a>(&self, text: &'a Segmented, count: usize) -> Vec<&'a str> {
        let words = Words::new(text, self.model.frequencies.as_ref());
        summary::choose(&words, count).into_iter().map(|run| &text.body()[words.range(run)]).collect()
    }

    /// The [`key_sentences`](Self::key_sentences) as one paragraph.
    pub fn summary(&self, text: &Segmented, sentences: usize) -> String {
        let mut summary = String::new();
        for sentence in self.key_sentences(text, sentences) {
            if !summary.is_empty() && !summary.trim_end_matches(['”', '」']).ends_with(['。', '！', '？'])
            {
                summary.push(' ');
            }
            for (at, line) in sentence.lines().enumerate() {
                summary.extend([if at > 0 { " " } else { "" }, line.trim_end()]);
            }
        }
        summary
    }
}
