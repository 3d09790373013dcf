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

    /// Counts a text's words once, for a caller that wants both its keywords and its summary.
    pub fn read<'a>(&'a self, text: &'a Segmented) -> Reading<'a> {
        Reading { extractor: self, words: Words::new(text, self.model.frequencies.as_ref()) }
    }

    /// At most `top` keywords, best first. None is a stop word or a near-repeat of a better one.
    pub fn keywords(&self, text: &Segmented, top: usize) -> Vec<Keyword> {
        self.read(text).keywords(top)
    }

    /// At most `count` sentences of the body that best stand for it, as written and in their order.
    pub fn key_sentences<'a>(&self, text: &'a Segmented, count: usize) -> Vec<&'a str> {
        key_sentences(&Words::new(text, self.model.frequencies.as_ref()), count)
    }

    /// The [`key_sentences`](Self::key_sentences) as one paragraph.
    pub fn summary(&self, text: &Segmented, sentences: usize) -> String {
        self.read(text).summary(sentences)
    }
}

/// A text that an extractor has [read](Extractor::read).
#[derive(Debug)]
pub struct Reading<'a> {
    extractor: &'a Extractor,
    words: Words<'a>,
}

impl Reading<'_> {
    /// As [`Extractor::keywords`].
    pub fn keywords(&self, top: usize) -> Vec<Keyword> {
        let candidates = Candidates::new(&self.words);
        if self.extractor.method == Method::WeightedTfidf {
            return select::best(&candidates, published::score(&candidates), top);
        }
        let mut keywords = select::best(&candidates, ranker::score(&self.extractor.model, &candidates), top);
        for keyword in &mut keywords {
            keyword.score = sigmoid(keyword.score);
        }
        keywords
    }

    /// As [`Extractor::summary`].
    pub fn summary(&self, sentences: usize) -> String {
        let mut summary = String::new();
        for sentence in key_sentences(&self.words, sentences) {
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

fn key_sentences<'a>(words: &Words<'a>, count: usize) -> Vec<&'a str> {
    summary::choose(words, count).into_iter().map(|run| &words.text.body()[words.range(run)]).collect()
}
