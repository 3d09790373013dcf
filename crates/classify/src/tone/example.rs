//! A labelled text.

use webmine_text::Polarity;

use super::span::Span;
use crate::Text;

/// A text with its tone, the tones towards its subjects, or both. A pair of text and [`Polarity`] converts into one.
#[derive(Debug, Clone)]
pub struct ToneExample<'a> {
    pub(super) text: Text<'a>,
    pub(super) tone: Option<Polarity>,
    pub(super) subjects: Vec<Vec<Span>>,
    pub(super) subject_tones: Vec<Polarity>,
}

impl<'a> ToneExample<'a> {
    /// A text with no label yet.
    pub fn new(text: impl Into<Text<'a>>) -> Self {
        Self { text: text.into(), tone: None, subjects: Vec::new(), subject_tones: Vec::new() }
    }

    /// Sets the tone of the whole text.
    pub fn tone(self, tone: Polarity) -> Self {
        Self { tone: Some(tone), ..self }
    }

    /// Adds a subject by the places where it is named, and the tone towards it. One with no place teaches nothing.
    pub fn subject(mut self, spans: Vec<Span>, tone: Polarity) -> Self {
        self.subjects.push(spans);
        self.subject_tones.push(tone);
        self
    }
}

impl<'a, T: Into<Text<'a>>> From<(T, Polarity)> for ToneExample<'a> {
    fn from((text, tone): (T, Polarity)) -> Self {
        Self::new(text).tone(tone)
    }
}
