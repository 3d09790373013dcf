//! Word segmentation of mixed Chinese and English text.

use std::sync::OnceLock;

use jieba_rs::Jieba;

use crate::segmented::Entry;
use crate::{Kind, Pos, Segmented, StopWords, fold_str, push_folded, sentence_ranges, tokens};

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
    words: Vec<String>,
    stop_words: StopWords,
}

impl Segmenter {
    /// A segmenter with jieba's dictionary and the built-in stop list.
    pub fn new() -> Self {
        Self::default()
    }

    /// Adds words to keep whole.
    pub fn words(mut self, words: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        self.words.extend(words.into_iter().map(|word| fold_str(word.as_ref())));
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
        let bytes = title.len() + body.len();
        let mut out = Segmented {
            original: [title, body].concat(),
            title_len: title.len(),
            terms: String::with_capacity(bytes),
            entries: Vec::with_capacity(bytes / 4),
            title_tokens: 0,
        };
        self.cut(title, 0, 0, &mut out);
        out.title_tokens = out.entries.len();
        for (range, sentence) in sentence_ranges(body).zip(1..=u32::MAX) {
            self.cut(&body[range.clone()], range.start, sentence, &mut out);
        }
        out
    }

    fn cut(&self, text: &str, offset: usize, sentence: u32, out: &mut Segmented) {
        for piece in tokens(text) {
            let (start, from) = (offset + piece.start, out.terms.len());
            push_folded(&mut out.terms, piece.text);
            let folded = &out.terms[from..];
            let pos = match piece.kind {
                Kind::Word => Pos::Latin,
                Kind::Number => Pos::Numeral,
                Kind::Punctuation => Pos::Punctuation,
                Kind::Han => {
                    out.entries.extend(self.jieba().tag(folded, true).iter().map(|word| Entry {
                        range: start + word.byte_start..start + word.byte_end,
                        term: from + word.byte_start..from + word.byte_end,
                        sentence,
                        pos: Pos::from_tag(word.tag),
                        stop: self.stop_words.contains(word.word),
                    }));
                    continue;
                }
            };
            let stop = pos != Pos::Punctuation && self.stop_words.contains(folded);
            let (range, term) = (start..start + piece.text.len(), from..out.terms.len());
            out.entries.push(Entry { range, term, sentence, pos, stop });
        }
    }

    fn jieba(&self) -> &Jieba {
        self.jieba.get_or_init(|| {
            let mut jieba = Jieba::new();
            for word in &self.words {
                jieba.add_word(word, None, Some("nz"));
            }
            jieba
        })
    }
}
