//! A tone model: a base, and the corrections that are added to it.

use serde::{Deserialize, Serialize};
use webmine_text::Polarity;

use super::lexicon::Lexicon;
use super::scorer::Scorer;
use super::span::{Named, Sentence, Span};
use super::subject::{Pooled, statements};
use super::verdict::{POLARITIES, Scores, SubjectTone, Tone};
use super::whole::Reader;
use crate::{Evidence, Text};

/// How many sentences are given for the tone towards a subject.
const SENTENCES_SHOWN: usize = 3;

/// The weights of a model. A corrected one holds its own copy of the base, so a later built-in one does not move it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub(super) struct Layers {
    /// Scores passages.
    pub text: Scorer,
    /// Scores sentences about a subject.
    pub subject: Scorer,
    pub text_correction: Option<Scorer>,
    pub subject_correction: Option<Scorer>,
}

impl Layers {
    pub fn scorers(&self) -> impl Iterator<Item = &Scorer> {
        [&self.text, &self.subject].into_iter().chain(&self.text_correction).chain(&self.subject_correction)
    }

    pub fn set_sharpness(&mut self, sharpness: f32) {
        let corrections = self.text_correction.iter_mut().chain(&mut self.subject_correction);
        for scorer in [&mut self.text, &mut self.subject].into_iter().chain(corrections) {
            scorer.model.sharpness = sharpness;
        }
    }

    pub fn reader<'a>(&'a self, lexicon: &'a Lexicon) -> Reader<'a> {
        Reader { lexicon, scorer: &self.text }
    }

    pub fn analyze(&self, lexicon: &Lexicon, text: Text<'_>) -> Tone {
        let whole = self.reader(lexicon).read(text);
        let (mut scores, mut known, mut sharpness) = (whole.scores, whole.known, self.text.sharpness());
        if let Some(correction) = &self.text_correction {
            let (added, knows) = correction.score(&whole.features(text));
            (scores, known, sharpness) = (scores + added, known || knows, correction.sharpness());
        }
        if known { scores.tone(sharpness) } else { Tone::NONE }
    }

    /// The lexicon's phrases, each with the pull of the words inside it, and then the other words.
    pub fn explain(&self, lexicon: &Lexicon, text: Text<'_>) -> Vec<Evidence> {
        let (mut evidence, mut words) = self.reader(lexicon).explain(text);
        if let Some(correction) = &self.text_correction {
            words.extend(correction.model.pulls(text, &POLARITIES.map(Polarity::sign)));
        }
        let phrases = evidence.len();
        for word in words {
            match evidence[..phrases].iter_mut().find(|phrase| phrase.text.contains(&word.text)) {
                Some(phrase) => phrase.weight += word.weight,
                None => evidence.push(word),
            }
        }
        evidence
    }

    pub fn towards(
        &self,
        lexicon: &Lexicon,
        text: Text<'_>,
        subjects: &[impl AsRef<[Span]>],
    ) -> Vec<Option<SubjectTone>> {
        let named = Named::new(text, subjects);
        let overall = std::cell::LazyCell::new(|| self.reader(lexicon).read(text).scores);
        let judge = |subject| {
            let sentences = named.sentences(subject);
            (!sentences.is_empty()).then(|| self.judge(lexicon, text, *overall, &sentences))
        };
        (0..subjects.len()).map(judge).collect()
    }

    fn judge(
        &self,
        lexicon: &Lexicon,
        text: Text<'_>,
        overall: Scores,
        sentences: &[Sentence<'_>],
    ) -> SubjectTone {
        let statements = statements(self.reader(lexicon), text, overall, sentences);
        let pooled = Pooled::new(&self.subject, &statements);
        let (mut scores, mut sharpness) = (pooled.scores, self.subject.sharpness());
        if let Some(correction) = &self.subject_correction {
            scores += correction.score(&pooled.features(&statements, text, overall)).0;
            sharpness = correction.sharpness();
        } else if let Some(correction) = &self.text_correction {
            // What users taught about whole texts also holds for the words that are about the subject.
            for (statement, &(_, share)) in statements.iter().zip(&pooled.parts) {
                let own = Text::from(&statement.own_text);
                let features = self.reader(lexicon).read(own).features(own);
                scores += correction.score(&features).0 * share;
            }
        }
        let Tone { polarity, score } = scores.tone(sharpness);
        let support = |&(scores, share): &(Scores, f32)| share * scores.shares().of(polarity);
        let mut ranked: Vec<_> = pooled.parts.iter().map(support).zip(sentences).collect();
        ranked.sort_by(|a, b| b.0.total_cmp(&a.0));
        let sentences = ranked.iter().take(SENTENCES_SHOWN).map(|(_, sentence)| sentence.text.to_owned());
        SubjectTone { tone: polarity, score, sentences: sentences.collect() }
    }
}
