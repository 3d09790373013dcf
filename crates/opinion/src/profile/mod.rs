//! What grouping needs to remember of an article.

mod embedding;
mod marks;

use serde::{Deserialize, Serialize};
use webmine_learn::sparse::SparseVector;
use webmine_text::{MAX_IDF, Pos, Segmented, Token};
use xxhash_rust::xxh3::xxh3_64;

pub(crate) use self::marks::{ROLE_BITS, Role};

/// More terms than this add time but, on long stories, no accuracy.
const TERMS: usize = 40;
/// Only this many bytes of a body are read: news says what happened first.
const LEAD_BYTES: usize = 1500;
/// A word counts 1 at the start of the body, and a half this many bytes in.
const FADE_BYTES: f32 = 600.0;
const TITLE_COUNT: f32 = 2.0;
/// Names hold a story together, where common nouns only make a theme. Capitals stand in for a tagger.
const NAME: f32 = 1.5;
/// Places more common than this are countries and provinces, which have many stories at a time.
const REGION_IDF: f32 = 7.0;
/// Latin words are cut to this many letters, so that "arrested" meets "arrests".
const STEM: usize = 6;

/// An article's most telling terms and the names it is about, hashed: under 600 bytes, whatever its length.
///
/// It depends on no other article, so it can be made on any thread or machine, stored, and used after the
/// text is gone.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(from = "Vec<(u32, u8)>", into = "Vec<(u32, u8)>")]
pub struct Profile {
    /// By ascending hash; no weight is 0.
    terms: Box<[(u32, u8)]>,
    /// Ascending. They are serialised after the terms, with weight 0.
    marks: Box<[u32]>,
}

/// One occurrence of a term.
struct Occurrence {
    hash: u32,
    /// How prominent this place in the article is.
    count: f32,
    /// How much the word says wherever it stands.
    rarity: f32,
}

impl Profile {
    /// The profile of a title and a body.
    pub fn new(text: &Segmented) -> Self {
        let lead = Self::lead(text.body()).len();
        let tokens = text.tokens().take_while(|token| token.in_title() || token.start < lead);
        let occurrence = |token: Token<'_>| {
            let count =
                if token.in_title() { TITLE_COUNT } else { 1.0 / (1.0 + token.start as f32 / FADE_BYTES) };
            let rarity = if token.pos == Pos::Numeral { 0.7 } else { (token.idf() / MAX_IDF).sqrt() };
            let capitalised = token.pos == Pos::Latin && text.surface(&token).starts_with(char::is_uppercase);
            let name = token.pos.is_name() && (token.pos != Pos::Place || token.idf() > REGION_IDF);
            let rarity = if capitalised || name { NAME * rarity } else { rarity };
            Occurrence { hash: hash(stem(&token)), count, rarity }
        };
        let telling =
            |token: &Token<'_>| token.is_word() && !token.stop && token.term.chars().nth(1).is_some();
        Self {
            marks: marks::marks(text).into(),
            ..Self::weigh(tokens.filter(telling).map(occurrence).collect())
        }
    }

    /// The part of a body that [`new`](Self::new) reads. If nothing else needs the words, segment only this.
    pub fn lead(body: &str) -> &str {
        let most = &body[..body.floor_char_boundary(LEAD_BYTES)];
        match most.rfind([' ', '\n', '。', '，']) {
            Some(end) if most.len() < body.len() && end > LEAD_BYTES / 2 => &most[..end],
            _ => most,
        }
    }

    /// A profile from words that you cut yourself. Equal strings are the same term; give no stop words.
    ///
    /// It knows no names, so look-alike reports of different places are told apart by their terms alone.
    pub fn from_terms<S: AsRef<str>>(terms: impl IntoIterator<Item = S>) -> Self {
        let occurrence =
            |term: S| Occurrence { hash: hash(term.as_ref().as_bytes()), count: 1.0, rarity: 1.0 };
        Self::weigh(terms.into_iter().map(occurrence).collect())
    }

    /// Whether the article has no term at all. It is then like no other.
    pub fn is_empty(&self) -> bool {
        self.terms.is_empty()
    }

    pub(crate) fn terms(&self) -> &[(u32, u8)] {
        &self.terms
    }

    pub(crate) fn marks(&self) -> &[u32] {
        &self.marks
    }

    fn weigh(mut occurrences: Vec<Occurrence>) -> Self {
        occurrences.sort_by_key(|occurrence| occurrence.hash);
        let weigh = |same: &[Occurrence]| {
            let count: f32 = same.iter().map(|occurrence| occurrence.count).sum();
            let rarity: f32 = same.iter().map(|occurrence| occurrence.rarity).sum();
            (same[0].hash, count.ln_1p() * rarity / same.len() as f32)
        };
        let mut terms: SparseVector = occurrences.chunk_by(|a, b| a.hash == b.hash).map(weigh).collect();
        terms.keep_largest(TERMS);
        Self::from_weights(&terms)
    }

    fn from_weights(terms: &SparseVector) -> Self {
        let scale = 255.0 / terms.iter().fold(0.0, |most, term| term.1.max(most));
        let terms = terms.iter().map(|(hash, weight)| (hash, (weight * scale).round() as u8));
        Self { terms: terms.filter(|term| term.1 > 0).collect(), marks: Box::default() }
    }
}

fn stem<'a>(token: &Token<'a>) -> &'a [u8] {
    if token.pos != Pos::Latin || !token.term.bytes().all(|byte| byte.is_ascii_alphabetic() || byte == b'\'')
    {
        return token.term.as_bytes();
    }
    let word = token.term.strip_suffix("'s").or(token.term.strip_suffix('s')).unwrap_or(token.term);
    &word.as_bytes()[..word.len().min(STEM)]
}

/// Stored profiles hold these values, so the function must never change.
fn hash(term: &[u8]) -> u32 {
    xxh3_64(term) as u32
}

/// From `(term hash, weight)` pairs, which is also the serialised form. A pair of weight 0 is no term:
/// it marks a name or a word of the title.
impl From<Vec<(u32, u8)>> for Profile {
    fn from(mut terms: Vec<(u32, u8)>) -> Self {
        terms.sort_unstable();
        terms.dedup();
        let marks = terms.iter().filter(|term| term.1 == 0).map(|term| term.0).collect();
        terms.retain(|term| term.1 > 0);
        terms.dedup_by_key(|term| term.0);
        Self { terms: terms.as_slice().into(), marks }
    }
}

impl From<Profile> for Vec<(u32, u8)> {
    fn from(profile: Profile) -> Self {
        profile.terms.iter().copied().chain(profile.marks.iter().map(|&mark| (mark, 0))).collect()
    }
}
