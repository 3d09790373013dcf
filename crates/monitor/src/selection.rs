//! Which analysed articles a search wants.

use webmine_classify::Polarity;
use webmine_text::fold_str;

use crate::{Record, Standing};

/// Keeps articles by what was learned of them. The default keeps all. Names match in any letter case or script.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Selection {
    /// The tones that are wanted: towards `subject` if there is one, and otherwise of the whole article.
    pub tones: Vec<Polarity>,
    /// The name of a configured topic, or the id of a found one.
    pub topic: Option<String>,
    /// The name of a configured subject.
    pub subject: Option<String>,
}

impl Selection {
    /// Whether an article is wanted.
    pub fn keeps(&self, record: &Record, standing: Standing<'_>) -> bool {
        let notes = &record.notes;
        let is_same = |a: &str, b: &str| fold_str(a) == fold_str(b);
        let tone = match &self.subject {
            None => notes.tone,
            Some(subject) => match notes.subject_tones.iter().find(|(name, _)| is_same(name, subject)) {
                Some((_, note)) => Some(note.tone),
                None => return false,
            },
        };
        let is_on = |topic: &String| {
            standing.topic == topic || notes.on_topics.iter().any(|name| is_same(name, topic))
        };
        (self.tones.is_empty() || tone.is_some_and(|tone| self.tones.contains(&tone)))
            && self.topic.as_ref().is_none_or(is_on)
    }
}
