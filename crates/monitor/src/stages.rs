//! What can be learned from one article alone.

use std::cell::LazyCell;

use webmine_classify::{Classifier, ToneAnalyzer};
use webmine_names::Subjects;
use webmine_opinion::{Profile, facts};
use webmine_rss::Topic;
use webmine_text::Segmented;

use crate::Record;

const KEYWORDS: usize = 10;
const SUMMARY_SENTENCES: usize = 2;

/// One step of a [`Pipeline`](crate::Pipeline). A closure is one too.
pub trait Stage: Send + Sync {
    /// Adds to a record what its words tell.
    fn run(&self, text: &Segmented, record: &mut Record);
}

impl<F: Fn(&Segmented, &mut Record) + Send + Sync> Stage for F {
    fn run(&self, text: &Segmented, record: &mut Record) {
        self(text, record);
    }
}

/// The built-in stages, in the order that they run. Keywords, a summary, a label or a tone that a record already has
/// is the user's own, and stays.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, strum::VariantArray)]
#[non_exhaustive]
pub enum Builtin {
    /// Sets `credit` from a dateline or a source line, where the article has none.
    Credit,
    /// Sets `names`.
    Names,
    /// Sets `keywords`.
    Keywords,
    /// Sets `summary`.
    Summary,
    /// Sets `label` and `confidence`.
    Category,
    /// Sets `tone` and `tone_score`.
    Tone,
    /// Sets `subject_tones`.
    Subjects,
    /// Sets `facts`.
    Facts,
    /// Sets `on_topics`.
    OnTopics,
    /// Sets the profile, without which each story is an event and a topic of its own.
    Profile,
}

/// What the built-in stages work with.
#[derive(Debug)]
pub(crate) struct Models {
    pub keywords: webmine_keywords::Extractor,
    pub classifier: Option<Classifier>,
    pub tone: ToneAnalyzer,
    pub topics: Vec<Topic>,
    pub subjects: Subjects,
}

impl Models {
    pub fn classifier(&self) -> &Classifier {
        self.classifier.as_ref().unwrap_or_else(|| Classifier::builtin())
    }

    /// Runs these stages in turn.
    pub fn run(&self, stages: &[Builtin], text: &Segmented, record: &mut Record) {
        let (notes, reading) = (&mut record.notes, LazyCell::new(|| self.keywords.read(text)));
        for stage in stages {
            match stage {
                Builtin::Credit if record.article.credit.is_some() => {}
                Builtin::Credit => {
                    record.article.credit = webmine_names::credit(text.body()).map(str::to_owned)
                }
                Builtin::Names => notes.names = webmine_names::find(text),
                Builtin::Keywords if notes.keywords.is_empty() => {
                    let keywords = reading.keywords(KEYWORDS);
                    notes.keywords = keywords.into_iter().map(|keyword| keyword.text).collect();
                }
                Builtin::Summary if notes.summary.is_empty() => {
                    notes.summary = reading.summary(SUMMARY_SENTENCES)
                }
                Builtin::Keywords | Builtin::Summary => {}
                Builtin::Category => {
                    if let Some(found) = self.classifier().classify(text)
                        && *notes.label.get_or_insert_with(|| found.label.clone()) == found.label
                    {
                        notes.confidence = Some(found.confidence);
                    }
                }
                Builtin::Tone => {
                    let found = self.tone.analyze(text);
                    let tone = *notes.tone.get_or_insert(found.polarity);
                    notes.tone_score = Some(if tone == found.polarity { found.score } else { tone.sign() });
                }
                Builtin::Subjects => {
                    notes.subject_tones = crate::subjects::notes(self.subjects.iter(), &self.tone, text)
                }
                Builtin::Facts => notes.facts = facts::find(text, record.article.published),
                Builtin::OnTopics => {
                    let topics = Topic::matching(&self.topics, text);
                    notes.on_topics = topics.iter().map(|topic| topic.name().to_owned()).collect();
                }
                Builtin::Profile => record.profile = Profile::new(text),
            }
        }
    }
}
