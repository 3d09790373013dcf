//! A [`Segmented`] text from another tokenizer's words.

use std::ops::Range;

use crate::segmented::{Entry, Sentence};
use crate::{Error, Kind, Pos, Segmented, StopWords, push_folded, tokens};

impl Segmented {
    /// A text cut by a tokenizer of your own, which needs no dictionary of ours.
    ///
    /// `cut` is given the title and then each sentence, and returns its tokens in order and as they are written.
    /// Tag them [`Pos::Unknown`] if you have no tagger. What it leaves out, such as punctuation, is cut as
    /// [`tokens`] does.
    ///
    /// ```
    /// use webmine_text::{Pos, Segmented, StopWords};
    ///
    /// let cut = |sentence: &'static str| sentence.split(' ').map(|word| (word, Pos::Unknown));
    /// let text = Segmented::from_tokens("臺灣 發展 AI", "", &StopWords::default(), cut)?;
    /// assert_eq!(text.words().map(|word| word.term).collect::<Vec<_>>(), ["台湾", "发展", "ai"]);
    /// # Ok::<(), webmine_text::Error>(())
    /// ```
    ///
    /// # Errors
    /// If a token is not in its sentence, as a stem or a lower-cased word may not be.
    pub fn from_tokens<'a, S: AsRef<str>, I: IntoIterator<Item = (S, Pos)>>(
        title: &'a str,
        body: &'a str,
        stop_words: &StopWords,
        mut cut: impl FnMut(&'a str) -> I,
    ) -> Result<Self, Error> {
        let mut result = Ok(());
        let text = Self::by_sentence(title, body, stop_words, |sentence, out| {
            if result.is_ok() {
                let words = cut(sentence.text);
                result = Writer { sentence, out, end: 0 }.write(words);
            }
        });
        result.map(|()| text)
    }
}

/// Adds the tokens of one sentence.
struct Writer<'a> {
    sentence: Sentence<'a>,
    out: &'a mut Segmented,
    /// Where the last token ended in the sentence.
    end: usize,
}

impl Writer<'_> {
    fn write<S: AsRef<str>>(mut self, words: impl IntoIterator<Item = (S, Pos)>) -> Result<(), Error> {
        let text = self.sentence.text;
        for (word, pos) in words {
            let word = word.as_ref().trim();
            let Some(first) = tokens(word).next() else { continue };
            let start = self.end + text[self.end..].find(word).ok_or_else(|| Error::Token(word.into()))?;
            self.fill_up_to(start);
            let is_mark = first.kind == Kind::Punctuation && first.text == word;
            let pos = if pos == Pos::Unknown && (is_mark || first.kind != Kind::Punctuation) {
                untagged(first.kind)
            } else {
                pos
            };
            self.push(start..start + word.len(), pos);
        }
        self.fill_up_to(text.len());
        Ok(())
    }

    fn fill_up_to(&mut self, end: usize) {
        let start = self.end;
        for piece in tokens(&self.sentence.text[start..end]) {
            self.push(start + piece.start..start + piece.range().end, untagged(piece.kind));
        }
    }

    fn push(&mut self, range: Range<usize>, pos: Pos) {
        let Segmented { folded, entries, .. } = self.out;
        if range.start == 0 || range.start != self.end {
            folded.push(' ');
        }
        let from = folded.len();
        push_folded(folded, &self.sentence.text[range.clone()]);
        self.end = range.end;
        let Sentence { offset, number, .. } = self.sentence;
        entries.push(Entry::new(offset + range.start..offset + range.end, from..folded.len(), number, pos));
    }
}

fn untagged(kind: Kind) -> Pos {
    match kind {
        Kind::Han => Pos::Unknown,
        Kind::Word => Pos::Latin,
        Kind::Number => Pos::Numeral,
        Kind::Punctuation => Pos::Punctuation,
    }
}

#[cfg(all(test, feature = "jieba"))]
mod tests {
    use super::*;
    use crate::Segmenter;

    #[test]
    fn the_segmenters_own_words_give_its_text() {
        let (title, body) = ("臺灣渡輪停航", "The ferry's engine failed. 港口下午3点恢复通航！");
        let segmenter = Segmenter::new();
        let words = |sentence| {
            let text = segmenter.segment(sentence, "");
            text.words().map(|word| (text.surface(&word).to_owned(), word.pos)).collect::<Vec<_>>()
        };
        let own = Segmented::from_tokens(title, body, &StopWords::default(), words).unwrap();
        let built_in = segmenter.segment(title, body);
        assert_eq!(own.tokens().collect::<Vec<_>>(), built_in.tokens().collect::<Vec<_>>());
        assert_eq!(own.phrase(0..own.len()), built_in.phrase(0..own.len()));
    }

    #[test]
    fn a_token_that_is_not_in_the_text_is_named() {
        let result = Segmented::from_tokens("Ferries", "", &StopWords::none(), |_| [("ferry", Pos::Noun)]);
        assert_eq!(result.unwrap_err(), Error::Token("ferry".into()));
    }
}
