//! Word segmentation of mixed Chinese and English text.

use std::sync::OnceLock;

use jieba_rs::Jieba;

use crate::dictionary::Dictionary;
use crate::is_han;
use crate::segmented::{Entry, Sentence};
use crate::stop::listed;
use crate::{Kind, Pos, Segment, Segmented, StopWords, push_folded, tokens};

/// Cuts texts into words. Share one between threads.
///
/// It is cheap to make: jieba's dictionary is loaded when the first ideograph is met, once in a process.
///
/// ```
/// let text = webmine_text::Segmenter::new().segment("臺灣發展AI", "Chips sell.");
/// let terms: Vec<_> = text.words().map(|word| word.term).collect();
/// assert_eq!(terms, ["台湾", "发展", "ai", "chips", "sell"]);
/// ```
#[derive(Debug, Clone, Default)]
pub struct Segmenter {
    jieba: OnceLock<Jieba>,
    dictionary: Dictionary,
    stop_words: StopWords,
}

impl Segmenter {
    /// A segmenter with jieba's dictionary and the built-in stop list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds words to keep whole.
    pub fn words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        words.into_iter().for_each(|word| self.dictionary.add(word.as_ref(), None, Pos::Name));
        self.jieba.take();
        self
    }

    /// Adds the contents of a dictionary file in jieba's form: on each line a word, then perhaps a frequency, then
    /// perhaps a tag. Words may mix scripts and hold spaces (`5G网络`, `New York`).
    pub fn dictionary(mut self, list: &str) -> Self {
        listed(list).for_each(|line| self.dictionary.add_line(line));
        self.jieba.take();
        self
    }

    /// Replaces the stop list.
    pub fn stop_words(mut self, stop_words: StopWords) -> Self {
        self.stop_words = stop_words;
        self
    }

    /// Cuts a title and a body, either of which may be empty.
    pub fn segment(&self, title: &str, body: &str) -> Segmented {
        Segmented::by_sentence(title, body, &self.stop_words, |sentence, out| self.cut(sentence, out))
    }

    fn cut(&self, Sentence { text, offset, number: sentence }: Sentence<'_>, out: &mut Segmented) {
        let (first, mut end) = (out.entries.len(), usize::MAX);
        let (mut pieces, spaced) = (tokens(text), is_letter_spaced(text));
        while let Some(piece) = pieces.next() {
            if piece.start != end {
                out.folded.push(' ');
            }
            end = piece.range().end;
            let (start, from) = (offset + piece.start, out.folded.len());
            push_folded(&mut out.folded, piece.text);
            let pos = match piece.kind {
                Kind::Word => Pos::Latin,
                Kind::Number => Pos::Numeral,
                Kind::Punctuation => Pos::Punctuation,
                Kind::Han if spaced => {
                    // Each letter's bytes in the text, and where its term ends.
                    let mut letters = vec![(piece.range(), out.folded.len() - from)];
                    while let Some(letter) = text[end..]
                        .strip_prefix(' ')
                        .filter(|rest| rest.starts_with(is_han))
                        .and_then(|_| pieces.next())
                    {
                        push_folded(&mut out.folded, letter.text);
                        end = letter.range().end;
                        letters.push((letter.range(), out.folded.len() - from));
                    }
                    let at = |byte| &letters[letters.partition_point(|letter| letter.1 <= byte)].0;
                    out.entries.extend(self.jieba().tag(&out.folded[from..], true).iter().map(|word| {
                        let mut entry = entry(word, start, from, sentence);
                        entry.range = offset + at(word.byte_start).start..offset + at(word.byte_end - 1).end;
                        entry
                    }));
                    continue;
                }
                Kind::Han => {
                    out.entries.extend(
                        self.jieba()
                            .tag(&out.folded[from..], true)
                            .iter()
                            .map(|word| entry(word, start, from, sentence)),
                    );
                    continue;
                }
            };
            out.entries.push(Entry::new(
                start..start + piece.text.len(),
                from..out.folded.len(),
                sentence,
                pos,
            ));
        }
        self.dictionary.join(&out.folded, &mut out.entries, first);
    }

    fn jieba(&self) -> &Jieba {
        self.jieba.get_or_init(|| self.dictionary.jieba())
    }
}

impl Segment for Segmenter {
    fn segment(&self, title: &str, body: &str) -> Segmented {
        self.segment(title, body)
    }
}

/// A word of the run of ideographs that begins at `start` in the text and at `from` in the folded text.
#[inline]
fn entry(word: &jieba_rs::Tag<'_>, start: usize, from: usize, sentence: u32) -> Entry {
    let after = |offset: usize| offset + word.byte_start..offset + word.byte_end;
    Entry::new(after(start), after(from), sentence, Pos::from_tag(word.tag))
}

/// Whether a sentence has six ideographs or more and no two side by side, as on sites that put a space after each.
fn is_letter_spaced(text: &str) -> bool {
    if text.is_ascii() {
        return false;
    }
    let (mut count, mut after_han) = (0, false);
    for han in text.chars().map(is_han) {
        if han && after_han {
            return false;
        }
        (count, after_han) = (count + usize::from(han), han);
    }
    count >= 6
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spaces_between_all_ideographs_cut_no_word() {
        let text = Segmenter::new().segment("", "圖 書 館 今 天 開 放 ， 共 3 層");
        let words: Vec<_> = text.words().map(|word| (word.term, text.surface(&word))).take(3).collect();
        assert_eq!(words, [("图书馆", "圖 書 館"), ("今天", "今 天"), ("开放", "開 放")]);
    }

    #[test]
    fn english_never_loads_the_dictionary() {
        let segmenter = Segmenter::new().dictionary("云计算\nNew York");
        assert_eq!(segmenter.segment("New York — “café”", "It rose 5%.").len(), 10);
        assert!(segmenter.jieba.get().is_none());
    }
}
