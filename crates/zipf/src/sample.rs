//! What the queries have returned so far: all that a policy may know.

use foldhash::HashMap;

use crate::for_each_word;

/// Two result lists show the site's cap if the shorter is this percentage of the longer, and that is so long.
const CAP_PERCENT: usize = 98;
const MIN_CAP: usize = 5;

/// A word of a [`Sample`], numbered from 0 in the order met.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct WordId(pub(crate) u32);

/// A document of a [`Sample`], numbered from 0 in the order added.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct DocumentId(u32);

impl WordId {
    /// The number, as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

impl DocumentId {
    /// The number, as an index.
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

#[derive(Debug, Clone)]
struct Document {
    words: Box<[WordId]>,
    times: u32,
}

/// The documents and words met so far. Its methods panic on an id from a larger sample.
#[derive(Debug, Clone, Default)]
pub struct Sample {
    ids: HashMap<Box<str>, WordId>,
    spellings: Vec<Box<str>>,
    document_frequencies: Vec<u32>,
    sent: Vec<bool>,
    documents: Vec<Document>,
    queries: Vec<(WordId, usize)>,
    stated: HashMap<WordId, usize>,
    cap: Option<usize>,
}

impl Sample {
    /// Every word that was suggested, sent or met in a document, in that order of meeting.
    pub fn words(&self) -> impl ExactSizeIterator<Item = WordId> + DoubleEndedIterator + use<> {
        (0..self.spellings.len() as u32).map(WordId)
    }

    /// The [`words`](Self::words) that were not sent yet.
    pub fn unsent(&self) -> impl DoubleEndedIterator<Item = WordId> {
        self.words().filter(|&word| !self.is_sent(word))
    }

    /// How a word is written.
    pub fn spelling(&self, word: WordId) -> &str {
        &self.spellings[word.index()]
    }

    /// Whether it was a query.
    pub fn is_sent(&self, word: WordId) -> bool {
        self.sent[word.index()]
    }

    /// How many of the returned documents hold it.
    pub fn document_frequency(&self, word: WordId) -> u32 {
        self.document_frequencies[word.index()]
    }

    /// A document's words in the order of their ids, each once.
    pub fn words_of(&self, document: DocumentId) -> &[WordId] {
        &self.documents[document.index()].words
    }

    /// How many queries have returned a document.
    pub fn times_returned(&self, document: DocumentId) -> u32 {
        self.documents[document.index()].times
    }

    /// The queries in the order sent, each with the number of documents that it returned.
    pub fn queries(&self) -> &[(WordId, usize)] {
        &self.queries
    }

    /// How many hits the site said that a query has.
    pub fn stated(&self, query: WordId) -> Option<usize> {
        self.stated.get(&query).copied()
    }

    /// The most results that the site seems to show: the longest list, once a second is within 2% of it.
    pub fn cap(&self) -> Option<usize> {
        self.cap
    }

    pub(crate) fn find(&self, word: &str) -> Option<WordId> {
        self.ids.get(word).copied()
    }

    pub(crate) fn intern(&mut self, word: &str) -> WordId {
        if let Some(id) = self.find(word) {
            return id;
        }
        let id = WordId(self.spellings.len() as u32);
        self.ids.insert(word.into(), id);
        self.spellings.push(word.into());
        self.document_frequencies.push(0);
        self.sent.push(false);
        id
    }

    pub(crate) fn add(&mut self, text: &str) -> DocumentId {
        let mut words = Vec::new();
        for_each_word(text, |word| words.push(self.intern(word)));
        words.sort_unstable();
        words.dedup();
        self.documents.push(Document { words: words.into(), times: 0 });
        DocumentId(self.documents.len() as u32 - 1)
    }

    pub(crate) fn record(&mut self, query: WordId, results: &[DocumentId], stated: Option<usize>) {
        if let Some(hits) = stated {
            self.stated.insert(query, hits);
        }
        self.sent[query.index()] = true;
        self.queries.push((query, results.len()));
        for result in results {
            let document = &mut self.documents[result.index()];
            document.times += 1;
            if document.times == 1 {
                for word in &document.words {
                    self.document_frequencies[word.index()] += 1;
                }
            }
        }
        let lengths = || self.queries.iter().map(|&(_, returned)| returned);
        let longest = lengths().max().unwrap_or(0);
        let repeated = lengths().filter(|length| length * 100 >= longest * CAP_PERCENT).count() > 1;
        self.cap = (repeated && longest >= MIN_CAP).then_some(longest);
    }
}
