//! A title and a body, cut into words.

use std::ops::Range;

use crate::{Numbering, Pos, StopWords, Term, TermKey, sentence_ranges};

/// Cuts texts into words for every later stage. `Segmenter` is the built-in one, and a closure is one too.
pub trait Segment: Send + Sync {
    /// Cuts a title and a body, either of which may be empty.
    fn segment(&self, title: &str, body: &str) -> Segmented;
}

impl<F: Fn(&str, &str) -> Segmented + Send + Sync> Segment for F {
    fn segment(&self, title: &str, body: &str) -> Segmented {
        self(title, body)
    }
}

impl std::fmt::Debug for dyn Segment {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Segment")
    }
}

/// A title and a body, cut into words once for every stage that reads them.
#[derive(Debug, Clone, Default)]
pub struct Segmented {
    /// The title, then the body.
    pub(crate) original: String,
    pub(crate) title_len: usize,
    /// Every token's term, with one space wherever the text has a gap.
    pub(crate) folded: String,
    pub(crate) entries: Vec<Entry>,
    title_tokens: usize,
    terms: Vec<Term>,
    ids: Numbering,
}

#[derive(Debug, Clone)]
pub(crate) struct Entry {
    /// In the title or in the body.
    pub range: Range<usize>,
    pub term: Range<usize>,
    pub sentence: u32,
    pub pos: Pos,
    /// Until the terms are numbered, whether the stop list applies to it.
    pub stop: bool,
    /// An index of `Segmented::terms`.
    id: u32,
}

impl Entry {
    #[inline]
    pub fn new(range: Range<usize>, term: Range<usize>, sentence: u32, pos: Pos) -> Self {
        Self { range, term, sentence, pos, stop: pos != Pos::Punctuation, id: 0 }
    }
}

/// A word or a punctuation mark of a [`Segmented`] text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, serde::Serialize)]
pub struct Token<'a> {
    /// The folded form.
    pub term: &'a str,
    /// The byte offset at which it starts in the original title or body.
    pub start: usize,
    /// The byte offset at which it ends.
    pub end: usize,
    /// The part of speech.
    pub pos: Pos,
    /// The number of its sentence: 0 for the title, and from 1 in the body.
    pub sentence: u32,
    /// Whether it is on the segmenter's stop list.
    pub stop: bool,
    /// What it shares with the other tokens of its term.
    #[serde(skip)]
    pub info: &'a Term,
}

impl Token<'_> {
    /// Where the token lies in the original title or body.
    #[inline]
    pub fn range(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether it comes from the title.
    #[inline]
    pub fn in_title(&self) -> bool {
        self.sentence == 0
    }

    /// How rare it is in the language at large: see [`idf`](crate::idf).
    #[inline]
    pub fn idf(&self) -> f32 {
        self.info.idf
    }

    /// Whether it is a word or a number.
    #[inline]
    pub fn is_word(&self) -> bool {
        self.pos != Pos::Punctuation
    }

    /// Whether it is neither punctuation, a number nor a stop word.
    #[inline]
    pub fn is_content(&self) -> bool {
        !self.stop && !matches!(self.pos, Pos::Punctuation | Pos::Numeral)
    }
}

/// The title or one sentence of the body.
pub(crate) struct Sentence<'a> {
    pub text: &'a str,
    /// Where it starts in the title or the body.
    pub offset: usize,
    pub number: u32,
}

impl Segmented {
    /// Has `cut` add the tokens of the title, and then those of each sentence.
    pub(crate) fn by_sentence<'a>(
        title: &'a str,
        body: &'a str,
        stop_words: &StopWords,
        mut cut: impl FnMut(Sentence<'a>, &mut Self),
    ) -> Self {
        let bytes = title.len() + body.len();
        let mut out = Self {
            original: [title, body].concat(),
            title_len: title.len(),
            folded: String::with_capacity(bytes + bytes / 16),
            entries: Vec::with_capacity(bytes / 4),
            ..Self::default()
        };
        cut(Sentence { text: title, offset: 0, number: 0 }, &mut out);
        out.title_tokens = out.entries.len();
        for (range, number) in sentence_ranges(body).zip(1..=u32::MAX) {
            cut(Sentence { offset: range.start, text: &body[range], number }, &mut out);
        }
        out.number_terms(stop_words);
        out
    }

    /// Gives each token the id of its term, and looks each term up.
    fn number_terms(&mut self, stop_words: &StopWords) {
        #[derive(Clone, Default)]
        struct Seen {
            text: Range<usize>,
            count: u32,
        }
        self.ids = Numbering::with_capacity(self.entries.len());
        let mut seen = vec![Seen::default(); self.entries.len()];
        for entry in &mut self.entries {
            let id = self.ids.number(TermKey::of(&self.folded[entry.term.clone()]).0);
            seen[id] = Seen { text: entry.term.clone(), count: seen[id].count + 1 };
            entry.id = id as u32;
        }
        let keys = self.ids.keys();
        crate::idf::prefetch(keys);
        let term = |(id, (&key, seen)): (usize, (&u64, Seen))| {
            Term::new(id, TermKey(key), &self.folded[seen.text], seen.count)
        };
        self.terms = keys.iter().zip(seen).enumerate().map(term).collect();
        let is_listed: Vec<bool> = self.terms.iter().map(|term| stop_words.contains_key(term.key)).collect();
        for entry in &mut self.entries {
            entry.stop &= is_listed[entry.id as usize];
        }
    }

    /// The title as it was given.
    #[inline]
    pub fn title(&self) -> &str {
        &self.original[..self.title_len]
    }

    /// The body as it was given.
    #[inline]
    pub fn body(&self) -> &str {
        &self.original[self.title_len..]
    }

    /// The number of tokens.
    #[inline]
    pub fn len(&self) -> usize {
        self.entries.len()
    }

    /// Whether title and body are both blank.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// The token at an index of [`tokens`](Self::tokens).
    #[inline]
    pub fn get(&self, index: usize) -> Option<Token<'_>> {
        self.entries.get(index).map(|entry| self.token(entry))
    }

    /// The title's tokens, then the body's. Punctuation is included, white space is not.
    #[inline]
    pub fn tokens(&self) -> impl DoubleEndedIterator<Item = Token<'_>> + ExactSizeIterator + Clone {
        self.entries.iter().map(|entry| self.token(entry))
    }

    /// The title's tokens.
    pub fn title_tokens(&self) -> impl DoubleEndedIterator<Item = Token<'_>> + ExactSizeIterator + Clone {
        self.entries[..self.title_tokens].iter().map(|entry| self.token(entry))
    }

    /// The body's tokens.
    pub fn body_tokens(&self) -> impl DoubleEndedIterator<Item = Token<'_>> + ExactSizeIterator + Clone {
        self.entries[self.title_tokens..].iter().map(|entry| self.token(entry))
    }

    /// Those tokens of a range of indices that there are.
    #[inline]
    pub fn tokens_in(&self, range: Range<usize>) -> impl ExactSizeIterator<Item = Token<'_>> + Clone {
        let entries = self.entries.get(range.start..range.end.min(self.len())).unwrap_or_default();
        entries.iter().map(|entry| self.token(entry))
    }

    /// Every token but punctuation.
    pub fn words(&self) -> impl Iterator<Item = Token<'_>> + Clone {
        self.tokens().filter(Token::is_word)
    }

    /// The indices of those tokens of a range that pass a test, in order.
    ///
    /// This is much faster than a filter where the outcome cannot be predicted and the test has no branch itself.
    #[inline]
    pub fn positions(&self, range: Range<usize>, mut test: impl FnMut(Token<'_>) -> bool) -> Vec<usize> {
        let tokens = self.tokens_in(range.clone());
        let (mut positions, mut count) = (vec![0; tokens.len()], 0);
        for (token, at) in tokens.zip(range.start..) {
            positions[count] = at;
            count += usize::from(test(token));
        }
        positions.truncate(count);
        positions
    }

    /// The distinct terms, in order of first appearance.
    #[inline]
    pub fn terms(&self) -> &[Term] {
        &self.terms
    }

    /// The term with this folded text, if any token has it.
    #[inline]
    pub fn term(&self, folded: &str) -> Option<&Term> {
        self.terms.get(self.ids.get(TermKey::of(folded).0)?)
    }

    /// A token as it was written; empty for one that is not of this text.
    #[inline]
    pub fn surface(&self, token: &Token<'_>) -> &str {
        let field = if token.in_title() { self.title() } else { self.body() };
        field.get(token.range()).unwrap_or_default()
    }

    /// The folded text of a run of tokens, with one space for each gap; empty if there is no such run.
    #[inline]
    pub fn phrase(&self, tokens: Range<usize>) -> &str {
        match self.entries.get(tokens) {
            Some(run @ [first, ..]) => &self.folded[first.term.start..run[run.len() - 1].term.end],
            _ => "",
        }
    }

    #[inline]
    fn token(&self, entry: &Entry) -> Token<'_> {
        let Entry { ref range, ref term, sentence, pos, stop, id } = *entry;
        // Unlike indexing, this cannot panic, and so costs nothing where the term is not read.
        let term = self.folded.get(term.clone()).unwrap_or_default();
        Token {
            term,
            start: range.start,
            end: range.end,
            pos,
            sentence,
            stop,
            info: &self.terms[id as usize],
        }
    }
}
