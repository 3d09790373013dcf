//! A text as a few short passages, and the features of each.
//!
//! The built-in model learned from headlines and sentences, so it reads an article in pieces of that size.

use std::ops::Range;

use webmine_text::sentence_ranges;

use super::lexicon::{Lexicon, Role};
use super::rules::{Kind, Phrase, phrases};
use super::scorer::{Features, saturate};
use crate::Text;
use crate::features::{for_each_gram, sum_repeats};

/// The most bytes of a passage: 120 ideographs, or 60 words.
const PASSAGE_BYTES: usize = 360;
/// How many passages of a body are read. News leads with its point.
const PASSAGES: usize = 4;
/// The most bytes of a first line that is read as the headline of a text without a title.
const HEADLINE_BYTES: usize = 180;
/// The weight of the first passage of a body, where that of the headline is 1.
const LEAD: f32 = 0.4;
/// What the weight is multiplied by from each passage to the next.
const FADING: f32 = 0.5;
/// The phrases of a passage of more bytes than this are damped, so that it does not leave neutral by length alone.
const SHORT: f32 = 90.0;
/// The kinds of phrase that have a good and a bad cue each.
const KINDS: [Kind; 6] =
    [Kind::Mild, Kind::Plain, Kind::Strong, Kind::Change, Kind::Reversed, Kind::Emoticon];

/// A piece of a text.
pub(super) struct Passage<'a> {
    pub text: &'a str,
    /// Its share of the text's tone. The shares add up to 1.
    pub share: f32,
}

/// The headline and the first passages of the body, each of whole sentences where those are short enough.
pub(super) fn passages(text: Text<'_>) -> Vec<Passage<'_>> {
    let (mut title, mut body) = (text.title.trim(), text.body.trim());
    if title.is_empty() {
        (title, body) =
            body.split_once('\n').filter(|(line, _)| line.len() <= HEADLINE_BYTES).unwrap_or(("", body));
    } else if body.is_empty() && title.len() > PASSAGE_BYTES {
        (title, body) = ("", title);
    }
    let mut passages = Vec::new();
    if !title.is_empty() {
        passages.push(Passage { text: &title[..title.floor_char_boundary(PASSAGE_BYTES)], share: 1.0 });
    }
    let mut share = LEAD;
    for _ in 0..PASSAGES {
        body = body.trim_start();
        if body.is_empty() {
            break;
        }
        let (text, rest) = body.split_at(first_passage(body));
        passages.push(Passage { text, share: share * (text.len() as f32 / SHORT).min(1.0) });
        (body, share) = (rest, share * FADING);
    }
    let total: f32 = passages.iter().map(|passage| passage.share).sum();
    passages.iter_mut().for_each(|passage| passage.share /= total);
    passages
}

/// The length of the first passage of a text.
fn first_passage(text: &str) -> usize {
    if text.len() <= PASSAGE_BYTES {
        return text.len();
    }
    let window = &text[..text.floor_char_boundary(PASSAGE_BYTES)];
    let last_sentence = sentence_ranges(window).last().map(|sentence| sentence.start);
    let is_late = |end: &usize| *end >= PASSAGE_BYTES / 3;
    last_sentence
        .filter(is_late)
        .or_else(|| window.rfind([' ', '，']).filter(is_late))
        .unwrap_or(window.len())
}

/// What the lexicon finds in a passage.
pub(super) struct Reading<'a> {
    text: &'a str,
    pub phrases: Vec<Phrase>,
    /// How many words mark it as routine.
    routine: usize,
    /// The bytes of the user's words, in order.
    custom: Vec<Range<usize>>,
}

impl<'a> Reading<'a> {
    pub fn new(lexicon: &Lexicon, text: &'a str) -> Self {
        let mut found = lexicon.find(text);
        let all = found.len();
        found.retain(|found| found.role != Role::Routine);
        let custom = found.iter().filter(|found| matches!(found.role, Role::Custom(_)));
        let custom = custom.map(|found| found.bytes.clone()).collect();
        let mut phrases = phrases(&found);
        for phrase in &mut phrases {
            if phrase.kind != Kind::Custom && !text[phrase.bytes.clone()].ends_with(char::is_alphanumeric) {
                phrase.kind = Kind::Emoticon;
            }
        }
        Self { text, phrases, routine: all - found.len(), custom }
    }

    /// Whether any of these bytes are of a word of the user's, about which the model's n-grams have no say.
    pub fn is_custom(&self, bytes: &Range<usize>) -> bool {
        let next = self.custom.partition_point(|word| word.end <= bytes.start);
        self.custom.get(next).is_some_and(|word| word.start < bytes.end)
    }

    /// The text with spaces in place of the user's words.
    pub fn without_custom(&self) -> String {
        self.text.char_indices().map(|(at, c)| if self.is_custom(&(at..at + 1)) { ' ' } else { c }).collect()
    }

    pub fn features(&self) -> Features {
        let mut counts = Vec::with_capacity(self.text.len() + 16);
        for_each_gram(self.text, |key, bytes| {
            if self.custom.is_empty() || !self.is_custom(&bytes) {
                counts.push((key, 1.0));
            }
        });
        sum_repeats(&mut counts);
        Features { counts, cues: self.cues(None) }
    }

    /// The good and the bad total of each kind of phrase and of all, their balance, and the routine words; `without`
    /// the phrase of that number.
    pub fn cues(&self, without: Option<usize>) -> Vec<f32> {
        let damping = (self.text.len() as f32 / SHORT).max(1.0).sqrt();
        let mut totals = [[0.0; 2]; KINDS.len()];
        for (number, phrase) in self.phrases.iter().enumerate() {
            if let Some(kind) = KINDS.iter().position(|&kind| kind == phrase.kind)
                && Some(number) != without
            {
                totals[kind][usize::from(phrase.weight < 0.0)] += phrase.weight.abs() / damping;
            }
        }
        let [good, bad] = [0, 1].map(|side| totals.iter().map(|total| total[side]).sum::<f32>());
        let mut cues: Vec<f32> = totals.as_flattened().iter().map(|&total| saturate(total)).collect();
        cues.extend([good, bad, (good - bad).max(0.0), (bad - good).max(0.0)].map(saturate));
        cues.push(saturate(self.routine as f32 / damping));
        cues
    }

    /// From -1 to 1, how far the good phrases outweigh the bad; `without` the phrase of that number.
    pub fn balance(&self, without: Option<usize>) -> f32 {
        let counted = self.phrases.iter().enumerate().filter(|&(number, _)| Some(number) != without);
        let sum: f32 = counted.map(|(_, phrase)| phrase.weight).sum();
        saturate(sum.abs()).copysign(sum)
    }

    /// The summed weights of the user's words.
    pub fn custom_weight(&self) -> f32 {
        self.phrases.iter().filter(|phrase| phrase.kind == Kind::Custom).map(|phrase| phrase.weight).sum()
    }
}
